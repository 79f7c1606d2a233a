"""Run one society and print how well it has learned.

examples:
  belief-samples simulate --network ring --agents 8 --rounds 1e6 --csv run.csv
  belief-samples simulate --rounds 1e12 --leap
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import INTERRUPTED
from .numbers import count
from .options import add_society_arguments, described_society, describes_society
from .outputs import add_overwrite_argument, check_nothing_is_lost, check_writable
from .paths import is_same_file, typed_path

DEFAULT_ROUNDS = 10_000
OUR_CSV = "round,mean_belief,"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_society_arguments(parser)
    run = parser.add_argument_group("the run")
    run.add_argument(
        "--rounds",
        type=count,
        default=DEFAULT_ROUNDS,
        metavar="N",
        help="the last round, such as 5000 or 1e12 (default: %(default)s)",
    )
    method = run.add_mutually_exclusive_group()
    method.add_argument(
        "--leap",
        action="store_true",
        help="approximate the rounds, which is fast even for 1e15 of them",
    )
    method.add_argument(
        "--exact", action="store_true", help="simulate every round, even if that takes hours"
    )
    run.add_argument(
        "--resume", type=typed_path, metavar="FILE", help="continue from this checkpoint"
    )
    add = parser.add_argument_group("output").add_argument
    add(
        "--csv",
        type=typed_path,
        metavar="FILE",
        help="write a table of the recorded rounds, 10 for each power of ten",
    )
    add("--every", type=count, metavar="N", help="record one round in every N instead")
    add(
        "--belief",
        type=float,
        metavar="P",
        help="report when all agents exceed this belief in the true state (default: 0.99)",
    )
    add(
        "--per-agent",
        action="store_true",
        help="with --csv, write a row for each agent in each recorded round",
    )
    add(
        "--declarations",
        type=typed_path,
        metavar="FILE",
        help="write each agent's signal and declaration in every round, in the format for fit",
    )
    add(
        "--save",
        type=typed_path,
        metavar="FILE",
        help="write a checkpoint at the end, or on Ctrl-C",
    )
    add_overwrite_argument(parser)


def run(args: argparse.Namespace) -> int:
    from ..common.errors import InputError
    from ..model import SocialLearningModel
    from .simulation import Simulation

    _check(args)
    if args.resume:
        _check_outputs(args, args.code or [])
        model = SocialLearningModel.load(args.resume, code=args.code)
    else:
        arguments, report, files = described_society(args)
        _check_outputs(args, files)
        model = SocialLearningModel(**arguments)
        if report:
            print(report, end="\n\n")
    is_exact = args.exact or args.resume or args.declarations
    if (
        args.event
        and not args.save
        and (late := [it.round for it in model.events_to_come if it.round > args.rounds])
    ):
        raise InputError(
            f"--event at round {late[0]:,} would have no effect, because the run ends earlier. "
            "Increase --rounds."
        )
    leap = args.leap or (model.leap_factor is not None and not is_exact)
    simulation = Simulation(model, args.rounds, leap, args.per_agent, args.every, args.belief)
    if args.declarations:
        simulation.record_declarations()
    if not (leap or args.exact):
        simulation.refuse_if_slow()
    finished = simulation.run()
    if args.csv:
        simulation.write_csv(args.csv)
    if args.declarations:
        simulation.write_declarations(args.declarations)
    if args.save:
        model.save(args.save)
    print(simulation.summary())
    if not finished:
        print(f"Stopped at round {model.round:,}.", file=sys.stderr)
    return 0 if finished else INTERRUPTED


def _check(args: argparse.Namespace) -> None:
    from ..common.errors import InputError

    if args.per_agent and not args.csv:
        raise InputError("--per-agent needs --csv FILE.")
    if args.resume and describes_society(args):
        raise InputError(
            "--resume takes the society from the checkpoint. "
            "Remove the flags that describe a society."
        )
    if args.declarations and (args.leap or args.resume):
        raise InputError(
            "--declarations needs every round from round 1. Remove --leap and --resume."
        )
    if args.overwrite and not (args.csv or args.save or args.declarations):
        raise InputError("--overwrite needs --csv FILE, --save FILE or --declarations FILE.")


def _check_outputs(args: argparse.Namespace, inputs: Sequence[Path]) -> None:
    """Before the run, so that its results are not lost at the end."""
    if args.save:
        check_writable("--save", args.save, inputs)
        if not (args.overwrite or (args.resume and is_same_file(args.save, args.resume))):
            check_nothing_is_lost("--save", args.save)
    if args.csv:
        check_writable("--csv", args.csv, [*inputs, *filter(None, (args.save, args.resume))])
        if not args.overwrite:
            # A resumed run has only its later rounds to write.
            check_nothing_is_lost("--csv", args.csv, None if args.resume else OUR_CSV)
    if args.declarations:
        others = [*inputs, *filter(None, (args.save, args.csv))]
        check_writable("--declarations", args.declarations, others)
        if not args.overwrite:  # a record of real people begins just as ours does
            check_nothing_is_lost("--declarations", args.declarations)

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
from .outputs import add_overwrite_argument, check_nothing_is_lost, check_writable, is_same_file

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
        help="the round to stop at, such as 5000 or 1e12 (default: %(default)s)",
    )
    method = run.add_mutually_exclusive_group()
    method.add_argument("--leap", action="store_true", help="approximate: reaches 1e15 in a moment")
    method.add_argument("--exact", action="store_true", help="play each round, even for hours")
    run.add_argument("--resume", type=Path, metavar="FILE", help="continue from this checkpoint")
    add = parser.add_argument_group("output").add_argument
    add("--csv", type=Path, metavar="FILE", help="write a row for each of 10 rounds a decade")
    add("--every", type=count, metavar="N", help="record every N rounds instead")
    add(
        "--belief",
        type=float,
        metavar="P",
        help="say when all pass this belief in the truth (default: 0.99)",
    )
    add("--per-agent", action="store_true", help="with --csv: a row for each agent at each")
    add(
        "--declarations",
        type=Path,
        metavar="FILE",
        help="write each agent's signal and declaration in every round, as fit reads them",
    )
    add("--save", type=Path, metavar="FILE", help="write a checkpoint at the end, or on Ctrl-C")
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
        raise InputError(f"--event at round {late[0]:,} would have no effect. Raise --rounds.")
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
        raise InputError("--resume takes the society from the checkpoint. Leave its options out.")
    if args.declarations and (args.leap or args.resume):
        raise InputError("--declarations needs every round from 1, so no --leap or --resume.")
    if args.overwrite and not (args.csv or args.save or args.declarations):
        raise InputError("--overwrite needs --csv FILE or --save FILE, or --declarations FILE.")


def _check_outputs(args: argparse.Namespace, inputs: Sequence[Path]) -> None:
    """Before the run, so that none is played only to be lost."""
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

"""Run one society and print how well it has learned.

examples:
  belief-samples simulate --network ring --agents 8 --rounds 1e6 --csv run.csv
  belief-samples simulate --rounds 1e12 --leap
"""

import argparse
import os
import sys
from pathlib import Path

from . import INTERRUPTED
from .options import add_society_arguments, count, describes_society, society_arguments

DEFAULT_ROUNDS = 10_000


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
    method.add_argument(
        "--leap", action="store_true", help="approximate: reaches 1e15 in a moment (belief-samples)"
    )
    method.add_argument("--exact", action="store_true", help="play each round, even for hours")
    run.add_argument("--resume", type=Path, metavar="FILE", help="continue from this checkpoint")
    add = parser.add_argument_group("output").add_argument
    add("--csv", type=Path, metavar="FILE", help="write a row for each of 10 rounds a decade")
    add("--per-agent", action="store_true", help="with --csv: a row for each agent at each")
    add("--save", type=Path, metavar="FILE", help="write a checkpoint at the end, or on Ctrl-C")


def run(args: argparse.Namespace) -> int:
    from ..model import SocialLearningModel
    from .simulation import Simulation

    _check(args)
    if args.resume:
        model = SocialLearningModel.load(args.resume)
    else:
        arguments, report = society_arguments(args)
        model = SocialLearningModel(**arguments)
        if report:
            print(report, end="\n\n")
    simulation = Simulation(model, args.rounds, args.leap, args.per_agent)
    if not (args.leap or args.exact):
        simulation.refuse_if_slow()
    finished = simulation.run()
    if args.csv:
        simulation.write_csv(args.csv)
    if args.save:
        model.save(args.save)
    print(simulation.summary())
    if not finished:
        print(f"Stopped at round {model.round:,}.", file=sys.stderr)
    return 0 if finished else INTERRUPTED


def _check(args: argparse.Namespace) -> None:
    """Before the run, so that none is played only to be lost."""
    from ..common.errors import InputError

    if args.per_agent and not args.csv:
        raise InputError("--per-agent needs --csv FILE.")
    if args.resume and describes_society(args):
        raise InputError("--resume takes the society from the checkpoint. Leave its options out.")
    if args.resume and args.csv and args.csv.exists():
        raise InputError(f"{args.csv} would lose its earlier rounds. Give --csv a new file.")
    taken = [Path(name).resolve() for name in (args.file, args.network) if name]
    for flag, path in (("--save", args.save), ("--csv", args.csv)):
        if path is not None:
            if path.is_dir() or not os.access(path.resolve().parent, os.W_OK):
                raise InputError(f"{flag}: cannot write {path}. Name a file in a writable folder.")
            if path.resolve() in taken:
                raise InputError(f"{flag} would overwrite {path}, which this run uses.")
        taken += [name.resolve() for name in (path, args.resume) if name]

"""Run every combination of the values in a sweep file.

To resume an interrupted sweep, run the same command again.
"""

import argparse
import sys
import warnings

from . import INTERRUPTED
from .model_options import add_code_argument
from .paths import typed_path
from .plot import DEFAULT_FORMATS, draw


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=typed_path, help="a TOML file with [model], [sweep] and [run]")
    add("--out", metavar="DIR", type=typed_path, required=True, help="the folder for the results")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        metavar="N",
        type=int,
        help="the number of processes (default: one for each core)",
    )
    where.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, such as tcp://127.0.0.1:8786",
    )
    add_code_argument(parser)
    add("--plot", action="store_true", help="also draw the figures, in DIR/figures")
    add("--quiet", action="store_true", help="do not show progress")


def run(args: argparse.Namespace) -> int:
    from ..experiments import FailedRunsWarning, run_sweep

    warnings.simplefilter("ignore", FailedRunsWarning)
    try:
        report = run_sweep(
            args.file,
            args.out,
            code=args.code,
            workers=args.workers,
            scheduler=args.scheduler,
            progress=not args.quiet,
        )
    except KeyboardInterrupt:
        print(
            "Stopped. The finished runs are saved. Run the same command to resume.", file=sys.stderr
        )
        return INTERRUPTED
    print(report, file=sys.stderr if report.failed else sys.stdout, flush=True)
    if args.plot and report.failed < report.total:
        draw(args.out, None, formats=DEFAULT_FORMATS, code=args.code)
    return 1 if report.failed else 0

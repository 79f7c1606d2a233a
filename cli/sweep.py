"""Run every combination in a sweep file. The same command resumes an interrupted sweep."""

import argparse
import sys
import warnings
from pathlib import Path

from . import INTERRUPTED
from .model_options import add_code_argument
from .plot import DEFAULT_FORMATS, draw


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a TOML file with [model], [sweep] and [run]")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the results")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", metavar="N", type=int, help="processes (default: one a core)")
    where.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run on this Dask cluster, as in tcp://127.0.0.1:8786",
    )
    add_code_argument(parser)
    add("--plot", action="store_true", help="then draw the figures, into DIR/figures")
    add("--quiet", action="store_true", help="show no progress")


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
            "Interrupted. Finished runs are saved, and the same command resumes.", file=sys.stderr
        )
        return INTERRUPTED
    print(report, file=sys.stderr if report.failed else sys.stdout, flush=True)
    if args.plot and report.failed < report.total:
        draw(args.out, None, formats=DEFAULT_FORMATS, code=args.code)
    return 1 if report.failed else 0

"""Draw the figures of a sweep's results."""

import argparse
from pathlib import Path
from typing import Any

from .model_options import add_code_argument
from .numbers import count
from .outputs import add_overwrite_argument
from .paths import typed_path

FIGURES = ("learning", "error", "bits", "mislearning", "waiting", "heat-map", "network")
FORMATS = ("pdf", "svg", "png")
DEFAULT_FORMATS = ("pdf", "png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", type=typed_path, help="the folder that a sweep wrote")
    add(
        "--out",
        metavar="DIR",
        type=typed_path,
        help="the folder for the figures (default: DIR/figures)",
    )
    add(
        "--figure",
        nargs="+",
        action="extend",
        choices=FIGURES,
        metavar="NAME",
        help=f"the figures to draw: {', '.join(FIGURES)} (default: all that apply to the sweep)",
    )
    add(
        "--format",
        nargs="+",
        action="extend",
        type=str.lower,
        choices=FORMATS,
        metavar="TYPE",
        help=f"the file types: {', '.join(FORMATS)} (default: {' '.join(DEFAULT_FORMATS)})",
    )
    add(
        "--by",
        metavar="NAME",
        help="the swept argument that sets the curves' colours; the others get separate panels",
    )
    add(
        "--where",
        metavar="NAME=VALUE,...",
        action="append",
        default=[],
        help="keep only these values of a swept argument; may be repeated",
    )
    add(
        "--column",
        metavar="NAME",
        help="the column in the learning, bits and heat-map figures: mean_belief (default), "
        "min_belief, share_correct, mean_error, mean_log_odds, min_log_odds or your measure",
    )
    add("--until", metavar="ROUND", type=count, help="end the figures at this round")
    add(
        "--inputs",
        metavar="DIR",
        type=typed_path,
        help="the folder of the sweep's input files, if they have moved",
    )
    add(
        "--belief",
        type=float,
        metavar="P",
        help="the belief in the true state that all agents must exceed in the waiting figure "
        "(default: 0.99)",
    )
    add_code_argument(parser)
    add_overwrite_argument(parser)


def run(args: argparse.Namespace) -> None:
    draw(
        args.folder,
        args.out,
        formats=args.format or DEFAULT_FORMATS,
        kinds=args.figure or (),
        by=args.by,
        where=args.where,
        column=args.column,
        until=args.until,
        inputs=args.inputs,
        belief=args.belief,
        code=args.code,
        overwrite=args.overwrite or args.out is None,
    )


def draw(folder: Path, out: Path | None, **options: Any) -> None:
    import matplotlib

    matplotlib.use("agg")
    from ..visualization.figures.folder import write_figures

    for line in write_figures(folder, out or folder / "figures", **options):
        print(line, flush=True)

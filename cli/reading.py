"""The flags for reading a network file: one for each field of `model.files.ReadOptions`."""

import argparse
from typing import Any

_SWITCH: dict[str, Any] = {"action": "store_true", "default": None}

FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "reverse": ("the second column listens to the first", _SWITCH),
    "mutual": ("every tie runs both ways", _SWITCH),
    "largest_component": ("keep only the largest strongly connected part", _SWITCH),
    "unweighted": ("every tie weighs 1", _SWITCH),
    "layout": ("what the table holds", {"choices": ("edges", "matrix", "lists")}),
    "header": ("whether the first row is one", {"action": argparse.BooleanOptionalAction}),
    "source": ("the listeners: a name, or a number from 1", {"metavar": "COLUMN"}),
    "target": ("those they listen to", {"metavar": "COLUMN"}),
    "weight": ("the weights, or their attribute", {"metavar": "COLUMN"}),
    "negative": ("what to do with negative ties", {"choices": ("drop", "absolute")}),
    "missing": ("the name that stands for nobody, such as NA", {"metavar": "NAME"}),
    "ignore_case": ("Ann, ANN and ann are one agent", _SWITCH),
    "sheet": ("of a workbook", {"metavar": "NAME"}),
    "separator": ("between cells: a character, tab or space", {"metavar": "MARK"}),
    "decimal": ("a point or a comma", {"choices": (".", ","), "metavar": "MARK"}),
    "skip_rows": ("lines to skip at the top", {"type": int, "metavar": "N"}),
    "encoding": ("if not UTF-8, such as cp1252", {"metavar": "NAME"}),
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a network file")
    for name, (help_text, options) in FLAGS.items():
        group.add_argument(flag(name), help=help_text, **options)


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in FLAGS if (value := getattr(args, name)) is not None}

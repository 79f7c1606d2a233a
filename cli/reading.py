"""The flags for reading a network file: one for each field of `model.files.ReadOptions`."""

import argparse
from typing import Any

_SWITCH: dict[str, Any] = {"action": "store_true", "default": None}
_YES_OR_NO: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
_COLUMNS: dict[str, Any] = {"action": "append", "metavar": "COLUMN"}

FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "reverse": ("the second column listens to the first", _SWITCH),
    "mutual": ("every tie runs both ways", _SWITCH),
    "largest_component": ("keep only the largest strongly connected part", _SWITCH),
    "unweighted": ("every tie weighs 1", _SWITCH),
    "layout": ("what the table holds", {"choices": ("edges", "matrix", "lists")}),
    "header": ("whether the first row is one", _YES_OR_NO),
    "source": ("the listeners: a name, or a number from 1", _COLUMNS),
    "target": ("those they listen to; repeat it for several", _COLUMNS),
    "relation": ("the kind of tie to read, or all", {"action": "append", "metavar": "NAME"}),
    "weight": ("the weights, or their attribute", {"metavar": "COLUMN"}),
    "negative": ("what to do with negative ties", {"choices": ("drop", "absolute")}),
    "missing": (
        "codes for nobody or no answer: NA, or 9,10",
        {"action": "append", "metavar": "CODE"},
    ),
    "missing_weight": ("of an edge that has none", {"type": int, "choices": (0, 1)}),
    "ignore_case": ("whether Ann, ANN and ann are one agent", _YES_OR_NO),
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
    given = {name: value for name in FLAGS if (value := getattr(args, name)) is not None}
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in given.items()
    }

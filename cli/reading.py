"""The flags for reading a network file: one for each field of `model.files.ReadOptions`."""

import argparse
from typing import Any

_SWITCH: dict[str, Any] = {"action": "store_true", "default": None}
_YES_OR_NO: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
_COLUMNS: dict[str, Any] = {"action": "append", "metavar": "COLUMN"}

FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "reverse": ("reverse every edge, so that the second column listens to the first", _SWITCH),
    "mutual": ("make every edge go in both directions", _SWITCH),
    "largest_component": ("keep only the largest strongly connected component", _SWITCH),
    "unweighted": ("give every edge the weight 1", _SWITCH),
    "layout": (
        "whether the table is a list of edges, a matrix or lists of neighbours",
        {"choices": ("edges", "matrix", "lists")},
    ),
    "header": ("whether the first row holds the names of the columns", _YES_OR_NO),
    "source": ("the column of the listeners: its name, or its number counted from 1", _COLUMNS),
    "target": ("the column of the agents to whom they listen; may be repeated", _COLUMNS),
    "relation": (
        "the kind of edge to read, or all for every kind",
        {"action": "append", "metavar": "NAME"},
    ),
    "weight": ("the column or attribute that holds the weights", {"metavar": "COLUMN"}),
    "negative": (
        "drop edges with a negative weight, or use the absolute value",
        {"choices": ("drop", "absolute")},
    ),
    "missing": (
        "the network file's codes for nobody or no answer, such as NA or 9,10",
        {"action": "append", "metavar": "CODE"},
    ),
    "missing_weight": (
        "the weight of an edge for which the file gives none",
        {"type": int, "choices": (0, 1)},
    ),
    "ignore_case": ("whether Ann, ANN and ann are one agent", _YES_OR_NO),
    "sheet": ("the sheet to read from a workbook", {"metavar": "NAME"}),
    "separator": (
        "what separates the cells: a character, or the word tab or space",
        {"metavar": "MARK"},
    ),
    "decimal": ("the decimal mark: a point or a comma", {"choices": (".", ","), "metavar": "MARK"}),
    "skip_rows": ("the number of lines to skip at the top", {"type": int, "metavar": "N"}),
    "encoding": ("the text encoding, such as cp1252 (default: UTF-8)", {"metavar": "NAME"}),
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a network file")
    for name, (help_text, options) in FLAGS.items():
        group.add_argument(flag(name), help=help_text, **options)


def refuse_beside_scenario(reading: dict[str, Any]) -> None:
    from ..common.errors import InputError
    from ..model.scenario.networks import network_table_text

    if reading:
        raise InputError(
            f"{flag(next(iter(reading)))} does not apply to a scenario. Write the option in the "
            f"scenario's network table:\n{network_table_text('YOUR FILE', reading)}"
        )


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in FLAGS if (value := getattr(args, name)) is not None}
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in given.items()
    }

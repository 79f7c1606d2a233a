"""The options of speaking and hearing, each a number or {node: number}."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.errors import BATCH_RUN_HINT, InputError, whole_number
from ...common.limits import MAX_SAMPLES
from ...common.words import shown_value
from .labels import NodeIndex


class Option(NamedTuple):
    default: float
    least: float
    most: float


OPTIONS = {
    "samples": Option(1, 1, MAX_SAMPLES),
    "sharpness": Option(1, -math.inf, math.inf),
    "lapse": Option(0, 0, 1),
    "silence": Option(0, 0, 1),
    "loss": Option(0, 0, 1),
    "forgetting": Option(0, 0, 1),
}


def checked_options(given: Mapping[str, object], index: NodeIndex) -> dict[str, Floats]:
    """A value for each agent, for those options that are not at their default for all."""
    options = {}
    for name, option in OPTIONS.items():
        value = given.get(name)
        if isinstance(value, Mapping):
            values = np.full(len(index.nodes), float(option.default))
            for i, each in index.by_position(value, name, "number").items():
                values[i] = _checked(each, name, f"{name} of node {index.nodes[i]!r}")
            if (values != option.default).any():
                options[name] = values
        elif value is not None and (number := _checked(value, name, name)) != option.default:
            options[name] = np.full(len(index.nodes), number)
    return options


def _checked(value: object, name: str, argument: str) -> float:
    _, least, most = OPTIONS[name]
    if name == "samples":
        return float(whole_number(value, argument, int(least), int(most)))
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(max(-1e308, min(value, 1e308)) if isinstance(value, int) else value)
        if least <= number <= most:
            return number
    wanted = "a number, or inf" if name == "sharpness" else f"a number from {least} to {most}"
    hint = BATCH_RUN_HINT if isinstance(value, int | str) else ""
    raise InputError(
        f"{argument} must be {wanted}, not {shown_value(value)}. To give each agent her own "
        f"value, use a dict, {{node: number}}.{hint}"
    )

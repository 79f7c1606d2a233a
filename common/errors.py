"""The error that all bad input raises, and the checks that several arguments share."""

import math
from numbers import Real


class InputError(ValueError):
    """An argument or a file is wrong. The message names it and the remedy."""


def number(value: object, argument: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{argument} must be a finite number, not {value!r}.")
    return float(value)


def whole_number(value: object, argument: str, least: int, most: int) -> int:
    """`value` as an int. A float such as 1e6 is accepted when it is whole."""
    if type(value) is not int:
        if not number(value, argument).is_integer():
            raise InputError(f"{argument} must be a whole number, not {value!r}.")
        value = int(value)  # type: ignore[call-overload]
    if not least <= value <= most:
        raise InputError(f"{argument} must be from {least:,} to {most:,}, not {value:,}.")
    return int(value)


# mesa.batch_run takes any container for a list of alternatives, and passes its pieces one by one.
BATCH_RUN_HINT = (
    " mesa.batch_run takes a graph, dict, list or array apart: wrap it in a list, as [value]."
)

"""The error that all bad input raises, and the checks that several arguments share."""

import math
from contextlib import suppress
from numbers import Real

from .words import shown_value


class InputError(ValueError):
    """An argument or a file is wrong. The message names it and the remedy."""


class ReadOnlyError(InputError, AttributeError):
    """An assignment would have had no effect on the run."""


def number(value: object, argument: str) -> float:
    with suppress(OverflowError):
        if not isinstance(value, bool) and isinstance(value, Real) and math.isfinite(value):
            return float(value)
    raise InputError(f"{argument} must be a finite number, not {shown_value(value)}.")


def whole_number(value: object, argument: str, least: int, most: int) -> int:
    """`value` as an int. A float such as 1e6 is accepted when it is whole."""
    if type(value) is not int:
        if not number(value, argument).is_integer():
            raise InputError(f"{argument} must be a whole number, not {value!r}.")
        value = int(value)  # type: ignore[call-overload]
    if not least <= value <= most:
        shown = f"{value:,}" if abs(value) < 10**40 else shown_value(value)
        raise InputError(f"{argument} must be from {least:,} to {most:,}, not {shown}.")
    return int(value)


# mesa.batch_run takes any container for a list of alternatives, and passes its pieces one by one.
BATCH_RUN_HINT = (
    " mesa.batch_run treats a graph, dict, list or array as many values. To pass it as one value,"
    " wrap it in a list: [value]."
)

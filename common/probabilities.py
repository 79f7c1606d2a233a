"""Checks on the probabilities that users give."""

import math
from collections.abc import Callable

import numpy as np

from .arrays import Floats
from .errors import InputError, number

# Wide enough for probabilities that were stored in single precision.
SUM_TOLERANCE = 1e-6
# The belief in the truth at which an agent counts as having learned it.
TARGET = 0.99


def as_floats(values: object, argument: str) -> Floats:
    """A copy, so that the caller's array and ours never change each other."""
    try:
        return np.array(values, dtype=float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{argument} must hold only numbers, in rows of equal length.") from None


def check_distributions(rows: Floats, describe: Callable[..., str]) -> Floats:
    """Check that the last axis is positive and sums to 1. `describe` names a row by its index."""
    positive = rows > 0
    if not positive.all():
        where = tuple(np.argwhere(~positive)[0].tolist())
        raise InputError(
            f"{describe(*where[:-1])}: {rows[where]} is not a probability above 0. "
            "For an almost impossible outcome, use a small number such as 1e-9."
        )
    totals = rows.sum(axis=-1)
    gaps = np.abs(totals - 1)
    if gaps.max() > SUM_TOLERANCE:
        where = tuple(np.argwhere(gaps > SUM_TOLERANCE)[0].tolist())
        raise InputError(
            f"{describe(*where)}: the probabilities sum to {totals[where]:.9g}. Make them sum to 1."
        )
    # Rows that are right to rounding keep their bits, so checking twice changes nothing.
    inexact = gaps > 1e-13
    rows[inexact] /= totals[inexact][..., None]
    return rows


def log_odds_of(belief: float) -> float:
    if not 0 < number(belief, "belief") < 1:
        raise InputError(f"belief must be above 0 and below 1, such as 0.99, not {belief}.")
    return math.log(belief / (1 - belief))

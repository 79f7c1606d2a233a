"""Shares and means over independent runs, with their uncertainty. Runs lie along the last axis."""

import math

import numpy as np
from scipy.special import betaincinv

from ...common.arrays import Flags, Floats
from .findings import Curve

# The chance that noise alone refutes a bound that is exactly met, at one round.
FALSE_ALARM = 1e-5


def share_limits(events: Flags, tail: float = 0.025) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval."""
    hits, runs = events.sum(axis=-1), events.shape[-1]
    return (
        np.where(hits > 0, betaincinv(hits, runs - hits + 1, tail), 0),
        np.where(hits < runs, betaincinv(hits + 1, runs - hits, 1 - tail), 1),
    )


def within_bound(events: Flags, bound: Floats) -> bool:
    """Whether, at every round, the events' share is compatible with a chance of at most `bound`."""
    return bool((share_limits(events, FALSE_ALARM)[0] <= bound).all())


def share_text(events: Flags) -> str:
    low, high = share_limits(events)
    return f"{events.sum():,} of {len(events):,} runs ({_percent(low)} to {_percent(high)})"


def mean_text(values: Floats) -> str:
    """The mean and its 95% margin, to the digits that the margin warrants."""
    margin = 1.96 * values.std(ddof=1) / math.sqrt(len(values))
    digits = 5 if margin < 1e-5 else max(0, -math.floor(math.log10(margin)))
    return f"{values.mean():.{digits}f} ± {max(margin, 1e-5):.{digits}f}"


def share_curve(
    rounds: Floats, events: Flags, label: str, colour: int = 0, fewest: int = 5
) -> Curve:
    """The share of runs, at the rounds with at least `fewest` events: a log axis cannot show 0."""
    seen = events.sum(axis=1) >= fewest
    share, band = events[seen].mean(axis=1), share_limits(events[seen])
    return Curve(rounds[seen], share, label, colour, band=band, band_label="95% interval")


def range_curve(rounds: Floats, values: Floats, label: str, colour: int = 0) -> Curve:
    """The median run, in a band that holds every run."""
    band = values.min(axis=1), values.max(axis=1)
    return Curve(rounds, np.median(values, axis=1), label, colour, band=band, band_label="All runs")


def _percent(share: Floats) -> str:
    return f"{100 * share:.3g}%" if share >= 0.1 else f"{100 * share:.2g}%"

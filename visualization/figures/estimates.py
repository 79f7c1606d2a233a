"""Estimates across runs, each with a 95% confidence interval.

Runs that share a seed are not independent, so they are averaged first and count as one.
"""

import numpy as np
import pandas as pd
from scipy import stats

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2


def by_round_and_seed(rows: pd.DataFrame, column: str) -> "pd.Series[float]":
    return rows.groupby(["round", "seed"], sort=False)[column].mean()


def mean_curve(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The mean in each round, with Student's interval. One run gives none."""
    runs = by_round_and_seed(rows, column).groupby("round")
    mean = runs.mean()
    margin = runs.sem() * stats.t.isf(_TAIL, runs.count() - 1)
    return pd.DataFrame({"value": mean, "low": mean - margin, "high": mean + margin})


def median_curve(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The median in each round, with the interval between two order statistics.

    It holds for any distribution, as errors that span hundreds of decades need, from six runs on.
    """
    estimates = {}
    for round_, values in by_round_and_seed(rows, column).groupby("round"):
        ordered = np.sort(values.to_numpy())
        rank = int(stats.binom.ppf(_TAIL, len(ordered), 0.5))
        bounds = (ordered[rank - 1], ordered[-rank]) if rank else (np.nan, np.nan)
        estimates[round_] = (np.median(ordered), *bounds)
    return pd.DataFrame(estimates, index=["value", "low", "high"]).T


def share(happened: "pd.Series[bool]", seeds: "pd.Series[int]") -> tuple[float, float, float]:
    """The share of runs, and Wilson's interval, which is also valid at 0 and at 1."""
    per_seed = happened.groupby(seeds.to_numpy()).mean()
    estimate, runs = float(per_seed.mean()), len(per_seed)
    interval = stats.binomtest(round(estimate * runs), runs).proportion_ci(CONFIDENCE, "wilson")
    return estimate, min(interval.low, estimate), max(interval.high, estimate)

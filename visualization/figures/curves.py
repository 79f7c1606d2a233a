"""Figures of how learning unfolds: belief by round, belief by bits sent, and error by round."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ...common.errors import InputError
from ...model import AssumptionWarning
from .axes import curves, drawing, footnote
from .data import Names, Results, ResultsLike
from .estimates import mean_curve, median_curve
from .forecast import forecast_curve
from .style import INK

# An exponential learner falls through any floor, and following it would flatten the other curves.
VANISHED = 1e-16
FLOOR_BESIDE_OTHERS = 1e-4
DOTTED: dict[str, Any] = {"linestyle": (0, (0.1, 2.2)), "dash_capstyle": "round", "linewidth": 1.4}


def plot_learning(
    results: ResultsLike,
    ax: Axes | None = None,
    by: Names | None = None,
    column: str = "mean_belief",
) -> Axes:
    """Draw the mean of a column across runs against the round, with Student's 95% interval.

    >>> rows = {"round": [1, 10, 1, 10], "seed": [0, 0, 1, 1], "mean_belief": [0.5, 1, 0.5, 0.5]}
    >>> plot_learning(pd.DataFrame(rows)).lines[0].get_ydata().tolist()
    [0.5, 0.75]

    Args:
        results: A results folder, a DataFrame from `load_results`, or what `mesa.batch_run` gave.
        ax: The axes to draw on. By default a new figure is made. The axes are returned.
        by: The argument or arguments whose values each get a curve. By default, all that vary.
            Runs that differ in other arguments are pooled. Those that share a seed are not
            independent, so they are averaged first and count as one.
        column: The measure to draw.
    """
    return _plot_means(Results.of(results), ax, by, column, against_bits=False)


def plot_bits(
    results: ResultsLike,
    ax: Axes | None = None,
    by: Names | None = None,
    column: str = "mean_belief",
) -> Axes:
    """Draw the mean of a column against the bits sent along each edge: the cost of learning.

    A rule that sends nothing is a horizontal line at its last value. The arguments are those of
    `plot_learning`.

    >>> rows = {"round": [1, 10], "seed": 0, "bits_sent": [2, 20], "mean_belief": [0.5, 0.9]}
    >>> plot_bits(pd.DataFrame(rows)).lines[0].get_xdata().tolist()
    [2.0, 20.0]
    """
    return _plot_means(Results.of(results), ax, by, column, against_bits=True)


def _plot_means(
    results: Results, ax: Axes | None, by: Names | None, column: str, against_bits: bool
) -> Axes:
    names, label = results.names(by, "by"), results.measure(column)
    x_label = results.measure("bits_sent") if against_bits else "Round"
    values = results.rows[column]
    is_share = values.min() >= 0 and values.max() <= 1 + 1e-9
    with drawing(ax, names) as ax:
        for group, look in curves(results, names):
            curve = mean_curve(group.rows, column)
            if against_bits:
                curve.index = pd.Index(group.rows.groupby("round")["bits_sent"].mean())
            if against_bits and not curve.index.any():
                look["label"] = f"{look['label']} (sends nothing)".strip()
                ax.axhline(curve["value"].iloc[-1], **look)
            else:
                _draw(ax, curve.clip(0, 1) if is_share else curve, look)
        ax.set(xscale="log", xlabel=x_label, ylabel=label)
        ax.set_xmargin(0.01)
        if is_share:
            ax.set_ylim(-0.02, 1.02)
        footnote(ax, results.caption("mean"))
    return ax


def plot_error(
    results: ResultsLike, ax: Axes | None = None, by: Names | None = None, forecast: bool = True
) -> Axes:
    """Draw the median across runs of the belief in wrong states, on log-log axes.

    With six runs or more, a band shows the median's 95% interval. The first three arguments are
    those of `plot_learning`.

    With `forecast`, each curve of the `belief-samples` rule gets a dotted line. It assumes that an
    agent's odds of a wrong state are c t^-r, with r from `theory.exponents` for up to 15 of the
    runs. The forecast says nothing about c, so c is chosen to meet the curve's last point: compare
    slopes, not heights. With little self-confidence, the slope is reached only very late.

    >>> rows = {"round": 10, "seed": [0, 1, 2], "mean_error": [0.5, 0.01, 0.001]}
    >>> plot_error(pd.DataFrame(rows), forecast=False).lines[0].get_ydata().tolist()
    [0.01]
    """
    results = Results.of(results)
    names, label = results.names(by, "by"), results.measure("mean_error")
    lows, has_forecast = [], False
    with drawing(ax, names) as ax:
        # Panels that share this axis may have needed more of it.
        shared = ax.get_ylim()[0] if ax.get_yscale() == "log" and not ax.get_autoscaley_on() else 1
        for group, look in curves(results, names):
            curve = median_curve(group.rows, "mean_error").clip(lower=np.finfo(float).tiny)
            _draw(ax, curve, look)
            lows.append(curve["value"].min())
            expected = _forecast(group, curve) if forecast else None
            if expected is not None:
                darker = tuple(0.55 * channel for channel in to_rgb(look["color"]))
                ax.plot(expected.index, expected, color=darker, zorder=3, **DOTTED)
                has_forecast = True
        if has_forecast:
            ax.plot([], [], label="forecast", color=INK, **DOTTED)
        bottom = min(_floor(lows), shared)
        ax.set_ylim(bottom, (1 / bottom) ** 0.03)
        ax.set(xscale="log", yscale="log", xlabel="Round", ylabel=label)
        ax.set_xmargin(0.01)
        footnote(ax, results.caption("median", interval_from=6))
    return ax


def _floor(lows: list[float]) -> float:
    if max(lows) < VANISHED:
        return VANISHED
    return min(FLOOR_BESIDE_OTHERS if low < VANISHED else 0.9 * low**1.05 for low in lows)


def _forecast(group: Results, curve: pd.DataFrame) -> "pd.Series[float] | None":
    try:
        with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
            return forecast_curve(group, curve["value"])
    except InputError as error:
        warnings.warn(f"The forecast is left out. {error}", stacklevel=3)
        return None


def _draw(ax: Axes, curve: pd.DataFrame, look: dict[str, Any]) -> None:
    curve = curve[curve.index > 0]
    x = curve.index.to_numpy(float)
    if len(curve) == 1:
        # batch_run gives just the last round unless it is told otherwise.
        ax.plot(x, curve["value"], marker="o", **look)
        ax.vlines(x, curve["low"], curve["high"], color=look["color"])
    else:
        ax.plot(x, curve["value"], **look)
        ax.fill_between(x, curve["low"], curve["high"], color=look["color"], alpha=0.2, linewidth=0)

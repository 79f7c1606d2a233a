"""Figures of how runs end: the share that mislearn, and a heat map over two arguments."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import PercentFormatter

from ...common.errors import InputError
from .axes import check_room, curves, drawing, footnote, last_round_label, value_label
from .curves import VANISHED
from .data import Names, Results, ResultsLike
from .estimates import share
from .style import INK, MARKERS, SEQUENTIAL, plain

MAX_ROWS = 24
MOST_TICKS = 12


class DotRows:
    """A row for each value of the first argument, with a coloured dot for each of the others'."""

    def __init__(self, results: Results, names: list[str]) -> None:
        check_room(results, names[:1], MAX_ROWS, "rows")
        self._side = names[:1]
        self._levels = results.levels(names[0]) if names else ["all runs"]
        self._series = list(curves(results, names[1:]))
        self.height = min(9, 0.8 + len(self._levels) * max(0.22, 0.09 * len(self._series)))

    def places(self, ax: Axes) -> Iterator[tuple[Results, Callable[[float, float, float], None]]]:
        """The runs of each dot, and the function that draws it from its value, low and high."""
        levels, n_series = self._levels, len(self._series)

        def place(
            y: float, look: dict[str, Any], marker: str, x: float, low: float, high: float
        ) -> None:
            ax.hlines(y, low, high, color=look["color"], linewidth=1.1)
            ax.plot(x, y, marker, color=look["color"], markersize=3.5, label=look.pop("label", ""))

        for number, (group, look) in enumerate(self._series):
            offset = (number - (n_series - 1) / 2) * min(0.22, 0.7 / n_series)
            for key, cell in group.groups(self._side):
                y = (levels.index(key[0]) if key else 0) + offset
                yield cell, partial(place, y, look, MARKERS[number % len(MARKERS)])
        ax.set(ylim=(len(levels) - 0.5, -0.5), ylabel=plain("".join(self._side)))
        ax.set_yticks(range(len(levels)), map(value_label, levels))
        ax.set_yticks(np.arange(len(levels) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="both", length=0)
        ax.grid(False, axis="y")
        ax.grid(True, axis="y", which="minor")


def plot_mislearning(
    results: ResultsLike, ax: Axes | None = None, by: Names | None = None, below: float = 0.5
) -> Axes:
    """Draw the share of runs that end with `share_correct` under `below`.

    The bars are Wilson's 95% intervals. An agent is correct only if the truth is strictly her most
    likely state, so undecided agents are not. The first argument in `by` gives the rows, and the
    others give the colours. The first three arguments are those of `plot_learning`.

    >>> rows = [{"round": 9, "seed": k, "share_correct": s} for k, s in enumerate([1, 1, 1, 0])]
    >>> plot_mislearning(rows).lines[0].get_xdata().tolist()
    [0.25]
    """
    results = Results.of(results)
    names = results.names(by, "by")
    results.measure("share_correct")
    final = results.final()
    dots = DotRows(final, names)
    with drawing(ax, names[1:], dots.height) as ax:
        for cell, place in dots.places(ax):
            place(*share(cell.rows["share_correct"] < below, cell.rows["seed"]))
        who = "most" if below == 0.5 else f"over {1 - below:.0%} of"
        ax.set_xlabel(f"Runs in which {who} agents do not rank the truth first")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        footnote(ax, f"{last_round_label(final)}: {final.caption('share')}")
    return ax


def plot_heat_map(
    results: ResultsLike,
    ax: Axes | None = None,
    x: str | None = None,
    y: str | None = None,
    column: str = "mean_belief",
    limits: tuple[float, float] | None = None,
) -> Axes:
    """Draw the mean of a column at the last round, for each pair of values of `x` and `y`.

    `x` and `y` may be left out if exactly two arguments vary. `limits` fixes the colour scale. The
    other arguments are those of `plot_learning`.

    >>> rows = [
    ...     {"a": a, "b": b, "round": 9, "seed": 0, "mean_belief": a * b / 10}
    ...     for a in (1, 2)
    ...     for b in (1, 3)
    ... ]
    >>> plot_heat_map(rows, x="a", y="b").collections[0].get_array().tolist()
    [[0.1, 0.2], [0.3, 0.6]]
    """
    results = Results.of(results)
    label = results.measure(column)
    x, y = _sides(results, x, y)
    final = results.final()
    columns, rows = final.levels(x), final.levels(y)
    means = final.rows.groupby([y, x], observed=True)[column].mean()
    cells = means.unstack().reindex(index=rows, columns=columns).to_numpy(float)
    with drawing(ax) as ax:
        edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        low, high = limits or (np.nanmin(cells), np.nanmax(cells))
        spans_decades = column in ("mean_error", "error") and high > 100 * max(low, VANISHED)
        scale = (
            LogNorm(max(low, VANISHED), high, clip=True) if spans_decades else Normalize(low, high)
        )
        mesh = ax.pcolormesh(
            *edges, cells, cmap=SEQUENTIAL, norm=scale, rasterized=cells.size > 2_500
        )
        ax.figure.colorbar(mesh, ax=ax, label=plain(label), aspect=25, pad=0.03)
        if max(cells.shape) <= MOST_TICKS:
            for (row, at), value in np.ndenumerate(cells):
                if not np.isnan(value):
                    shade = mpl.colormaps[SEQUENTIAL](mesh.norm(value))
                    colour = INK if np.dot(shade[:3], (0.3, 0.59, 0.11)) > 0.43 else "white"
                    text = _cell_text(value)
                    ax.text(at, row, text, ha="center", va="center", color=colour, size="small")
        for axis, name, levels in ((ax.xaxis, x, columns), (ax.yaxis, y, rows)):
            step = (
                1 if isinstance(levels[0], str) or len(levels) <= MOST_TICKS else len(levels) // 5
            )
            axis.set_ticks(range(0, len(levels), step), map(value_label, levels[::step]))
            axis.set_label_text(plain(name))
        if sum(len(text.get_text()) for text in ax.get_xticklabels()) > 32:
            ax.tick_params(axis="x", labelrotation=40)
            for tick in ax.get_xticklabels():
                tick.set(ha="right", rotation_mode="anchor")
        if isinstance(rows[0], str):
            ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.grid(False)
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        footnote(ax, f"{last_round_label(final)}: {final.caption('mean', math.inf)}")
    return ax


def _cell_text(value: float) -> str:
    if 0.99 < value <= 1:
        return ">0.999" if value > 0.999 else f"{value:.3f}"
    return f"{value:.2f}" if 0.1 <= value < 100 else f"{value:.2g}"


def _sides(results: Results, x: str | None, y: str | None) -> tuple[str, str]:
    given = results.names([name for name in (x, y) if name], "x and y")
    # Names read best down the side.
    free = [name for name in results.varied if name not in given]
    free.sort(key=lambda name: not isinstance(results.levels(name)[0], str))
    if len(set(given)) < len(given) or (len(given) < 2 and len(given + free) != 2):
        raise InputError(
            "A heat map needs two arguments that vary. In these results, the arguments that vary "
            f"are: {', '.join(results.varied) or 'none'}. Name two different ones as x and y."
        )
    y = y or free.pop(0)
    return x or free.pop(0), y

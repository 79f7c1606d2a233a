"""The figure of how long runs take to learn."""

import numpy as np
from matplotlib.axes import Axes

from ...common.probabilities import TARGET
from ...experiments.sweep.waits import rounds_to_reach
from .axes import drawing, footnote
from .data import Names, Results, ResultsLike
from .outcomes import DotRows
from .style import MUTED

# Where the runs that never learn are drawn, as a power of the last round.
NEVER = 1.08


def plot_waiting(
    results: ResultsLike, ax: Axes | None = None, by: Names | None = None, belief: float = TARGET
) -> Axes:
    """Draw the first recorded round at which all agents who are not stubborn pass `belief`.

    A dot is the median across runs, and its bar covers their middle 80%. Runs that never get there
    are drawn in a grey area after the last round. The first argument in `by` gives the rows, and
    the others give the colours. The first three arguments are those of `plot_learning`.

    Here the log-odds pass log(99) = 4.6 at round 100:

    >>> odds = {10: 2.0, 100: 5.0, 1000: 8.0}
    >>> rows = [{"round": t, "seed": 0, "leaped": False, "min_log_odds": odds[t]} for t in odds]
    >>> plot_waiting(rows).lines[0].get_xdata().tolist()
    [100.0]
    """
    results = Results.of(results)
    names = results.names(by, "by")
    dots = DotRows(results, names)
    last = max(10.0, float(results.rows["round"].max()))
    with drawing(ax, names[1:], dots.height) as ax:
        for cell, place in dots.places(ax):
            waits = rounds_to_reach(cell.rows, belief)["round"].astype(float).fillna(last**NEVER)
            place(*np.quantile(waits, [0.5, 0.1, 0.9], method="inverted_cdf"))
        ax.set(xscale="log", xlim=(1, last ** (2 * NEVER - 1)))
        ax.set_xlabel(f"Round by which every belief in the truth reaches {100 * belief:g}%")
        ax.axvspan(last, last ** (2 * NEVER - 1), color=MUTED, alpha=0.15, linewidth=0)
        leaped = ", leaping" * bool(results.rows["leaped"].any())
        footnote(ax, f"Median and middle 80% of runs{leaped}. Grey: not reached by the last round")
    return ax

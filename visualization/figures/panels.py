"""Small multiples: one plot repeated for each value of some arguments."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .axes import add_legend, check_room, setting_label
from .data import Names, Results, ResultsLike
from .style import MUTED, style

MAX_PANELS = 24
PAGE_WIDTH = 7.2
LETTERS_ACROSS = 72


def plot_panels(
    plot: Callable[..., Axes], results: ResultsLike, over: Names, **options: Any
) -> Figure:
    """Draw a panel for each value of some arguments, with shared scales and one legend.

    >>> from belief_samples.visualization import plot_learning
    >>> rows = [{"n_agents": n, "round": 9, "seed": 0, "mean_belief": 0.5} for n in (10, 20)]
    >>> [ax.get_title("left") for ax in plot_panels(plot_learning, rows, over="n_agents").axes]
    ['n_agents = 10', 'n_agents = 20']

    Args:
        plot: A function such as `plot_learning`.
        results: As for `plot_learning`.
        over: The argument or arguments whose values each get a panel, up to 24 panels.
        options: They are passed on to `plot`.
    """
    results = Results.of(results)
    names = results.names(over, "over")
    check_room(results, names, MAX_PANELS, "panels")
    groups = list(results.panels(names))
    columns = _columns(len(groups), len(results.levels(names[-1])) if len(names) > 1 else 0)
    rows = math.ceil(len(groups) / columns)
    with style():
        figure = plt.figure(figsize=(PAGE_WIDTH, 1.1 + rows * min(2.2, 5.7 / columns)))
        try:
            grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
            panels = list(grid.flat[: len(groups)])
            for (_, group), ax in zip(groups, panels, strict=True):
                plot(group, ax=ax, **options)
        except BaseException:
            plt.close(figure)
            raise
        for spare in grid.flat[len(groups) :]:
            spare.remove()
        for ax in panels[-columns:]:
            ax.tick_params(labelbottom=True)
        _share_labels(figure, panels, columns)
        _share_colour_bar(figure, panels)
        for (key, _), ax in zip(groups, panels, strict=True):
            ax.set_title(setting_label(names, key))
    return figure


def _columns(panels: int, innermost: int) -> int:
    if 1 < innermost <= 4:
        return innermost
    return panels if panels <= 3 else 2 if panels == 4 else 3 if panels in (5, 6, 9) else 4


def _share_labels(figure: Figure, panels: Sequence[Axes], columns: int) -> None:
    fullest = max(panels, key=lambda ax: len(ax.get_legend_handles_labels()[0]))
    if legend := fullest.get_legend():
        title = legend.get_title().get_text().replace(r"\$", "$")
        add_legend(figure, [fullest, *panels], [title], loc="outside right center")
    x_label = fullest.get_xlabel()
    figure.supylabel(fullest.get_ylabel(), fontsize="medium")
    notes = {ax.get_title("right") for ax in panels}
    if len(notes) == 1:
        figure.suptitle(next(iter(notes)), x=0.99, ha="right", color=MUTED, fontsize="small")
    for ax in panels:
        ax.set(xlabel="", ylabel="")
        if len(notes) == 1:
            ax.set_title("", loc="right")
        if legend := ax.get_legend():
            legend.remove()
    if len(x_label) * columns <= LETTERS_ACROSS:
        for ax in panels[-columns:]:
            ax.set_xlabel(x_label)
    else:
        figure.supxlabel(x_label, fontsize="medium")


def _share_colour_bar(figure: Figure, panels: Sequence[Axes]) -> None:
    bars = [drawn.colorbar for ax in panels for drawn in ax.collections if drawn.colorbar]
    if len({(bar.norm.vmin, bar.norm.vmax) for bar in bars}) == 1:
        mappable, label = bars[0].mappable, bars[0].ax.get_ylabel()
        for bar in bars:
            bar.remove()
        figure.colorbar(mappable, ax=panels, label=label, aspect=25, pad=0.02)

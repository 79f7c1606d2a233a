"""What the figures of results share: axes, the look of each curve, labels and panels."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..agents import InputError
from .figures_data import LONGEST_LABEL, Names, Results, ResultsLike
from .style import FIGURE_SIZE, MUTED, PALETTE, SEQUENTIAL, plain, style

DASHES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)))
MAX_CURVES = len(PALETTE) * len(DASHES)
MAX_PANELS = 24
PAGE_WIDTH = 7.2


class TooCrowdedError(InputError):
    """A figure would hold more curves or panels than anyone can read."""


def check_room(results: Results, by: Sequence[str], most: int, what: str) -> None:
    if (count := results.count(by)) > most:
        raise TooCrowdedError(
            f"{' and '.join(by)} would take {count:,} {what}, and a figure has room for {most}. "
            "Select fewer values first (--where on the command line)."
        )


@contextmanager
def drawing(ax: Axes | None, legend_title: Sequence[str] = (), height: float = 0) -> Iterator[Axes]:
    """A caller's axes keep the caller's style. New ones get ours, and a legend at their side."""
    if ax is not None:
        yield ax
        _legend(ax, ax, legend_title)
        return
    with style():
        figure, ax = plt.subplots(figsize=(FIGURE_SIZE[0], max(FIGURE_SIZE[1], height)))
        try:
            yield ax
        except BaseException:
            plt.close(figure)
            raise
        _legend(ax, ax, legend_title, loc="upper left", bbox_to_anchor=(1.01, 1))


def _legend(owner: Axes | Figure, source: Axes, title: Sequence[str], **place: Any) -> None:
    handles, labels = source.get_legend_handles_labels()
    if handles:
        owner.legend(handles, labels, title=plain(", ".join(title)), alignment="left", **place)


def value_label(value: Any) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    half = LONGEST_LABEL // 2
    return plain(text if len(text) <= LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}")


def key_label(key: Sequence[Any]) -> str:
    # Matplotlib leaves out of the legend a label that begins with an underscore.
    label = ", ".join(map(value_label, key))
    return f" {label}" if label.startswith("_") else label


def setting_label(names: Sequence[str], key: Sequence[Any]) -> str:
    """`ring` speaks for itself, and 0.1 needs its argument's name."""
    return "\n".join(
        value_label(value)
        if isinstance(value, str) and name in ("network", "rule")
        else f"{plain(name)} = {value_label(value)}"
        for name, value in zip(names, key, strict=True)
    )


def round_label(round_: int) -> str:
    if round_ < 10**6:
        return f"{round_:,}"
    mantissa, exponent = f"{round_:.2e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}\times"
    return f"${factor}10^{{{int(exponent)}}}$"


def last_round_label(final: Results) -> str:
    rounds = final.rows["round"].unique()
    return f"At round {round_label(int(rounds[0]))}" if len(rounds) == 1 else "At the last round"


def footnote(ax: Axes, text: str) -> None:
    """Say how the estimates were made. `plot_panels` finds the note and shows it once."""
    ax.set_title(text, loc="right", color=MUTED, fontsize="small")


def curves(results: Results, by: Sequence[str]) -> Iterator[tuple[Results, dict[str, Any]]]:
    """Each group of rows and its look: a colour for the first argument, a dash for the others."""
    check_room(results, by, MAX_CURVES, "curves")
    groups = list(results.groups(by))
    firsts = list(dict.fromkeys(key[:1] for key, _ in groups))
    others = list(dict.fromkeys(key[1:] for key, _ in groups))
    ordered = len(firsts) > 2 and all(isinstance(f[0], int | float | np.number) for f in firsts)
    colours: Sequence[Any] = PALETTE
    if ordered:
        colours = list(mpl.colormaps[SEQUENTIAL](np.linspace(0.85, 0, len(firsts))))
    for number, (key, group) in enumerate(groups):
        colour, dash = firsts.index(key[:1]), others.index(key[1:])
        if len(firsts) > len(colours) or len(others) > len(DASHES):
            colours = PALETTE
            dash, colour = divmod(number, len(PALETTE))
        yield group, {"color": colours[colour], "linestyle": DASHES[dash], "label": key_label(key)}


def plot_panels(
    plot: Callable[..., Axes], results: ResultsLike, over: Names, **options: Any
) -> Figure:
    """Call `plot` once for each value of `over`, on axes that share their scales and a legend."""
    results = Results.of(results)
    names = results.names(over, "over")
    check_room(results, names, MAX_PANELS, "panels")
    groups = list(results.groups(names))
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
        _share_labels(figure, panels)
        for (key, _), ax in zip(groups, panels, strict=True):
            ax.set_title(setting_label(names, key))
    return figure


def _columns(panels: int, innermost: int) -> int:
    if 1 < innermost <= 4:
        return innermost
    return panels if panels <= 3 else 2 if panels == 4 else 3 if panels in (5, 6, 9) else 4


def _share_labels(figure: Figure, panels: Sequence[Axes]) -> None:
    fullest = max(panels, key=lambda ax: len(ax.get_legend_handles_labels()[0]))
    if legend := fullest.get_legend():
        title = legend.get_title().get_text().replace(r"\$", "$")
        _legend(figure, fullest, [title], loc="outside right center")
    figure.supxlabel(fullest.get_xlabel(), fontsize="medium")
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

"""What the figures of results share: axes, the look of each curve and labels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...common.errors import InputError
from ..colours import CURVE_COLOURS
from .data import LONGEST_LABEL, Results
from .style import FIGURE_SIZE, MUTED, SEQUENTIAL, plain, style

DASHES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)))
MAX_CURVES = len(CURVE_COLOURS) * len(DASHES)


def check_room(results: Results, by: Sequence[str], most: int, what: str) -> None:
    if (count := len(results.keys(by))) > most:
        raise InputError(
            f"{' and '.join(by)} would need {count:,} {what}, but a figure has room for {most}. "
            "Select fewer values first (--where on the command line)."
        )


@contextmanager
def drawing(ax: Axes | None, legend_title: Sequence[str] = (), height: float = 0) -> Iterator[Axes]:
    """A caller's axes keep the caller's style. New ones get ours, and a legend at their side."""
    if ax is not None:
        yield ax
        add_legend(ax, [ax], legend_title, fontsize="small", title_fontsize="small")
        return
    with style():
        figure, ax = plt.subplots(figsize=(FIGURE_SIZE[0], max(FIGURE_SIZE[1], height)))
        try:
            yield ax
        except BaseException:
            plt.close(figure)
            raise
        add_legend(ax, [ax], legend_title, loc="upper left", bbox_to_anchor=(1.01, 1))


def add_legend(
    owner: Axes | Figure, sources: Sequence[Axes], title: Sequence[str], **look: Any
) -> None:
    entries = {
        label: handle
        for ax in sources
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if entries:
        heading = plain(", ".join(title))
        owner.legend(entries.values(), entries, title=heading, alignment="left", **look)


def value_label(value: Any) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    if isinstance(value, float) and len(text) > 8 and not value.is_integer():
        text = f"{value:.4g}"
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
    ax.set_title(text[0].upper() + text[1:], loc="right", color=MUTED, fontsize="small")


def curves(results: Results, by: Sequence[str]) -> Iterator[tuple[Results, dict[str, Any]]]:
    """Each group of rows and its look: a colour for the first argument, a dash for the others."""
    check_room(results, by, MAX_CURVES, "curves")
    keys = results.keys(by)
    firsts = list(dict.fromkeys(key[:1] for key in keys))
    others = list(dict.fromkeys(key[1:] for key in keys))
    ordered = len(firsts) > 2 and all(isinstance(f[0], int | float | np.number) for f in firsts)
    colours: Sequence[Any] = CURVE_COLOURS
    if ordered:
        colours = list(mpl.colormaps[SEQUENTIAL](np.linspace(0.85, 0, len(firsts))))
    for key, group in results.groups(by):
        colour, dash = firsts.index(key[:1]), others.index(key[1:])
        if len(firsts) > len(colours) or len(others) > len(DASHES):
            colours = CURVE_COLOURS
            dash, colour = divmod(keys.index(key), len(CURVE_COLOURS))
        yield group, {"color": colours[colour], "linestyle": DASHES[dash], "label": key_label(key)}

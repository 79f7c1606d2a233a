"""A figure for each claim that `verify` checks."""

import re
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...experiments.claims.findings import Claim, Panel
from ..colours import CURVE_COLOURS
from .style import FIGURE_SIZE, INK, style

PANEL_WIDTH = 3.9
MATHEMATICS = {
    "exp(-beta t)": r"$e^{-\beta t}$",
    "exp(-a_ii beta t)": r"$e^{-a_{ii} \beta\,t}$",
    "a_ii": "$a_{ii}$",
    "alpha": r"$\alpha$",
    "beta": r"$\beta$",
}


def claim_figure(claim: Claim) -> Figure:
    """Solid lines are measured, and dashed ones predicted."""
    width = max(FIGURE_SIZE[0], PANEL_WIDTH * len(claim.panels))
    with style():
        figure = Figure(figsize=(width, FIGURE_SIZE[1] + 0.3))
        figure.suptitle(f"{claim.name}: {claim.headline}", x=0.01, ha="left", fontweight="bold")
        row = figure.subplots(1, len(claim.panels), squeeze=False)[0]
        for axes, panel in zip(row, claim.panels, strict=True):
            _draw(axes, panel)
    return figure


def _draw(axes: Axes, panel: Panel) -> None:
    legend: dict[str, Artist] = {}
    bands: dict[str, Artist] = {}
    for curve in panel.curves:
        colour = INK if curve.colour is None else CURVE_COLOURS[curve.colour]
        look: dict[str, Any] = {"linestyle": "--", "linewidth": 0.9} if curve.predicted else {}
        (line,) = axes.plot(curve.x, curve.y, color=colour, **look)
        if panel.label_ends and not curve.predicted:
            end = curve.x[-1], curve.y[-1]
            axes.annotate(
                curve.label,
                end,
                (4, 0),
                textcoords="offset points",
                va="center",
                color=colour,
                size=8,
            )
        elif curve.label:
            legend[_typeset(curve.label)] = line
        if curve.band is not None:
            band = axes.fill_between(curve.x, *curve.band, color=colour, alpha=0.13, linewidth=0)
            bands.setdefault(curve.band_label, band)
    axes.set(
        title=_typeset(panel.title),
        xlabel="Round",
        ylabel=panel.y_label,
        xscale=panel.x_scale,
        yscale=panel.y_scale,
    )
    axes.margins(x=0)
    legend |= bands
    axes.legend(legend.values(), legend.keys())


def _typeset(text: str) -> str:
    return re.sub("|".join(map(re.escape, MATHEMATICS)), lambda word: MATHEMATICS[word[0]], text)

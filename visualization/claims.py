"""A figure for each claim that `verify` checks."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..experiments.claims.findings import Claim, Panel
from .style import FIGURE_SIZE, PALETTE, style

PANEL_WIDTH = 3.9
MATHEMATICS = {"a_ii": "$a_{ii}$", "alpha": r"$\alpha$", "beta": r"$\beta$"}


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
    for curve in panel.curves:
        colour = PALETTE[curve.colour]
        axes.plot(
            curve.x,
            curve.y,
            "--" if curve.predicted else "-",
            color=colour,
            linewidth=1 if curve.predicted else None,
            label=_typeset(curve.label),
        )
        if curve.band is not None:
            axes.fill_between(curve.x, *curve.band, color=colour, alpha=0.15, linewidth=0)
    axes.set(
        title=_typeset(panel.title),
        xlabel="Round",
        ylabel=panel.y_label,
        xscale=panel.x_scale,
        yscale=panel.y_scale,
    )
    axes.margins(x=0)
    if any(curve.label for curve in panel.curves):
        axes.legend()


def _typeset(text: str) -> str:
    for word, symbol in MATHEMATICS.items():
        text = text.replace(word, symbol)
    return text

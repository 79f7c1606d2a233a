"""The look that all static figures share: colours, type sizes and the way they are saved."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from ..colours import CURVE_COLOURS

MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK = "#222222"
MUTED = "#777777"
SEQUENTIAL = "viridis"

CREATOR = "belief-samples, with Matplotlib"
FIGURE_SIZE = (5.4, 3.3)
FORMATS = ("pdf", "svg", "png")

STYLE: dict[Any, Any] = {
    "figure.figsize": FIGURE_SIZE,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={CURVE_COLOURS})",
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "xtick.color": INK,
    "ytick.color": INK,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "savefig.dpi": 300,
    # Journals refuse Type 3 fonts, Matplotlib's default.
    "pdf.fonttype": 42,
    "svg.hashsalt": "belief-samples",
}


def style() -> AbstractContextManager[None]:
    """Use as `with style():` around both the making and the drawing of a figure."""
    return mpl.rc_context(STYLE)


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write a figure in the format that the suffix names, such as .pdf, .svg or .png.

    A PDF has its fonts embedded, and a PNG has 300 dots per inch.

    >>> save_figure(Figure(), "empty.pdf")
    >>> Path("empty.pdf").read_bytes()[:4]
    b'%PDF'
    """
    field = {".pdf": "Creator", ".svg": "Creator", ".png": "Software"}.get(
        Path(path).suffix.lower()
    )
    with style():
        figure.savefig(path, metadata={field: CREATOR} if field else None)


def is_our_figure(path: Path) -> bool:
    return CREATOR.encode() in path.read_bytes()


def plain(label: object) -> str:
    """A user's label, escaped so that Matplotlib does not read it as mathematics."""
    return str(label).replace("$", r"\$")

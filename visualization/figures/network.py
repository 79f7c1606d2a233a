"""A snapshot of a society: who listens to whom, and what each believes now."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from ...model import SocialLearningModel
from ..layout import layout
from .axes import drawing, round_label
from .style import INK, SEQUENTIAL, plain

TIE_COLOUR = "#A8A8A8"
MOST_NAMED = 60
MOST_ARROWS = 400
# Past this many ties, a vector file is slow to open and the ties are drawn as one picture.
MOST_VECTORS = 5_000
MOST_TIES = 100_000


def plot_network(
    model: SocialLearningModel, ax: Axes | None = None, names: bool | None = None
) -> Axes:
    """Draw the network, with each agent coloured by her present belief in the truth.

    An arrow points from an agent to one that she listens to. An edge that goes both ways has no
    arrow. Arrows are drawn only if there are at most 400, and at most 100,000 edges are drawn.
    `names` says whether to write the agents' names; by default they are written for up to 60
    agents. It draws on `ax`, or on a new figure, and returns the axes.

    >>> [text.get_text() for text in plot_network(SocialLearningModel("ring", 3)).texts]
    ['0', '1', '2']
    """
    society = model.society
    n = society.n_agents
    points = layout(society.network)
    belief = model.beliefs[:, society.true_state]
    stubborn = society.stubborn >= 0
    expert = society.likelihoods.tells_apart(society.true_state).any(axis=1) & ~stubborn
    size = float(np.clip(3_200 / n, 1.5, 130))
    with drawing(ax) as ax:
        _draw_ties(ax, model, points)
        key = []
        for label, chosen, marker in (
            ("uninformed", ~expert & ~stubborn, "o"),
            ("expert", expert, "D"),
            ("stubborn", stubborn, "s"),
        ):
            dots = ax.scatter(
                points[chosen, 0],
                points[chosen, 1],
                c=belief[chosen],
                s=size,
                marker=marker,
                cmap=SEQUENTIAL,
                norm=Normalize(0, 1),
                edgecolors=INK,
                linewidths=0.5 if n <= 300 else 0.15 * (marker != "o"),
                rasterized=n > MOST_VECTORS,
                zorder=2,
            )
            if chosen.any():
                key.append(Line2D([], [], ls="", marker=marker, mfc="white", mec=INK, label=label))
        if n <= MOST_NAMED if names is None else names:
            _write_names(ax, [str(node) for node in model.nodes], points, belief, size)
        ax.figure.colorbar(dots, ax=ax, label="Belief in the truth", shrink=0.75, aspect=25)
        ax.legend(
            handles=key, ncols=3, loc="upper center", bbox_to_anchor=(0.5, 0), handletextpad=0.1
        )
        leaped = ", leaping (approximate)" * model.leaped
        ax.set_title(f"{plain(model.rule.name)} at round {round_label(model.round)}{leaped}")
        ax.set_aspect("equal", adjustable="datalim")
        ax.update_datalim([points.min(axis=0) - 0.08, points.max(axis=0) + np.array([0.08, 0.18])])
        ax.margins(0.01)
        ax.set_axis_off()
    return ax


def _draw_ties(ax: Axes, model: SocialLearningModel, points: np.ndarray) -> None:
    listeners, speakers = np.array(model.society.trust.nonzero(), np.int64)
    n = len(points)
    mutual = np.isin(listeners * n + speakers, speakers * n + listeners)
    drawn = np.flatnonzero(~mutual | (listeners < speakers))
    if len(drawn) > MOST_TIES:
        ax.set_title(f"{MOST_TIES:,} of {len(drawn):,} edges", loc="right", fontsize="small")
        drawn = np.random.default_rng(0).choice(drawn, MOST_TIES, replace=False)
    crowding = min(1.0, (150 / max(len(drawn), 1)) ** 0.25)
    ties = LineCollection(
        np.stack([points[listeners[drawn]], points[speakers[drawn]]], axis=1),  # type: ignore[arg-type]
        colors=TIE_COLOUR,
        linewidths=0.6 * crowding,
        alpha=crowding,
        rasterized=len(drawn) > MOST_VECTORS,
        zorder=1,
    )
    ax.add_collection(ties)
    if 0 < (~mutual).sum() <= MOST_ARROWS:
        starts, ends = points[listeners[~mutual]], points[speakers[~mutual]]
        along = (ends - starts) / np.linalg.norm(ends - starts, axis=1, keepdims=True)
        heads: dict[str, Any] = {
            "headwidth": 6,
            "headlength": 7,
            "headaxislength": 6,
            "width": 0.009,
        }
        ax.quiver(
            *((starts + ends) / 2).T, *along.T, color="#777777", units="inches", scale=16,
            pivot="middle", zorder=1, **heads,
        )  # fmt: skip


def _write_names(
    ax: Axes, names: list[str], points: np.ndarray, belief: np.ndarray, size: float
) -> None:
    inside = size >= 70 and max(map(len, names)) <= 2
    for name, (x, y), value in zip(names, points, belief, strict=True):
        ax.annotate(
            plain(name if len(name) <= 20 else name[:19] + "…"),
            (x, y),
            xytext=(0, -0.3 if inside else size**0.5 * 0.7 + 1),
            textcoords="offset points",
            ha="center",
            va="center" if inside else "bottom",
            color="white" if inside and value < 0.6 else INK,
            fontsize=5.5 if inside else 6.5,
        )

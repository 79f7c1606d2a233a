"""What people declared, beside what the fitted rules predict, round by round."""

from typing import TYPE_CHECKING, Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...model.society.labels import state_index
from ..colours import CURVE_COLOURS
from .style import INK, plain, style

if TYPE_CHECKING:
    from ...inference import Fit

MOST_RULES, MOST_STATES, MOST_LARGE_DOTS = 3, 4, 60
DASHES = ("-", "--", ":")
BAND: dict[str, Any] = {"color": CURVE_COLOURS[0], "alpha": 0.18, "linewidth": 0}


def plot_fit(result: "Fit", state: int | str | None = None) -> Figure:
    """Draw the share of declarations for a state in each round, and the best three predictions.

    A prediction uses the recorded signals, and the declarations of earlier rounds. The band is the
    best rule's prediction ± 1.96 standard deviations, computed from each person's own probability.
    If that rule is true, the observed share is inside the band in about 95% of rounds.

    Without `state`, the states that were declared most have a panel each: up to four, or one if
    there are only two. But if the signals of different groups favour different states, one panel
    shows the share who declare the state that their own group's signals favour.

    In round 1 of this class, 4 of the 12 people declared red:

    >>> from belief_samples.inference import fit
    >>> data, scenario = "examples/fitting/rounds.csv", "examples/fitting/class.toml"
    >>> figure = plot_fit(fit(data, scenario=scenario, rules="belief-samples"), state="red")
    >>> round(12 * figure.axes[0].lines[0].get_ydata()[0])
    4
    """
    shown = _panels(result, state)
    rules = list(result.comparison["rule"])[:MOST_RULES]
    with style():
        figure = Figure(figsize=(5.4, 1.7 + 1.6 * len(shown)))
        panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
        for axes, (label, table) in zip(panels, shown.items(), strict=True):
            curves = [table[table["rule"] == rule] for rule in rules]
            size = 4 if len(curves[0]) <= MOST_LARGE_DOTS else 1.5
            dots = {"color": INK, "markersize": size, "clip_on": False, "zorder": 3}
            axes.plot(curves[0]["round"], curves[0]["observed"], "o", label="observed", **dots)
            for rule, curve, colour, dash in zip(
                rules, curves, CURVE_COLOURS, DASHES, strict=False
            ):
                line = {"color": colour, "marker": "_" if len(curve) == 1 else ""}
                axes.plot(curve["round"], curve["predicted"], dash, label=plain(rule), **line)
            share, noise = curves[0]["predicted"], 1.96 * curves[0]["std_dev"]
            band = axes.fill_between(curves[0]["round"], share - noise, share + noise, **BAND)
            axes.set(ylim=(0, 1), ylabel=label)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        panels[-1].set_xlabel("round")
        panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        band.set_label(f"95% range of the observed share under {plain(rules[0])}")
        figure.legend(handles=[*panels[0].get_lines()], loc="outside upper center", ncols=4)
        figure.legend(handles=[band], loc="outside lower center")
    return figure


def _panels(result: "Fit", state: int | str | None) -> dict[str, pd.DataFrame]:
    """By the label of its axis."""
    if state is None and len(result.favoured_states) > 1:
        return {"share who declare the state that\ntheir group's signals favour": result.favoured}
    table = result.predictions
    states = list(table["state"].unique())
    if state is None:
        declared = (table["observed"] * table["n"]).groupby(table["state"], sort=False).sum()
        shown = list(declared.nlargest(1 if len(states) == 2 else MOST_STATES).index)
    else:
        shown = [states[state_index(state, states, "state")]]
    return {f"share who declare {plain(name)}": table[table["state"] == name] for name in shown}

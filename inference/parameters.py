"""What can be estimated, where to look for it, and which rules have it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ..agents import Rule
from ..agents.prepared_rule import prepare
from ..common.errors import InputError
from ..common.words import shown_value
from ..model.arguments import parameters_of
from ..model.honouring import why_not

# Sharpness has no upper bound. The search stops here, unless `bounds` gives another end.
MOST_SHARPNESS = 1e4
# Where the search for a rule's own parameter stops, in multiples of its default.
MOST_OWN = 1e4
# A bound may be this many times as far out as those. Beyond that, rounding spoils the search.
FURTHEST = 1e5


class Parameter(NamedTuple):
    name: str
    start: float
    least: float
    most: float
    trials: tuple[float, ...]  # values from which a search may begin
    # Whether the parameter itself goes on past `least` and `most`, though the search does not.
    is_open: tuple[bool, bool] = (False, False)

    def scale(self, value: float) -> float:
        """A large change, from this value."""
        width = self.most - self.least
        return width if self.name in SHARES else min(width, max(abs(value), abs(self.start) or 1))


SHARED = {
    parameter.name: parameter
    for parameter in (
        Parameter("self_confidence", 0.5, 0, 1, (0.03, 0.25, 0.5, 0.75, 0.97)),
        Parameter("sharpness", 1, 0, MOST_SHARPNESS, (0.01, 0.1, 1, 4, 20, 500), (False, True)),
        Parameter("lapse", 0.1, 0, 1, (0.02, 0.3, 0.85)),
        Parameter("forgetting", 0.1, 0, 1, (0.02, 0.3, 0.9)),
    )
}
_DELTA = Parameter("delta", 0.1, 1e-9, 1, (0.02, 0.3, 0.9))
# These weigh the evidence that sharpness then multiplies, so the data may fix only the product.
WEIGHTS = ("self_confidence", "delta")
# These lie from 0 to 1.
SHARES = (*WEIGHTS, "lapse", "forgetting")


def parameters_for(rule: Rule, bounds: Mapping[str, tuple[float, float]]) -> dict[str, Parameter]:
    habits = prepare(rule).habits
    found = {name: it for name, it in SHARED.items() if not why_not(habits, name)}
    if habits.reads({"self_confidence", "trust"}):
        found = {"self_confidence": SHARED["self_confidence"]} | found
    else:
        found.pop("self_confidence", None)
    for name, default in parameters_of(rule).items():
        size = abs(default) or 1
        trials = (default - size / 2, default, default + size)
        own = Parameter(name, default, -MOST_OWN * size, MOST_OWN * size, trials, (True, True))
        found[name] = _DELTA if name == "delta" else own
    return {name: _within(it, bounds[name]) if name in bounds else it for name, it in found.items()}


def _within(parameter: Parameter, bounds: tuple[float, float]) -> Parameter:
    try:
        low, high = map(float, bounds)
    except (TypeError, ValueError):
        low = high = math.nan
    lowest = FURTHEST * parameter.least if parameter.is_open[0] else 0
    highest = FURTHEST * parameter.most if parameter.is_open[1] else 1
    is_open = parameter.is_open[0] and low == -math.inf, parameter.is_open[1] and high == math.inf
    # delta cannot be 0, so a bound of 0 means its least value.
    least = parameter.least if is_open[0] or (low == 0 and not parameter.is_open[0]) else low
    most = parameter.most if is_open[1] else high
    if not lowest <= least < most <= highest:
        raise InputError(
            f"bounds of {parameter.name} must be (low, high), not {shown_value(bounds)}. low must "
            f"be less than high, and both must be from {lowest:g} to {highest:g}."
        )
    trials = {min(max(trial, least), most) for trial in parameter.trials}
    if not any(is_open):
        spread = {least + share * (most - least) for share in (0.03, 0.25, 0.5, 0.75, 0.97)}
        # In a very wide range, evenly spread trials would all be far from the usual values.
        trials = spread | {trial for trial in trials if least < trial < min(spread)}
    start = min(max(parameter.start, least), most)
    return Parameter(parameter.name, start, least, most, tuple(sorted(trials)), is_open)

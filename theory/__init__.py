"""What the mathematics says without simulating: divergences, bounds and forecasts."""

from .divergences import gamma, kl_divergence, renyi_divergence
from .explanation import Explanation, explain
from .forecasting import forecast
from .guarantee import count_bounds
from .identifiability import collectively_distinguishable, experts, identifiable_states
from .power_laws import exponents

__all__ = [
    "Explanation",
    "collectively_distinguishable",
    "count_bounds",
    "experts",
    "explain",
    "exponents",
    "forecast",
    "gamma",
    "identifiable_states",
    "kl_divergence",
    "renyi_divergence",
]

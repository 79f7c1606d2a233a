"""How well a society has learned, in one pass over its beliefs."""

import math

from ...agents import Minds
from ...agents.kernel.numerics import compiled
from .compiling import Box, entry_point

# Two odds within this factor of 1 can be multiplied without overflow or underflow.
MODERATE = 1e100


@entry_point
def measure(box: Box, truth: int) -> tuple[float, float, float, float, float, float]:
    """Mean and least belief in the truth, share who rank it first, mean error, and log-odds."""
    return _measure(box.minds, truth)


@compiled
def _measure(minds: Minds, truth: int) -> tuple[float, float, float, float, float, float]:
    belief = minds.belief
    n_agents, n_states = belief.shape
    total, least, correct, error = 0.0, 1.0, 0, 0.0
    # Moderate odds are multiplied up, which saves taking a log for each agent.
    n_free, product, least_odds, total_log, least_log = 0, 1.0, math.inf, 0.0, math.inf
    for i in range(n_agents):
        right, wrong, rivals = belief[i, truth], 0.0, 0
        for state in range(n_states):
            rivals += belief[i, state] >= right
            wrong += belief[i, state] * (state != truth)
            error += belief[i, state] * (state != truth)
        total += right
        least = min(least, right)
        correct += rivals == 1
        if minds.stubborn[i] >= 0:
            continue
        n_free += 1
        odds = right / wrong
        if 1 / MODERATE < odds < MODERATE:
            product, least_odds = product * odds, min(least_odds, odds)
            if not 1 / MODERATE < product < MODERATE:
                product, total_log = 1.0, total_log + math.log(product)
        else:
            log_odds = _log_odds(minds, i, truth)
            total_log, least_log = total_log + log_odds, min(least_log, log_odds)
    mean_log = (total_log + math.log(product)) / n_free if n_free else math.nan
    least_log = min(least_log, math.log(least_odds)) if n_free else math.nan
    return total / n_agents, least, correct / n_agents, error / n_agents, mean_log, least_log


@compiled
def _log_odds(minds: Minds, i: int, truth: int) -> float:
    top, total = -math.inf, 0.0
    for state in range(minds.n_states):
        if state != truth:
            top = max(top, minds.log_belief[i, state])
    for state in range(minds.n_states):
        if state != truth:
            total += math.exp(minds.log_belief[i, state] - top)
    return float(minds.log_belief[i, truth] - top - math.log(total))

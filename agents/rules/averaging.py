"""Pieces that the averaging rules share.

Sums of probabilities are quick but underflow, so a belief in the making is held both ways: as
probabilities in `odds[i]`, and as their logs in `score[i]`.
"""

import math

from ..kernel.minds import Minds
from ..kernel.neighbours import ties, weighted_average
from ..kernel.numerics import LEAST_EXPONENT, LOG_ZERO, compiled, exp, log
from ..kernel.small_probabilities import LEVEL_STEP, level_of
from ..kernel.stages import centre, total_odds

# Under this, terms of a sum of probabilities may have been lost.
SMALLEST_SAFE = 1e-280


@compiled
def keep_own_belief(minds: Minds, i: int) -> None:
    for state in range(minds.n_states):
        minds.odds[i, state] = minds.belief[i, state]
        minds.score[i, state] = minds.log_belief[i, state]


@compiled
def bayes_on_own_belief(minds: Minds, i: int) -> None:
    """Start from B_i(mu_i)."""
    keep_own_belief(minds, i)
    if not minds.informed[i]:
        return
    for state in range(minds.n_states):
        minds.score[i, state] += minds.log_likelihood[i, state]
    centre(minds, minds.score, i)
    possible = 0
    for state in range(minds.n_states):
        minds.odds[i, state] = minds.score[i, state] >= LEAST_EXPONENT
        possible += minds.score[i, state] >= LEAST_EXPONENT
    if possible == 1:  # the others have underflowed, and the sum below would be 1
        return
    for state in range(minds.n_states):
        minds.odds[i, state] = exp(minds.score[i, state])
    total = total_odds(minds, i)
    log_of_total = log(total)
    for state in range(minds.n_states):
        minds.odds[i, state] /= total
        minds.score[i, state] -= log_of_total


@compiled
def score_as_probability(minds: Minds, i: int, state: int) -> bool:
    """Make the probability her score unless it may have underflowed, and say whether it was."""
    if minds.odds[i, state] > SMALLEST_SAFE:
        minds.score[i, state] = minds.odds[i, state]
        return True
    return False


@compiled
def average_with_neighbours(minds: Minds, i: int) -> None:
    """From the belief x in the making to a_ii x + sum over j != i of a_ij mu_j, not in logs."""
    weighted_average(minds, i, minds.odds, minds.belief, minds.odds)
    for state in range(minds.n_states):
        if not score_as_probability(minds, i, state) and not _average_scaled(minds, i, state):
            minds.score[i, state] = _average_in_logs(minds, i, state)


@compiled
def _average_scaled(minds: Minds, i: int, state: int) -> bool:
    """Set her score if all the beliefs are on one level, and say whether they were."""
    level = level_of(minds.log_belief[i, state])
    own = minds.score[i, state] - level
    total = 0.0
    for tie in ties(minds, i):
        j = minds.neighbour[tie]
        total += minds.trust[tie] * minds.scaled_belief[j, state]
        if not level - LEVEL_STEP < minds.log_belief[j, state] <= level:
            return False
    if level == 0 or own > 0 or total < SMALLEST_SAFE:
        return False
    minds.score[i, state] = total + minds.self_confidence[i] * exp(own)
    minds.score_level[i, state] = level
    return True


@compiled
def _average_in_logs(minds: Minds, i: int, state: int) -> float:
    own = minds.score[i, state] if minds.self_confidence[i] > 0 else LOG_ZERO
    top = own
    for tie in ties(minds, i):
        top = max(top, minds.log_belief[minds.neighbour[tie], state])
    total = minds.self_confidence[i] * exp(own - top)
    for tie in ties(minds, i):
        total += minds.trust[tie] * exp(minds.log_belief[minds.neighbour[tie], state] - top)
    return float(top + math.log(total))


@compiled
def pool_geometrically(minds: Minds, i: int, of_signal: float, of_belief: float) -> None:
    """mu_i ∝ product over j, i included, of (l_j ^ of_signal * mu_j ^ of_belief) ^ a_ij."""
    signals, beliefs = minds.odds, minds.score
    weighted_average(minds, i, minds.log_likelihood, minds.log_likelihood, signals)
    weighted_average(minds, i, minds.log_belief, minds.log_belief, beliefs)
    for state in range(minds.n_states):
        minds.score[i, state] = of_signal * signals[i, state] + of_belief * beliefs[i, state]

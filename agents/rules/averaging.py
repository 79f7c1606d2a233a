"""Pieces that the averaging rules share."""

from ..minds import Minds
from ..neighbours import sum_neighbours, ties
from ..numerics import compiled, exp, log
from ..stages import centre, log_total

# Under this, terms of a sum of probabilities may have been lost to underflow.
SMALLEST_SAFE = 1e-280


@compiled
def keep_own_belief(minds: Minds, i: int) -> None:
    for state in range(minds.n_states):
        minds.score[i, state] = minds.log_belief[i, state]


@compiled
def bayes_on_own_belief(minds: Minds, i: int) -> None:
    """Set `score[i]` to log B_i(mu_i)."""
    keep_own_belief(minds, i)
    if minds.informed[i]:
        for state in range(minds.n_states):
            minds.score[i, state] += minds.log_likelihood[i, state]
        centre(minds, minds.score, i)
        shift = log_total(minds, minds.score, i)
        for state in range(minds.n_states):
            minds.score[i, state] -= shift


@compiled
def own_share(minds: Minds, i: int, state: int) -> float:
    """a_ii exp(score), with no exponential where the score is still her last belief."""
    unchanged = minds.score[i, state] == minds.log_belief[i, state]
    own = minds.belief[i, state] if unchanged else exp(minds.score[i, state])
    return float(minds.self_confidence[i] * own)


@compiled
def average_with_neighbours(minds: Minds, i: int) -> None:
    """Replace the belief x in `score[i]` with a_ii x + sum over j != i of a_ij mu_j."""
    for state in range(minds.n_states):
        total = own_share(minds, i, state)
        for tie in ties(minds, i):
            total += minds.trust[tie] * minds.belief[minds.neighbour[tie], state]
        safe = total > SMALLEST_SAFE
        minds.score[i, state] = log(total) if safe else _average_in_logs(minds, i, state)


@compiled
def _average_in_logs(minds: Minds, i: int, state: int) -> float:
    top = minds.score[i, state]
    for tie in ties(minds, i):
        top = max(top, minds.log_belief[minds.neighbour[tie], state])
    total = minds.self_confidence[i] * exp(minds.score[i, state] - top)
    for tie in ties(minds, i):
        total += minds.trust[tie] * exp(minds.log_belief[minds.neighbour[tie], state] - top)
    return float(top + log(total))


@compiled
def pool_geometrically(minds: Minds, i: int, of_signal: float, of_belief: float) -> None:
    """mu_i ∝ product over j, i included, of (l_j ^ of_signal * mu_j ^ of_belief) ^ a_ij."""
    for state in range(minds.n_states):
        signals = minds.self_confidence[i] * minds.log_likelihood[i, state]
        beliefs = minds.self_confidence[i] * minds.log_belief[i, state]
        for tie in ties(minds, i):
            j = minds.neighbour[tie]
            signals += minds.trust[tie] * minds.log_likelihood[j, state]
            beliefs += minds.trust[tie] * minds.log_belief[j, state]
        minds.score[i, state] = of_signal * signals + of_belief * beliefs

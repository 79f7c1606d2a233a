"""What a rule needs to look at an agent's neighbours."""

from ...common.arrays import Floats
from .minds import Minds
from .numerics import compiled


@compiled
def ties(minds: Minds, i: int) -> range:
    """Agent i's positions in `minds.neighbour` and `minds.trust`."""
    return range(minds.first_tie[i], minds.first_tie[i + 1])


@compiled
def weighted_average(minds: Minds, i: int, own: Floats, others: Floats, into: Floats) -> None:
    """into[i] = a_ii own[i] + sum over j != i of a_ij others[j]"""
    last, confidence = minds.n_states - 1, minds.self_confidence[i]
    # Four states at a time keeps the sums in registers, which halves the cost.
    for p in range(0, minds.n_states, 4):
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        sum_p, sum_q = confidence * own[i, p], confidence * own[i, q]
        sum_r, sum_s = confidence * own[i, r], confidence * own[i, s]
        for tie in ties(minds, i):
            trust, j = minds.trust[tie], minds.neighbour[tie]
            sum_p += trust * others[j, p]
            sum_q += trust * others[j, q]
            sum_r += trust * others[j, r]
            sum_s += trust * others[j, s]
        into[i, s], into[i, r], into[i, q], into[i, p] = sum_s, sum_r, sum_q, sum_p

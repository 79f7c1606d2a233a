"""The rule of "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174), eq. 3:

    mu_i  ∝  private_i ^ a_ii  *  product over j != i of  counts_j ^ a_ij

The denominator of eq. 1 is the same for every state, and cancels.
"""

from ..minds import Minds
from ..neighbours import sum_neighbours
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    sum_neighbours(minds, i, minds.log_counts, minds.score)
    for state in range(minds.n_states):
        minds.score[i, state] += minds.self_confidence[i] * minds.log_private[i, state]


RULE = Rule("belief-samples", update, lean=True)

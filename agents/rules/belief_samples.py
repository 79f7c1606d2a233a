"""The rule of "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174), eq. 3:

    mu_i  ∝  private_i ^ a_ii  *  product over j != i of  counts_j ^ a_ij

The denominator of eq. 1 is the same for every state, and cancels.
"""

from ..kernel.minds import Minds
from ..kernel.neighbours import weighted_average
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)


RULE = Rule("belief-samples", update, lean=True)

"""DeGroot: B_i of the prior in round 1, and from then on averaging alone.

mu_i  =  sum over j, i included, of  a_ij mu_j
"""

from ..kernel.minds import Minds
from ..rule import Rule
from .averaging import (
    average_with_neighbours,
    bayes_on_own_belief,
    keep_own_belief,
    score_as_probability,
)


def update(minds: Minds, i: int) -> None:
    if minds.round == 1:
        bayes_on_own_belief(minds, i)
        for state in range(minds.n_states):
            score_as_probability(minds, i, state)
    else:
        keep_own_belief(minds, i)
        average_with_neighbours(minds, i)


RULE = Rule("degroot", update, in_probabilities=True)

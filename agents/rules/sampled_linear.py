"""The linear rule on last round's samples c_j, which can lock on a wrong state:

    mu_i  =  a_ii B_i(mu_i)  +  sum over j != i of  a_ij 1[c_j]

In round 1 nobody has declared yet, so each neighbour's prior stands in for her sample. A
neighbour who is not heard is left out, and the other weights grow in proportion.
"""

import math

from ..kernel.minds import Minds
from ..kernel.neighbours import ties
from ..kernel.numerics import LOG_ZERO
from ..rule import Rule
from .averaging import average_with_neighbours, bayes_on_own_belief, score_as_probability


def update(minds: Minds, i: int) -> None:
    bayes_on_own_belief(minds, i)
    if minds.round == 1:
        average_with_neighbours(minds, i)
        return
    for state in range(minds.n_states):
        minds.odds[i, state] *= minds.self_confidence[i]
    for tie in ties(minds, i):
        heard = minds.action[minds.neighbour[tie]]
        minds.odds[i, max(heard, 0)] += minds.trust[tie] * (heard >= 0)
    for state in range(minds.n_states):
        if not score_as_probability(minds, i, state):
            confidence = minds.self_confidence[i]
            minds.score[i, state] += math.log(confidence) if confidence > 0 else LOG_ZERO


# The priors of round 1 are common knowledge, and cost nothing.
RULE = Rule("sampled-linear", update, in_probabilities=True, sends="a sample")

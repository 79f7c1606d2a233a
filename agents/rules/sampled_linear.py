"""The linear rule on last round's samples c_j, which can lock on a wrong state:

    mu_i  =  a_ii B_i(mu_i)  +  sum over j != i of  a_ij 1[c_j]

In round 1 nobody has declared yet, so each neighbour's prior stands in for her sample.
"""

from ..minds import Minds
from ..neighbours import ties
from ..numerics import log
from ..rule import Rule
from .averaging import average_with_neighbours, bayes_on_own_belief, own_share


def update(minds: Minds, i: int) -> None:
    bayes_on_own_belief(minds, i)
    if minds.round == 1:
        average_with_neighbours(minds, i)
        return
    log_self_confidence = log(minds.self_confidence[i])
    for state in range(minds.n_states):
        heard = 0.0
        for tie in ties(minds, i):
            heard += minds.trust[tie] * (minds.action[minds.neighbour[tie]] == state)
        if heard > 0:
            minds.score[i, state] = log(own_share(minds, i, state) + heard)
        else:
            minds.score[i, state] += log_self_confidence


RULE = Rule("sampled-linear", update)

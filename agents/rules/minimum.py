"""Mitra et al.: a state is only as likely as the most doubtful source finds it.

mu_i  ∝  min(private_i, mu_i, mu_j for each neighbour j)
"""

from ..kernel.minds import Minds
from ..kernel.neighbours import ties
from ..kernel.stages import log_total
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    shift = log_total(minds, minds.log_private, i)
    for state in range(minds.n_states):
        minds.score[i, state] = min(minds.log_private[i, state] - shift, minds.log_belief[i, state])
    for tie in ties(minds, i):
        for state in range(minds.n_states):
            heard, least = minds.log_belief[minds.neighbour[tie], state], minds.score[i, state]
            minds.score[i, state] = heard if heard < least else least


RULE = Rule("min", update)

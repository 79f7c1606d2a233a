"""The min rule of Mitra et al. on the paper's messages. It is our own idea, and has no proof.

mu_i  ∝  min(private_i / max private_i,  n_j / max n_j for each neighbour j)
"""

from ..kernel.minds import Minds
from ..kernel.neighbours import ties
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    for state in range(minds.n_states):
        minds.score[i, state] = minds.log_private[i, state]  # whose largest is 0
    for tie in ties(minds, i):
        j = minds.neighbour[tie]
        most = minds.log_counts[j, 0]
        for state in range(1, minds.n_states):
            most = minds.log_counts[j, state] if minds.log_counts[j, state] > most else most
        for state in range(minds.n_states):
            heard, least = minds.log_counts[j, state] - most, minds.score[i, state]
            minds.score[i, state] = heard if heard < least else least


RULE = Rule("min-samples", update)

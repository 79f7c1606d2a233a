"""Nobody listens: mu_i is the private belief."""

from ..kernel.minds import Minds
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    for state in range(minds.n_states):
        minds.score[i, state] = minds.log_private[i, state]


RULE = Rule("isolated", update)

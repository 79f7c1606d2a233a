"""What a rule needs to look at an agent's neighbours."""

import numpy as np

from ...common.arrays import Floats
from .minds import Minds
from .numerics import compiled
from .registers import registers


@compiled
def ties(minds: Minds, i: int) -> range:
    """Agent i's positions in `minds.neighbour` and `minds.trust`."""
    return range(minds.first_tie[i], minds.first_tie[i + 1])


@compiled
def weighted_average(minds: Minds, i: int, own: Floats, others: Floats, into: Floats) -> None:
    """into[i] = a_ii own[i] + sum over j != i of a_ij others[j]"""
    sums = registers(minds.n_states)
    for first in range(0, minds.n_states, len(sums)):
        width = min(len(sums), minds.n_states - first)
        for k in range(len(sums)):
            sums[k] = minds.self_confidence[i] * own[i, np.uint32(first + k)] if k < width else 0.0
        for tie in ties(minds, i):
            trust, j = minds.trust[tie], minds.neighbour[tie]
            for k in range(len(sums)):
                if k < width:
                    sums[k] += trust * others[j, np.uint32(first + k)]
        for k in range(len(sums)):
            if k < width:
                into[i, np.uint32(first + k)] = sums[k]

"""What a rule needs to look at an agent's neighbours."""

import numpy as np

from .minds import Floats, Minds
from .numerics import compiled


@compiled
def ties(minds: Minds, i: int) -> range:
    """Agent i's positions in `minds.neighbour` and `minds.trust`."""
    return range(minds.first_tie[i], minds.first_tie[i + 1])


@compiled
def sum_neighbours(minds: Minds, i: int, values: Floats, into: Floats) -> None:
    """into[i] = sum over j != i of a_ij values[j]"""
    last = minds.n_states - 1
    # Four states at a time keeps the sums in registers, which halves the cost.
    for state in range(0, minds.n_states, 4):
        a = b = c = d = 0.0
        tie, end = np.uint64(minds.first_tie[i]), np.uint64(minds.first_tie[i + 1])
        while tie < end:
            trust, j = minds.trust[tie], minds.neighbour[tie]
            a += trust * values[j, state]
            b += trust * values[j, min(state + 1, last)]
            c += trust * values[j, min(state + 2, last)]
            d += trust * values[j, min(state + 3, last)]
            tie += np.uint64(1)
        into[i, min(state + 3, last)] = d
        into[i, min(state + 2, last)] = c
        into[i, min(state + 1, last)] = b
        into[i, state] = a

"""Who can tell which states apart (the paper's Definitions 2 and 4)."""

from collections.abc import Hashable

import numpy as np

from ..model import Society


def wrong_states(society: Society) -> list[int]:
    return [state for state in range(society.n_states) if state != society.true_state]


def identifiable_states(society: Society, node: Hashable) -> list[str]:
    """The wrong states that this agent's own signals tell from the truth."""
    tells = society.likelihoods.tells_apart(society.true_state)[society.index_of(node)]
    return [society.states[state] for state in np.flatnonzero(tells)]


def experts(society: Society, state: int | str) -> list[Hashable]:
    """The agents whose own signals tell this state from the truth."""
    tells = society.likelihoods.tells_apart(society.true_state)[:, society.state_index(state)]
    return [society.nodes[i] for i in np.flatnonzero(tells)]


def collectively_distinguishable(society: Society) -> bool:
    """Whether every two states are told apart by someone.

    Theorem 1 needs less: only that each wrong state is told from the truth.
    """
    by_state = society.likelihoods.table.T + 0.0  # so that -0.0 has the bytes of 0.0
    return len({column.tobytes() for column in by_state}) == society.n_states

"""Who can tell which states apart (the paper's Definitions 2 and 4)."""

from collections.abc import Hashable

import numpy as np

from ..model import Society


def identifiable_states(society: Society, node: Hashable) -> list[str]:
    """The wrong states that an agent's own signals distinguish from the truth (Definition 2).

    These are the states whose row of her likelihood differs from the row of the true state.

    >>> from belief_samples.model import SocialLearningModel
    >>> tables = {0: [[0.7, 0.3], [0.3, 0.7], [0.7, 0.3]], 1: [[0.7, 0.3], [0.7, 0.3], [0.3, 0.7]]}
    >>> society = SocialLearningModel("ring", 3, states="sun,rain,snow", likelihoods=tables).society
    >>> identifiable_states(society, node=0)
    ['rain']
    """
    tells = society.likelihoods.tells_apart(society.true_state)[society.index_of(node)]
    return [society.states[state] for state in np.flatnonzero(tells)]


def experts(society: Society, state: int | str) -> list[Hashable]:
    """The agents whose own signals distinguish a state from the truth (Definition 4).

    `state` is a name or a position.

    >>> from belief_samples.model import SocialLearningModel
    >>> ring = SocialLearningModel("ring", 4, likelihoods={2: [[0.7, 0.3], [0.3, 0.7]]})
    >>> experts(ring.society, state=1)
    [2]
    """
    tells = society.likelihoods.tells_apart(society.true_state)[:, society.state_index(state)]
    return [society.nodes[i] for i in np.flatnonzero(tells)]


def collectively_distinguishable(society: Society) -> bool:
    """Whether, for every two states, some agent's signals distinguish them.

    Theorem 1 needs less: only that each wrong state is distinguished from the truth. In this
    example the theorem applies, although nobody distinguishes state 1 from state 2:

    >>> from belief_samples.model import SocialLearningModel
    >>> table = [[0.7, 0.3], [0.3, 0.7], [0.3, 0.7]]
    >>> collectively_distinguishable(SocialLearningModel("ring", 4, likelihoods={0: table}).society)
    False
    """
    by_state = society.likelihoods.table.T + 0.0  # so that -0.0 has the bytes of 0.0
    return len({column.tobytes() for column in by_state}) == society.n_states

"""Everything about a society that playing rounds does not change."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ...agents.likelihoods import Likelihoods
from ...common.arrays import Floats, Integers
from .labels import NodeIndex, state_index
from .network import Network
from .options import OPTIONS


@dataclass(frozen=True, eq=False, repr=False)
class Society:
    """The fixed part of a model: its network, weights, likelihoods and priors.

    Get one as `model.society`. It cannot be changed; an event makes a new one. Its arrays have a
    row for each agent, in the order of `nodes`.

    The paper's matrix A has `self_confidence` on its diagonal and `trust` elsewhere. Agent i
    divides 1 - a_ii among the agents that she listens to, in proportion to the weights w of her
    edges: a_ij = (1 - a_ii) w_ij / sum_k w_ik. If she listens to nobody, a_ii = 1.

    >>> from belief_samples.model import SocialLearningModel
    >>> society = SocialLearningModel("line", 3, self_confidence=0.5, rng=0).society
    >>> society.trust.toarray().tolist()
    [[0.0, 0.5, 0.0], [0.25, 0.0, 0.25], [0.0, 0.5, 0.0]]
    """

    network: Network
    states: tuple[str, ...]
    true_state: int
    self_confidence: Floats  # a_ii
    trust: sp.csr_array  # a_ij for j != i
    likelihoods: Likelihoods
    log_priors: Floats
    stubborn: Integers  # the state that each agent holds to, or -1
    asked_confidence: Floats  # a_ii as it was given; NaN where that is left to the network
    options: Mapping[str, Floats]  # by agent, for those of OPTIONS that are not at their default
    true_likelihoods: Likelihoods | None

    def __post_init__(self) -> None:
        for array in (self.self_confidence, self.log_priors, self.stubborn, *self.options.values()):
            array.flags.writeable = False  # the engine has copies, which a write would not reach

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self.network.nodes

    @property
    def n_agents(self) -> int:
        return len(self.nodes)

    @property
    def n_states(self) -> int:
        return len(self.states)

    @property
    def wrong_states(self) -> list[int]:
        return [state for state in range(self.n_states) if state != self.true_state]

    @property
    def signal_law(self) -> Likelihoods:
        """What the signals really follow."""
        return self.true_likelihoods or self.likelihoods

    def option(self, name: str) -> Floats:
        """Each agent's value, whether or not it is the default."""
        if name in self.options:
            return self.options[name]
        return np.full(self.n_agents, float(OPTIONS[name].default))

    def index_of(self, node: Hashable, argument: str = "node") -> int:
        """The position of a node, given by its label or by the label's text."""
        return self.node_index.find(node, argument)

    def state_index(self, state: object, argument: str = "state") -> int:
        """The position of a state, given by position or by name."""
        return state_index(state, self.states, argument)

    @cached_property
    def node_index(self) -> NodeIndex:
        return NodeIndex(self.nodes)

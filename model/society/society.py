"""Everything about a society that a run does not change."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import scipy.sparse as sp

from ...agents.likelihoods import Likelihoods
from ...common.arrays import Floats, Integers
from .labels import NodeIndex, state_index
from .network import Network


@dataclass(frozen=True, eq=False, repr=False)
class Society:
    network: Network
    states: tuple[str, ...]
    true_state: int
    self_confidence: Floats  # a_ii
    trust: sp.csr_array  # a_ij for j != i
    likelihoods: Likelihoods
    log_priors: Floats
    stubborn: Integers  # the state that each agent holds to, or -1

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self.network.nodes

    @property
    def n_agents(self) -> int:
        return len(self.nodes)

    @property
    def n_states(self) -> int:
        return len(self.states)

    def index_of(self, node: Hashable, argument: str = "node") -> int:
        """The position of a node, given by its label or by the label's text."""
        return self.node_index.find(node, argument)

    def state_index(self, state: object, argument: str = "state") -> int:
        """The position of a state, given by position or by name."""
        return state_index(state, self.states, argument)

    @cached_property
    def node_index(self) -> NodeIndex:
        return NodeIndex(self.nodes)

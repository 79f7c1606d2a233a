"""Whether a society meets the assumptions of the paper's Theorem 1, and who cannot learn."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.sparse import csgraph

from ...common.arrays import Flags, Floats
from ...common.words import plural, some_of
from .society import Society


class AssumptionWarning(UserWarning):
    """The society can be simulated, but it does not meet the assumptions of Theorem 1.

    The network is not strongly connected, or some agent has self-confidence 0, or some wrong state
    has no expert.
    """


class Diagnosis:
    def __init__(self, society: Society) -> None:
        self.society = society
        count, component = csgraph.connected_components(society.trust, connection="strong")
        self.n_components = int(count)
        self.largest_component = int(np.bincount(component).max())
        self.experts = society.likelihoods.tells_apart(society.true_state)
        detected = self.experts.any(axis=0).tolist()
        self.heedless = (society.self_confidence == 0) & (society.stubborn < 0)
        self.undetected = [state for state in society.wrong_states if not detected[state]]

    @property
    def theorem_applies(self) -> bool:
        return not self.problems and not (self.society.stubborn >= 0).any()

    @cached_property
    def distance(self) -> Floats:
        """(agents, states): hops to someone who rules each wrong state out; inf if there is none.

        A stubborn agent passes nothing on. She rules out every wrong state if she holds to the
        truth, and otherwise none. An expert with no self-confidence is no source.
        """
        society = self.society
        free = society.stubborn < 0
        heard_by = sp.csr_array((sp.diags_array(free.astype(float)) @ society.trust).T)
        heard_by.eliminate_zeros()
        distance = np.zeros(self.experts.shape)
        for state in society.wrong_states:
            sources = self.experts[:, state] & free & ~self.heedless
            sources |= society.stubborn == society.true_state
            distance[:, state] = (
                csgraph.dijkstra(
                    heard_by, indices=sources.nonzero()[0], unweighted=True, min_only=True
                )
                if sources.any()
                else np.inf
            )
        return distance

    @property
    def cannot_learn(self) -> Flags:
        return np.asarray(np.isinf(self.distance).any(axis=1))

    @cached_property
    def problems(self) -> list[str]:
        """A sentence for each assumption that fails, and one on who cannot learn."""
        society, problems = self.society, []
        if self.n_components > 1:
            problems.append(
                f"The network is not strongly connected: it has {self.n_components:,} parts, and "
                f"the largest has {self.largest_component:,} of the {society.n_agents:,} agents."
            )
        if self.heedless.any():
            nodes = [society.nodes[i] for i in self.heedless.nonzero()[0].tolist()]
            problems.append(
                f"Self-confidence is 0 for {plural('node', len(nodes))} {some_of(nodes)}. Such an "
                "agent ignores her own signals. To change that, give self_confidence."
            )
        if self.undetected:
            states = some_of([society.states[state] for state in self.undetected])
            problems.append(
                f"Nobody's signals distinguish {plural('state', len(self.undetected))} {states} "
                f"from the true state {society.states[society.true_state]!r}."
            )
        return [*problems, self._who_cannot_learn()] if problems else []

    def _who_cannot_learn(self) -> str:
        nodes = [self.society.nodes[i] for i in self.cannot_learn.nonzero()[0].tolist()]
        if not nodes:
            return "However, every agent has a path to an expert on each wrong state."
        if len(nodes) == self.society.n_agents:
            return "No agent can learn the truth: none has a path to an expert on each wrong state."
        return (
            f"{len(nodes):,} of the agents cannot learn the truth, because they have no path to "
            f"an expert on some wrong state: {some_of(nodes)}."
        )


def diagnose(society: Society) -> Diagnosis:
    return Diagnosis(society)

"""The Mesa agent: she observes, updates her belief and declares."""

import math
from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any

import mesa
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.arrays import Floats, Integers
from ..common.errors import InputError, number, whole_number
from ..common.probabilities import as_floats
from .kernel.minds import Minds
from .kernel.neighbours import ties
from .kernel.numerics import LOG_ZERO
from .kernel.stages import ABSORB, DECLARE, OBSERVE, UPDATE
from .likelihoods import Gaussian


class LearningAgent(mesa.Agent[Any]):
    """One member of the society. What she holds is her row of the model's arrays.

    Each round everyone observes, then everyone updates her belief, then everyone declares.
    Override any of the three, and pass the subclass as the model's `agent_class`:

        class Decisive(LearningAgent):
            def declare(self):
                likeliest = np.flatnonzero(self.belief == self.belief.max())
                self.action = self.random.choice(likeliest)

    Mesa's `step`, if you define it, runs at the end of each round.

    The stock methods run compiled: eq. 2 and the sample are in `stages.py`, and eq. 3 is in
    `rules/belief_samples.py`.
    """

    def __init__(self, model: Any) -> None:
        self.index: int = model.seat_agent()
        super().__init__(model)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)  # type: ignore[no-untyped-call]
        for name in vars(cls):
            if isinstance(vars(LearningAgent).get(name), property):
                raise InputError(
                    f"{cls.__name__} overrides {name}, which only reports on the run. "
                    "To change the run, override observe, update_belief or declare."
                )

    def observe(self) -> None:
        """Draw a private signal, and update the private belief on it (eq. 2)."""
        self.model.engine.play_stage(OBSERVE, self.index)

    def update_belief(self) -> None:
        """Form `belief` by the model's rule: eq. 3, unless another was chosen."""
        self.model.engine.draft = None
        self.model.engine.play_stage(UPDATE, self.index)

    def declare(self) -> None:
        """Set `action`, the state that her listeners will count, to a sample of her belief."""
        self.model.engine.play_stage(DECLARE, self.index)

    def receive(self, signal: float) -> None:
        """Update the private belief on a signal of your choosing, from `observe`."""
        argument = f"signal of node {self.node!r}"
        if self._minds.spread[self.index] == 0:
            whole_number(signal, argument, 0, int(self._minds.n_signals[self.index]) - 1)
        self._minds.signal[self.index] = number(signal, argument)
        self.model.engine.play_stage(ABSORB, self.index)

    def remove(self) -> None:
        raise InputError(
            f"Node {self.node!r} cannot leave in mid-run. Build a model on a network without her."
        )

    @property
    def node(self) -> Hashable:
        node: Hashable = self.model.nodes[self.index]
        return node

    @property
    def likelihood(self) -> Floats | Gaussian:
        """Her table[state][signal], or her Gaussian."""
        likelihood: Floats | Gaussian = self.model.society.likelihoods[self.index]
        return likelihood

    @property
    def self_confidence(self) -> float:
        return float(self._minds.self_confidence[self.index])

    @property
    def trust(self) -> Mapping[Hashable, float]:
        """{neighbour: a_ij}"""
        minds, nodes = self._minds, self.model.nodes
        trust = {nodes[minds.neighbour[tie]]: float(minds.trust[tie]) for tie in self._ties}
        return MappingProxyType(trust) if self._is_custom else trust

    @property
    def neighbour_counts(self) -> dict[Hashable, Integers]:
        """{neighbour: how often she has declared each state, plus 1}"""
        neighbours = self._minds.neighbour[self._ties.start : self._ties.stop]
        labels = [self.model.nodes[j] for j in neighbours.tolist()]
        return dict(zip(labels, self._guarded(self._minds.counts[neighbours]), strict=True))

    @property
    def signal(self) -> float | None:
        """Her latest signal: an index, or a float if Gaussian. None before the first."""
        signal = float(self._minds.signal[self.index])
        if np.isnan(signal):
            return None
        return signal if self._minds.spread[self.index] > 0 else int(signal)

    @property
    def private_belief(self) -> Floats:
        return self._guarded(_normalised(self._minds.log_private[self.index]))

    @property
    def belief(self) -> Floats:
        """Inside `update_belief`, her own is the one being formed and the others' the last."""
        engine = self.model.engine
        if engine.updating != self.index:
            belief: Floats = self._minds.belief[self.index].copy()
            return belief
        if engine.draft is None:
            # Kept, with what it first held, so that a change made in place takes effect.
            belief = _normalised(self._minds.score[self.index])
            engine.draft = belief, belief.tolist()
        draft: Floats = engine.draft[0]
        return draft

    @belief.setter
    def belief(self, weights: ArrayLike) -> None:
        argument = f"belief of node {self.node!r}"
        if self.model.engine.updating != self.index:
            raise InputError(f"{argument} can be set only inside her own update_belief.")
        values = as_floats(weights, argument)
        listed = values.tolist()
        if (
            values.shape != (self._minds.n_states,)
            or min(listed) < 0
            or not 0 < sum(listed) < 1e308
        ):
            raise InputError(
                f"{argument} needs a finite weight of 0 or more for each state, not {listed}."
            )
        self._minds.score[self.index] = [math.log(p) if p else LOG_ZERO for p in listed]
        self.model.engine.draft = None

    @property
    def action(self) -> int | None:
        """The state that she last declared. None before the first round."""
        action = int(self._minds.action[self.index])
        return None if action < 0 else action

    @action.setter
    def action(self, state: int | str) -> None:
        try:
            self._minds.action[self.index] = self.model.society.state_index(state)
        except InputError as error:
            raise InputError(f"action of node {self.node!r}: {error}") from None

    @property
    def _is_custom(self) -> bool:
        return type(self) is not LearningAgent

    def _guarded[A: NDArray[Any]](self, copy: A) -> A:
        """A subclass that wrote to a copy would change nothing, and never know."""
        copy.flags.writeable = not self._is_custom
        return copy

    @property
    def _minds(self) -> Minds:
        minds: Minds = self.model.engine.minds
        return minds

    @property
    def _ties(self) -> range:
        return ties(self._minds, self.index)


def _normalised(logs: Floats) -> Floats:
    odds: Floats = np.exp(logs - max(logs.tolist()))
    return odds / sum(odds.tolist())

"""The Mesa agent: she observes, updates her belief and declares."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import mesa
import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats
from ..common.errors import InputError, ReadOnlyError, number, whole_number
from ..common.probabilities import as_floats
from ..common.read_only import ReadOnlyDict, read_only
from .kernel.minds import Minds
from .kernel.neighbours import ties
from .kernel.numerics import LOG_ZERO
from .likelihoods import Gaussian
from .subclassing import OVERRIDABLE, in_turn, prepare_subclass


class LearningAgent(mesa.Agent[Any]):
    """One member of the society. What she holds is her row of the model's arrays.

    Each round everyone observes, then everyone updates her belief, then everyone declares.
    Override any of the three, and pass the subclass as the model's `agent_class`:

        class Decisive(LearningAgent):
            def declare(self):
                likeliest = np.flatnonzero(self.belief == self.belief.max())
                self.action = self.random.choice(likeliest)

    Mesa's `step`, if you define it, runs at the end of each round.

    The stock methods are stages of `play_round` in `model/engine/round.py`.
    `examples/plain_mesa.py` has the same agent in plain Python.
    """

    _is_stock_agent = True
    _turns: Any
    _index: int

    def __init__(self, model: Any) -> None:
        turns, index = model.seat_agent(self)
        object.__setattr__(self, "_turns", turns)
        object.__setattr__(self, "_index", index)
        super().__init__(model)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)  # type: ignore[no-untyped-call]
        prepare_subclass(cls)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FIXED:
            raise ReadOnlyError(f"An agent's {name} cannot be set. {_FIXED[name]}")
        object.__setattr__(self, name, value)

    @in_turn
    def observe(self) -> None:
        """Draw a private signal, and update the private belief on it (eq. 2)."""
        self._turns.play_stock(self._index)

    @in_turn
    def update_belief(self) -> None:
        """Form `belief` by the model's rule: eq. 3, unless another was chosen."""
        self._turns.play_stock(self._index)

    @in_turn
    def declare(self) -> None:
        """Set `action`, the state that her listeners will count, to a sample of her belief."""
        self._turns.play_stock(self._index)

    @in_turn
    def step(self) -> None:
        """Runs at the end of each round."""

    def receive(self, signal: float) -> None:
        """Update the private belief on a signal of your choosing, while the agents observe."""
        turns, i = self._turns, self._index
        signal = checked_signal(self._minds, i, signal, self.node)
        if turns.actor is not None and turns.method == "observe":
            turns.engine.add_signal(i, 0, signal)
        else:
            turns.take(self, "observe", lambda: turns.engine.add_signal(i, 0, signal))

    def remove(self) -> None:
        self.model.deregister_agent(self)

    @property
    def index(self) -> int:
        """Her position in `model.nodes`, and her row in the model's arrays."""
        return self._index

    @property
    def node(self) -> Hashable:
        node: Hashable = self.model.nodes[self._index]
        return node

    @property
    def cell(self) -> Any:
        """Her place in `model.space`."""
        return self.model.space[self._index]

    @property
    def likelihood(self) -> Floats | Gaussian:
        """Her table[state][signal], or her Gaussian."""
        likelihood: Floats | Gaussian = self.model.society.likelihoods[self._index]
        return likelihood if isinstance(likelihood, Gaussian) else read_only(likelihood)

    @property
    def self_confidence(self) -> float:
        return float(self._minds.self_confidence[self._index])

    @property
    def stubborn(self) -> int | None:
        """The state that she holds to, if she is stubborn."""
        state = int(self._minds.stubborn[self._index])
        return None if state < 0 else state

    @property
    def neighbours(self) -> tuple["LearningAgent", ...]:
        """The agents whom she listens to."""
        learners = self._turns.roster.learners
        if len(learners) < len(self._minds.action):
            raise InputError("neighbours cannot be read in __init__, before all agents exist.")
        return tuple(learners[j] for j in self._minds.neighbour[self._ties].tolist())

    @property
    def trust(self) -> Mapping[Hashable, float]:
        """{neighbour's node: a_ij}"""
        return self._by_neighbour(self._minds.trust[self._ties].tolist())

    @property
    def neighbour_counts(self) -> Mapping[Hashable, Any]:
        """{neighbour's node: 1 plus the declarations of each state that she heard and recalls}"""
        return self._by_neighbour(read_only(self._turns.engine.held_by(self._index)[1]))

    @property
    def neighbour_actions(self) -> Mapping[Hashable, int | None]:
        """{neighbour's node: her last declaration, or None if she was silent or it was lost}"""
        heard = self._turns.engine.held_by(self._index)[0].tolist()
        return self._by_neighbour([None if action < 0 else action for action in heard])

    @property
    def signal(self) -> float | None:
        """Her latest signal: an index, or a float if Gaussian. None if she has had none."""
        signal = float(self._minds.signal[self._index])
        if math.isnan(signal):
            return None
        return signal if self._minds.spread[self._index] > 0 else int(signal)

    @property
    def private_belief(self) -> Floats:
        return read_only(_normalised(self._minds.log_private[self._index]))

    @property
    def log_private_belief(self) -> Floats:
        return read_only(_log_normalised(self._minds.log_private[self._index]))

    @property
    def log_belief(self) -> Floats:
        """The log of `belief`, which stays accurate where that underflows."""
        if not self._is_updating:
            logs: Floats = self._minds.log_belief[self._index].copy()
            return read_only(logs)
        self._turns.keep_draft()
        return read_only(_log_normalised(self._minds.score[self._index]))

    @log_belief.setter
    def log_belief(self, logs: ArrayLike) -> None:
        listed = self._new_belief(logs, "log_belief")
        if not all(value < math.inf for value in listed) or max(listed) == -math.inf:
            raise InputError(
                f"log_belief of node {self.node!r} needs a number for each state, not {listed}."
            )
        self._set_score([max(value, LOG_ZERO) for value in listed])

    @property
    def belief(self) -> Floats:
        """Inside `update_belief`, her own is the one being formed and the others' the last."""
        turns = self._turns
        if turns.actor is not self or turns.method != "update_belief":
            belief: Floats = turns.belief_of(self._index)
            return belief
        if turns.draft is None:
            # Kept, with what it first held, so that a change made in place takes effect.
            belief = _normalised(self._minds.score[self._index])
            turns.draft = belief, belief.tolist()
        draft: Floats = turns.draft[0]
        return draft

    @belief.setter
    def belief(self, weights: ArrayLike) -> None:
        listed = self._new_belief(weights, "belief")
        if min(listed) < 0 or not 0 < sum(listed) < 1e308:
            raise InputError(
                f"belief of node {self.node!r} needs a finite weight of 0 or more for each state, "
                f"not {listed}."
            )
        self._set_score([math.log(p) if p else LOG_ZERO for p in listed])

    @property
    def action(self) -> int | None:
        """The state that she last declared. None before the first round, and if she was silent."""
        action = int(self._minds.action[self._index])
        return None if action < 0 else action

    @action.setter
    def action(self, state: Any) -> None:
        turns, i = self._turns, self._index
        if state is None:
            state = -1
        elif not (type(state) in _POSITIONS and 0 <= state < turns.engine.minds.n_states):
            state = self.model.society.state_index(state, f"action of node {self.node!r}: state")
        if turns.actor is self and turns.method == "declare":
            turns.set_action(i, state)
        else:
            turns.take(self, "declare", lambda: turns.set_action(i, state))

    @property
    def _minds(self) -> Minds:
        minds: Minds = self._turns.engine.minds
        return minds

    @property
    def _is_updating(self) -> bool:
        return self._turns.actor is self and self._turns.method == "update_belief"

    @property
    def _ties(self) -> slice:
        positions = ties(self._minds, self._index)
        return slice(positions.start, positions.stop)

    def _by_neighbour(self, values: Any) -> Mapping[Hashable, Any]:
        nodes = self.model.nodes
        labels = [nodes[j] for j in self._minds.neighbour[self._ties].tolist()]
        return ReadOnlyDict(zip(labels, values, strict=True))

    def _new_belief(self, given: ArrayLike, name: str) -> list[float]:
        argument = f"{name} of node {self.node!r}"
        if not self._is_updating:
            raise ReadOnlyError(
                f"{argument} can be set only inside her own update_belief. "
                "For the belief that she starts with, give the model priors."
            )
        values = as_floats(given, argument)
        if values.shape != (self._minds.n_states,):
            raise InputError(f"{argument} needs a number for each state, not {values.tolist()}.")
        listed: list[float] = values.tolist()
        return listed

    def _set_score(self, logs: list[float]) -> None:
        self._minds.score[self._index] = logs
        self._turns.draft = None


_POSITIONS = {int, np.int64}
_RENAME = " For an attribute of your own, choose another name."
_FIXED = {
    name: "It is read-only." + _RENAME
    for name, value in vars(LearningAgent).items()
    if isinstance(value, property) and value.fset is None
} | {
    **dict.fromkeys(OVERRIDABLE, "Override it in a subclass, and pass that as agent_class."),
    **dict.fromkeys(
        ("signal", "private_belief", "log_private_belief"), "Call receive(signal) in observe."
    ),
    **{
        name: f"Give the model the argument {argument}.{_RENAME}"
        for name, argument in [
            ("stubborn", "stubborn={node: state}"),
            ("self_confidence", "self_confidence={node: number}"),
            ("likelihood", "likelihoods={node: table}"),
            ("trust", "network"),
            ("neighbours", "network"),
        ]
    },
}


def checked_signal(minds: Minds, i: int, signal: object, node: Hashable) -> float:
    argument = f"signal of node {node!r}"
    if minds.spread[i] > 0:
        return number(signal, argument)
    return float(whole_number(signal, argument, 0, int(minds.n_signals[i]) - 1))


def _normalised(logs: Floats) -> Floats:
    odds: Floats = np.exp(logs - max(logs.tolist()))
    return odds / sum(odds.tolist())


def _log_normalised(logs: Floats) -> Floats:
    centred: Floats = logs - max(logs.tolist())
    return centred - math.log(sum(np.exp(centred).tolist()))

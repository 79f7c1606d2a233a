"""The model's Mesa agents, and which of them bring code of their own."""

from collections.abc import Collection, Iterator, Sequence
from types import MethodType
from typing import Any

import mesa
import numpy as np

from ...agents import LearningAgent
from ...agents.subclassing import OVERRIDABLE, overrides, prepare_subclass, unguarded
from ...common.arrays import Flags

type Turn = tuple[int, LearningAgent, MethodType]


class Roster:
    def __init__(self, n_agents: int) -> None:
        self.n_agents = n_agents
        # In the order of the nodes, however Mesa's own set is shuffled. Empty until first needed.
        self.learners: Sequence[LearningAgent] = []
        self.others: dict[mesa.Agent[Any], None] = {}
        self.kinds: set[type[LearningAgent]] = set()  # the subclasses among the learners
        self._methods: list[Any] = []
        self._overriding: dict[str, Flags] = {}
        self._forget_turns()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_methods": [], "_overriders": {}, "_spans": {}}

    def _forget_turns(self) -> None:
        self._overriders: dict[str, list[Turn]] = {}
        self._spans: dict[str, list[list[int]]] = {}

    def find_overrides(self) -> None:
        """Anew whenever a method has been assigned to one of the classes."""
        if not self.kinds or self._methods == self._present_methods():
            return
        for kind in self.kinds:
            prepare_subclass(kind)
        self._methods, self._overriding = self._present_methods(), {}
        kinds = [type(agent) for agent in self.learners]
        for name in OVERRIDABLE:
            if own := {kind for kind in self.kinds if overrides(kind, name)}:
                self._overriding[name] = np.array([kind in own for kind in kinds])
        self._forget_turns()

    def _present_methods(self) -> list[Any]:
        return [getattr(kind, name) for kind in self.kinds for name in OVERRIDABLE]

    @property
    def has_own_code(self) -> bool:
        return bool(self._overriding or (self.others and any(self.others_who_step())))

    def others_who_step(self) -> Iterator[mesa.Agent[Any]]:
        """One of them may remove another, so each is looked up when her turn comes."""
        for agent in list(self.others):
            if (
                agent in self.others
                and getattr(agent.step, "__func__", None) is not mesa.Agent.step
            ):
                yield agent

    def has_own(self, i: int, name: str) -> bool:
        return name in self._overriding and bool(self._overriding[name][i])

    def everyone(self, name: str) -> list[Turn]:
        return [_turn(agent, name) for agent in self.learners]

    def overriders(self, name: str) -> list[Turn]:
        if name not in self._overriders:
            positions = np.flatnonzero(self._overriding.get(name, [])).tolist()
            self._overriders[name] = [_turn(self.learners[i], name) for i in positions]
        return self._overriders[name]

    def stock_spans(self, name: str, left_out: Collection[int]) -> list[list[int]]:
        """The [start, stop] of each run of agents who have the stock method."""
        if not left_out and name in self._spans:
            return self._spans[name]
        is_stock = ~self._overriding.get(name, np.zeros(self.n_agents, bool))
        is_stock[list(left_out)] = False
        edges = np.diff(is_stock, prepend=False, append=False).nonzero()[0]
        spans: list[list[int]] = edges.reshape(-1, 2).tolist()
        if not left_out:
            self._spans[name] = spans
        return spans


def _turn(agent: LearningAgent, name: str) -> Turn:
    return agent.index, agent, MethodType(unguarded(getattr(type(agent), name)), agent)

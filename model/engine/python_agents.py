"""Rounds in which some agents' methods are the user's own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from mesa.agentset import AgentSet

from ...agents import LearningAgent
from ...agents.kernel.minds import CHANGING
from ...agents.kernel.stages import COUNT, DECLARE, OBSERVE, SETTLE, UPDATE
from ...common.errors import BATCH_RUN_HINT, InputError
from ...common.words import suggest
from ..society.society import Society
from .engine import Engine

METHODS = ("observe", "update_belief", "declare", "step")


def agent_classes(agent_class: object, society: Society) -> list[type[LearningAgent]]:
    """The class of each agent, from one for all or from {node: class}."""
    if not isinstance(agent_class, Mapping):
        return [_checked(agent_class)] * society.n_agents
    chosen = society.node_index.by_position(agent_class, "agent_class", "subclass")
    classes = [LearningAgent] * society.n_agents
    for i, kind in chosen.items():
        classes[i] = _checked(kind)
    return classes


def _checked(agent_class: object) -> type[LearningAgent]:
    if isinstance(agent_class, type) and issubclass(agent_class, LearningAgent):
        _check_spelling(agent_class)
        return agent_class
    raise InputError(
        "agent_class must be a subclass of LearningAgent, or a dict {node: subclass}, "
        f"not {agent_class!r:.60}.{BATCH_RUN_HINT}"
    )


def _check_spelling(kind: type[LearningAgent]) -> None:
    if all(getattr(kind, name) is getattr(LearningAgent, name) for name in METHODS):
        for name, value in vars(kind).items():
            if (
                callable(value)
                and name not in vars(LearningAgent)
                and (hint := suggest(name, METHODS))
            ):
                raise InputError(f"{kind.__name__}.{name} would never be called.{hint}")


class Overrides:
    """Calls overridden methods through Mesa's AgentSet, and leaves the rest to compiled code."""

    def __init__(self, engine: Engine, agents: Any) -> None:
        self.engine = engine
        self.custom: dict[str, AgentSet[LearningAgent]] = {}
        self.plain_spans: dict[str, list[list[int]]] = {}
        for method in METHODS:
            stock = getattr(LearningAgent, method)
            plain = [getattr(type(agent), method) is stock for agent in agents]
            custom = [agent for agent in agents if not plain[agent.index]]
            self.custom[method] = AgentSet(custom, random=agents.random)
            edges = np.diff(plain, prepend=False, append=False).nonzero()[0]
            self.plain_spans[method] = edges.reshape(-1, 2).tolist()

    def __bool__(self) -> bool:
        return any(self.custom.values())

    def advance(self, rounds: int) -> None:
        engine = self.engine
        arrays = [engine.clock, *(getattr(engine.minds, name) for name in CHANGING)]
        for _ in range(rounds):
            before = [array.copy() for array in arrays]
            try:
                self._play_round()
            except BaseException:
                # Ctrl-C or an error in the user's method leaves the last whole round.
                engine.updating = -1
                for array, saved in zip(arrays, before, strict=True):
                    array[:] = saved
                raise

    def _play_round(self) -> None:
        engine = self.engine
        # An agent whose observe looks at nothing has no evidence this round.
        engine.minds.log_likelihood[:] = 0
        self._play_stage("observe", OBSERVE)
        self._play_stage("update_belief", UPDATE)
        engine.updating = -1
        engine.play(SETTLE, 0, engine.n_agents)
        self._play_stage("declare", DECLARE)
        np.copyto(engine.minds.action, engine.minds.stubborn, where=engine.minds.stubborn >= 0)
        if engine.minds.action.min() < 0:
            silent = next(agent for agent in self.custom["declare"] if agent.action is None)
            raise InputError(f"declare of node {silent.node!r} must set self.action.")
        engine.play(COUNT, 0, engine.n_agents)
        self.custom["step"].do("step")

    def _play_stage(self, method: str, stage: int) -> None:
        engine = self.engine
        for start, stop in self.plain_spans[method]:
            engine.play(stage, start, stop)

        def call(agent: LearningAgent) -> None:
            if stage == UPDATE:
                engine.updating, engine.draft = agent.index, None
            if getattr(agent, method)() is not None:
                raise InputError(
                    f"{type(agent).__name__}.{method} returned a value, which would be lost. "
                    "Call self.receive(signal), or set self.belief or self.action."
                )
            if stage == UPDATE and engine.draft and engine.draft[0].tolist() != engine.draft[1]:
                agent.belief = engine.draft[0]

        self.custom[method].do(call)

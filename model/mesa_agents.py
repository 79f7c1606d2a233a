"""The model as a home for Mesa agents: ours, made when first asked for, and any that users add."""

from collections.abc import Callable, Sequence
from typing import Any

from ..agents import LearningAgent
from ..common.errors import InputError
from .engine.engine import Engine
from .engine.roster import Roster
from .engine.round import ORDER
from .engine.turns import Turns
from .mesa_internals import MesaModel, registered_agents
from .timeline import Timeline


class ModelOfAgents(MesaModel[LearningAgent]):
    def __init__(self, timeline: Timeline, engine: Engine, seed: int) -> None:
        super().__init__(rng=seed)
        self._timeline, self._roster = timeline, Roster(engine.n_agents)
        self._turns = Turns(engine, self._roster, self._check_mesa, timeline.apply_events_due)
        self._has_agents = False

    # A run that reads only arrays does not pay for the agents.
    @property  # type: ignore[misc]
    def agents(self) -> Any:
        self._create_agents()
        return super().agents

    @property
    def agents_by_type(self) -> Any:
        self._create_agents()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        return list(self.agents_by_type)

    @property
    def learners(self) -> Sequence[LearningAgent]:
        """The agent of each of `nodes`, however `agents` has been shuffled or added to."""
        self._create_agents()
        return self._roster.learners

    def seat_agent(self, agent: LearningAgent) -> tuple[Turns, int]:
        """For a `LearningAgent` who is being created: her turns, and her position."""
        self._create_agents()
        learners = self._roster.learners
        if not isinstance(learners, list) or len(learners) == self._roster.n_agents:
            raise InputError("The model creates its own agents. Pass your class as agent_class.")
        learners.append(agent)
        return self._turns, len(learners) - 1

    def register_agent(self, agent: Any) -> None:
        if not isinstance(agent, LearningAgent):
            self._create_agents()  # so that ours have the first ids, whenever they are made
            self._roster.others[agent] = None
        super().register_agent(agent)

    def deregister_agent(self, agent: Any) -> None:
        if isinstance(agent, LearningAgent):
            raise InputError(
                f"Node {agent.node!r} cannot leave during a run. "
                "Build a model on a network without her."
            )
        super().deregister_agent(agent)
        del self._roster.others[agent]

    def _create_agents(self, classes: Sequence[type[LearningAgent]] = ()) -> None:
        if not self._has_agents:
            self._has_agents = True
            for kind in classes or [LearningAgent] * self._roster.n_agents:
                kind(self)
            self._roster.learners = tuple(self._roster.learners)
            self._roster.kinds = set(classes) - {LearningAgent}
            self._roster.find_overrides()

    def _check_mesa(self) -> None:
        """Before rounds are played: nothing that Mesa was told would be ignored."""
        self._check_no_event_is_skipped()
        self._roster.find_overrides()
        self._timeline.apply_events_due()  # in case Ctrl-C came between a round and its events
        if len(registered_agents(self)) != len(self._roster.learners) + len(self._roster.others):
            raise InputError(
                "Agents were taken out of model.agents, but every node plays every round. "
                "Add them back, and use select without inplace."
            )

    def _is_observing(self) -> int:
        return self._turns.engine.round + 1 if self._turns.stage == ORDER[0] else 0

    def _undo_on_error(self) -> Callable[[], None] | None:
        # A round that was opened before this step is not the step's to undo.
        return self._turns.undo if self._turns.stage is None else None

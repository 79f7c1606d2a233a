"""The model as Mesa and its readers see it: agents, graph and arrays. It plays no rounds."""

import copy
import dataclasses
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn, Self

import mesa
import networkx as nx
import numpy as np
from scipy.special import log_softmax

from ..agents import LearningAgent, Rule
from ..agents.rules import can_leap
from ..common.arrays import Floats, Integers
from ..common.errors import InputError, ReadOnlyError, number, whole_number
from ..common.limits import MAX_ROUND
from ..common.read_only import read_only
from .engine.engine import Engine
from .engine.roster import Roster
from .engine.turns import Turns
from .fixed import RESEEDING, FixedAttributes
from .mesa_internals import MesaModel, registered_agents
from .society.diagnosis import AssumptionWarning, diagnose
from .society.graphs import mesa_space, trust_graph
from .society.society import Society


class SocietyModel(MesaModel[LearningAgent]):
    datacollector: mesa.DataCollector
    _fixed: FixedAttributes | None = None
    # While a checkpoint is opened, the file and not the caller gives the arguments.
    _is_loading = False

    def __init__(self, society: Society, engine: Engine, seed: int) -> None:
        self._earlier_attributes = set(vars(self)) - {"_is_loading"}
        super().__init__(rng=seed)
        self.seed, self._society, self._engine = seed, society, engine
        self._problems = _warn_of_problems(society, [])
        self._roster = Roster(society.n_agents)
        self._turns = Turns(engine, self._roster, self._check_mesa)
        self._has_agents = False
        self._graph: nx.DiGraph[Any] | None = None
        self._space: Any = None

    def _finish_building(self, arguments: Mapping[str, Any]) -> None:
        self._stock_attributes = {
            *vars(self),
            "_stock_attributes",
            "_fixed",
        } - self._earlier_attributes
        self._fixed = FixedAttributes({**arguments, "seed": self.seed}, type(self))

    @classmethod
    def from_saved_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """A subclass may pass on defaults of its own beside them, which then go unused."""
        model = cls.__new__(cls)
        model._is_loading = True
        cls.__init__(model, **arguments)
        del model._is_loading
        return model

    def own_attributes(self) -> dict[str, Any]:
        """What users have added to the model, which goes into checkpoints."""
        return {name: it for name, it in vars(self).items() if name not in self._stock_attributes}

    def __setattr__(self, name: str, value: Any) -> None:
        if self._fixed and not self._is_loading:
            self._fixed.check(name, value)
        object.__setattr__(self, name, value)

    def __copy__(self) -> Self:
        """A shallow copy would share the run's arrays with this model."""
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_graph": None, "_space": None}

    def reset_rng(self, rng: Any = None) -> NoReturn:
        raise ReadOnlyError(RESEEDING)

    def reset_randomizer(self, seed: int | None = None) -> NoReturn:
        raise ReadOnlyError(RESEEDING)

    @property
    def society(self) -> Society:
        return self._society

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def round(self) -> int:
        """The round that is being played, or between rounds the last one."""
        return self._engine.round + (self._turns.stage is not None)

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self._society.nodes

    @property
    def states(self) -> tuple[str, ...]:
        return self._society.states

    @property
    def rule(self) -> Rule:
        return self._engine.rule

    @property
    def delta(self) -> float:
        return self._engine.minds.delta

    @property
    def true_state(self) -> int:
        """The position of the true state. Set it to change the world in mid-run."""
        return self._society.true_state

    @true_state.setter
    def true_state(self, state: int | str) -> None:
        truth = self._society.state_index(state, "true_state")
        if truth != self.true_state:
            society = dataclasses.replace(self._society, true_state=truth)
            self._problems = _warn_of_problems(society, self._problems)
            self._society = society
            self._engine.set_truth(society)

    @property
    def rounds_per_step(self) -> int:
        return self._rounds_per_step

    @rounds_per_step.setter
    def rounds_per_step(self, rounds: int) -> None:
        self._rounds_per_step = whole_number(rounds, "rounds_per_step", 1, MAX_ROUND)

    @property
    def leap_factor(self) -> float | None:
        return self._leap_factor

    @leap_factor.setter
    def leap_factor(self, factor: float | None) -> None:
        if factor is not None:
            if number(factor, "leap_factor") < 1:
                raise InputError(f"leap_factor must be 1 or more, not {factor}.")
            self._check_can_leap()
        self._leap_factor = factor

    @property
    def graph(self) -> "nx.DiGraph[Any]":
        """Read-only. The edge i -> j has the `weight` a_ij, and her self-loop a_ii."""
        if self._graph is None:
            self._graph = trust_graph(self._society)
        return self._graph

    @property
    def space(self) -> Any:
        """The agents in a Mesa `Network`, for Mesa's `SpaceRenderer`."""
        if self._space is None:
            self._space = mesa_space(self._society, self.learners, self.random)
        return self._space

    @property
    def self_confidence(self) -> Floats:
        return read_only(self._society.self_confidence)

    @property
    def stubborn(self) -> Integers:
        """The state that each agent holds to, or -1."""
        return read_only(self._society.stubborn)

    @property
    def leaped(self) -> bool:
        """Whether any part of this run was approximated."""
        return self._engine.leaped

    @property
    def has_custom_agents(self) -> bool:
        return self._roster.has_own_code

    @property
    def can_leap(self) -> bool:
        return not self.has_custom_agents and can_leap(self.rule)

    @property
    def beliefs(self) -> Floats:
        return self._engine.minds.belief.copy()

    @property
    def log_beliefs(self) -> Floats:
        return self._engine.minds.log_belief.copy()

    @property
    def private_beliefs(self) -> Floats:
        return np.exp(self.log_private_beliefs)

    @property
    def log_private_beliefs(self) -> Floats:
        logs: Floats = log_softmax(self._engine.minds.log_private, axis=1)
        return logs

    @property
    def counts(self) -> Integers:
        """How often each agent has declared each state, plus 1."""
        return self._engine.minds.counts.copy()

    @property
    def signals(self) -> Floats:
        """Each agent's latest, or -1 if she has had none."""
        return np.nan_to_num(self._engine.minds.signal, nan=-1)

    @property
    def actions(self) -> Integers:
        """The last round's, or -1 before the first."""
        return self._engine.minds.action.astype(np.int64)

    # The agents are made when first asked for: a run that reads only arrays does not pay for them.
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
                f"Node {agent.node!r} cannot leave in mid-run. "
                "Build a model on a network without her."
            )
        super().deregister_agent(agent)
        del self._roster.others[agent]

    def _create_agents(self, classes: Sequence[type[LearningAgent]] = ()) -> None:
        if not self._has_agents:
            self._has_agents = True
            for kind in classes or [LearningAgent] * self._society.n_agents:
                kind(self)
            self._roster.learners = tuple(self._roster.learners)
            if classes:
                self._roster.find_overrides()

    def _check_can_leap(self) -> None:
        if not self.can_leap:
            what = "Custom agents" if self.has_custom_agents else f"The rule {self.rule.name!r}"
            raise InputError(
                f"{what} cannot leap: only the stock 'belief-samples' rule rests on running "
                "totals. Play the rounds exactly, with advance."
            )

    def _check_mesa(self) -> None:
        """Before rounds are played: nothing that Mesa was told would be ignored."""
        self._check_no_event_is_skipped()
        if len(registered_agents(self)) != len(self._roster.learners) + len(self._roster.others):
            raise InputError(
                "Agents were taken out of model.agents, but every node plays every round. "
                "Add them back, and use select without inplace."
            )

    def _undo_on_error(self) -> Callable[[], None] | None:
        # A round that was opened before this step is not the step's to undo.
        return self._turns.undo if self._turns.stage is None else None


def _warn_of_problems(society: Society, known: list[str]) -> list[str]:
    problems = diagnose(society).problems
    if problems and problems != known:
        package = str(Path(__file__).parent)
        warnings.warn(" ".join(problems), AssumptionWarning, skip_file_prefixes=(package,))
    return problems

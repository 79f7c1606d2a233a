"""The model as Mesa and its readers see it: agents, graph and arrays. It plays no rounds."""

import copy
import dataclasses
import functools
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn, Self

import mesa
import networkx as nx
import numpy as np
from scipy.special import log_softmax

from ..agents import LearningAgent, Rule
from ..common.arrays import Floats, Integers
from ..common.errors import InputError, ReadOnlyError, number, whole_number
from ..common.limits import MAX_COUNT, MAX_ROUND
from ..common.read_only import ReadOnlyDict, read_only
from .engine.engine import Engine
from .engine.roster import Roster
from .engine.round import ORDER
from .engine.turns import Turns
from .events import Event, changed, checked_changes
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

    def __init__(self, society: Society, engine: Engine, seed: int, events: list[Event]) -> None:
        self._earlier_attributes = set(vars(self)) - {"_is_loading"}
        super().__init__(rng=seed)
        self.seed, self._society, self._engine = seed, society, engine
        self._problems = _warn_of_problems(society, [])
        self._roster = Roster(society.n_agents)
        self._turns = Turns(engine, self._roster, self._check_mesa, self._apply_events)
        self._events, self._n_applied = events, 0
        self._start: Society | None = society
        self._as_built = society
        self._has_agents = False
        self._graph: nx.DiGraph[Any] | None = None
        self._space: Any = None

    def _finish_building(self, arguments: Mapping[str, Any]) -> None:
        self._apply_events()
        self._stock_attributes = {
            *vars(self),
            "_stock_attributes",
            "_fixed",
        } - self._earlier_attributes
        given = {**arguments, "seed": self.seed, "n_agents": self._society.n_agents}
        self._fixed = FixedAttributes(given, type(self))
        if not self._is_loading:
            self._fixed.check_set_early(self, arguments)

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

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)  # type: ignore[no-untyped-call]
        for name, value in vars(cls).items():
            if isinstance(vars(SocietyModel).get(name), property) and not hasattr(value, "__get__"):
                raise InputError(
                    f"{cls.__name__}.{name} would hide the model's own {name}, and not change the "
                    "run. Pass it as an argument, or choose another name."
                )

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
    def parameters(self) -> Mapping[str, float]:
        """The values of the rule's parameters."""
        values, habits = self._engine.parameters, self._engine.prepared.habits
        return ReadOnlyDict({name: values[name] for name in values if name in habits.fields})

    @property
    def delta(self) -> float:
        return self._engine.minds.delta

    @property
    def true_state(self) -> int:
        """The position of the true state. Set it to change the world in mid-run."""
        return self._society.true_state

    @true_state.setter
    def true_state(self, state: int | str) -> None:
        self.change(true_state=state)

    def change(self, **changes: Any) -> None:
        """Change `true_state`, `network`, `self_confidence` or `stubborn`, from the next round on.

        The network must have the same nodes. Private beliefs and counts carry over.
        """
        checked = checked_changes(changes, self._society, self.seed, self._engine.round)
        if checked.keys() != {"true_state"}:
            self._turns.check_between_rounds("change the society")
        self._apply(checked)
        if self._start and not self._n_applied:
            self._start = self._society

    def _apply(self, changes: Mapping[str, Any]) -> None:
        society = changed(self._society, changes)
        self._problems = _warn_of_problems(society, self._problems)
        if changes.keys() != {"true_state"}:
            self._turns.keep_last_round()
            self._engine.set_ties(society)
            self._graph = self._space = None
        self._engine.set_truth(society)
        self._society = society

    def _apply_events(self) -> None:
        events = self._events
        while self._n_applied < len(events) and events[self._n_applied].round <= self._engine.round:
            self._apply(events[self._n_applied].changes)
            self._n_applied += 1

    def _stops_on_the_way(self, last: int) -> Iterator[int]:
        """The rounds of the events up to `last`, and then that. Each is applied as it is passed."""
        while self._engine.round < last:
            is_due = self._n_applied < len(self._events)
            yield min(last, self._events[self._n_applied].round) if is_due else last
            self._apply_events()

    @property
    def events_to_come(self) -> Sequence[Event]:
        return self._events[self._n_applied :]

    def final_society(self) -> Society:
        """As it will be after the last event."""
        return functools.reduce(
            changed, (event.changes for event in self.events_to_come), self._society
        )

    @property
    def history(self) -> tuple[Society, Sequence[Event]] | None:
        """The society before its first event, and all the events, unless a checkpoint lost them."""
        return None if self._start is None else (self._start, tuple(self._events))

    def resume_from(self, log_priors: Floats, has_had_events: bool) -> None:
        """For a checkpoint: put back the priors, and undo what a subclass's __init__ changed."""
        society = dataclasses.replace(self._as_built, log_priors=log_priors)
        if self._society is not self._as_built:
            self._engine.set_ties(society)
            self._engine.set_truth(society)
        self._society, self._start = society, None if has_had_events else society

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
        return not self.why_no_leap()

    def why_no_leap(self) -> str:
        if self.has_custom_agents:
            return "Custom agents cannot leap"
        if "forgetting" in self._society.options:
            return "Agents who forget cannot leap"
        if not self._engine.prepared.habits.rests_on_totals:
            return f"The rule {self.rule.name!r} cannot leap"
        return ""

    @property
    def last_round(self) -> int:
        """The last that can be played, before counts would overflow."""
        samples = self._society.options.get("samples")
        return MAX_ROUND if samples is None else min(MAX_ROUND, MAX_COUNT // int(samples.max()))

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
        """The last round's, or -1 before the first and for those who were silent."""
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
            self._roster.kinds = set(classes) - {LearningAgent}
            self._roster.find_overrides()

    def _check_can_leap(self) -> None:
        if reason := self.why_no_leap():
            raise InputError(
                f"{reason}: a leap needs beliefs that rest on running totals alone, as under "
                "'belief-samples' and 'min-samples'. Play the rounds exactly, with advance."
            )

    def _check_mesa(self) -> None:
        """Before rounds are played: nothing that Mesa was told would be ignored."""
        self._check_no_event_is_skipped()
        self._roster.find_overrides()
        self._apply_events()  # in case Ctrl-C came between a round and its events
        if len(registered_agents(self)) != len(self._roster.learners) + len(self._roster.others):
            raise InputError(
                "Agents were taken out of model.agents, but every node plays every round. "
                "Add them back, and use select without inplace."
            )

    def _is_observing(self) -> int:
        return self.round if self._turns.stage == ORDER[0] else 0

    def _undo_on_error(self) -> Callable[[], None] | None:
        # A round that was opened before this step is not the step's to undo.
        return self._turns.undo if self._turns.stage is None else None


def _warn_of_problems(society: Society, known: list[str]) -> list[str]:
    problems = diagnose(society).problems
    if problems and problems != known:
        package = str(Path(__file__).parent)
        warnings.warn(" ".join(problems), AssumptionWarning, skip_file_prefixes=(package,))
    return problems

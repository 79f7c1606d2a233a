"""The model as its readers see it: the society, the graph and the arrays. It plays no rounds."""

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NoReturn, Self

import mesa
import networkx as nx
import numpy as np
from scipy.special import log_softmax

from ..agents import Rule
from ..common.arrays import Floats, Integers
from ..common.errors import InputError, ReadOnlyError, number, whole_number
from ..common.limits import MAX_COUNT, MAX_ROUND
from ..common.read_only import ReadOnlyDict, read_only
from .engine.engine import Engine
from .events import Event, checked_changes
from .fixed import RESEEDING, FixedAttributes
from .mesa_agents import ModelOfAgents
from .society.graphs import mesa_space, trust_graph
from .society.society import Society
from .timeline import Timeline


class SocietyModel(ModelOfAgents):
    datacollector: mesa.DataCollector
    _fixed: FixedAttributes | None = None
    # While a checkpoint is opened, the file and not the caller gives the arguments.
    _is_loading = False

    def __init__(self, society: Society, engine: Engine, seed: int, events: list[Event]) -> None:
        self._earlier_attributes = set(vars(self)) - {"_is_loading"}
        super().__init__(Timeline(society, engine, events), engine, seed)
        self.seed, self._engine = seed, engine

    def _finish_building(self, arguments: Mapping[str, Any]) -> None:
        self._timeline.apply_events_due()
        self._stock_attributes = {
            *vars(self),
            "_stock_attributes",
            "_fixed",
        } - self._earlier_attributes
        given = {**arguments, "seed": self.seed, "n_agents": self._timeline.now.n_agents}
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
            if isinstance(getattr(SocietyModel, name, None), property) and not hasattr(
                value, "__get__"
            ):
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

    def reset_rng(self, rng: Any = None) -> NoReturn:
        raise ReadOnlyError(RESEEDING)

    def reset_randomizer(self, seed: int | None = None) -> NoReturn:
        raise ReadOnlyError(RESEEDING)

    @property
    def society(self) -> Society:
        return self._timeline.now

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def round(self) -> int:
        """The round that is being played, or between rounds the last one."""
        return self._engine.round + (self._turns.stage is not None)

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self._timeline.now.nodes

    @property
    def states(self) -> tuple[str, ...]:
        return self._timeline.now.states

    @property
    def rule(self) -> Rule:
        return self._engine.rule

    @property
    def rule_parameters(self) -> Mapping[str, float]:
        """The values of the rule's parameters."""
        values, habits = self._engine.parameters, self._engine.prepared.habits
        return ReadOnlyDict({name: values[name] for name in values if name in habits.fields})

    @property
    def delta(self) -> float:
        return self._engine.minds.delta

    @property
    def true_state(self) -> int:
        """The position of the true state. Set it to change the world in mid-run."""
        return self._timeline.now.true_state

    @true_state.setter
    def true_state(self, state: int | str) -> None:
        SocietyModel.change(self, true_state=state)  # a subclass may have a `change` of its own

    def change(self, **changes: Any) -> None:
        """Change `true_state`, `network`, `self_confidence` or `stubborn`, from the next round on.

        The network must have the same nodes. Private beliefs and counts carry over.
        """
        checked = checked_changes(changes, self.society, self.seed, self._engine.round)
        if checked.keys() != {"true_state"}:
            self._turns.check_between_rounds("change the society")
            self._turns.keep_last_round()
        self._timeline.change(checked)

    @property
    def events_to_come(self) -> Sequence[Event]:
        return self._timeline.to_come

    def final_society(self) -> Society:
        """As it will be after the last event."""
        return self._timeline.final()

    @property
    def start_and_events(self) -> tuple[Society, Sequence[Event]] | None:
        """The society before its first event, and all the events, unless a checkpoint lost them."""
        start = self._timeline.start
        return None if start is None else (start, self._timeline.events)

    def resume_from(self, log_priors: Floats, has_had_events: bool) -> None:
        self._timeline.resume_from(log_priors, has_had_events)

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
        return self._from_ties("graph", lambda: trust_graph(self.society))

    @property
    def space(self) -> Any:
        """The agents in a Mesa `Network`, for Mesa's `SpaceRenderer`."""
        return self._from_ties(
            "space", lambda: mesa_space(self.society, self.learners, self.random)
        )

    def _from_ties[Built](self, name: str, build: Callable[[], Built]) -> Built:
        if name not in self._timeline.from_ties:
            self._timeline.from_ties[name] = build()
        built: Built = self._timeline.from_ties[name]
        return built

    @property
    def self_confidence(self) -> Floats:
        return read_only(self._timeline.now.self_confidence)

    @property
    def stubborn(self) -> Integers:
        """The state that each agent holds to, or -1."""
        return read_only(self._timeline.now.stubborn)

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
        if "forgetting" in self._timeline.now.options:
            return "Agents who forget cannot leap"
        if not self._engine.prepared.habits.rests_on_totals:
            return f"The rule {self.rule.name!r} cannot leap"
        return ""

    @property
    def last_playable_round(self) -> int:
        """The last that can be played, before counts would overflow."""
        samples = self._timeline.now.options.get("samples")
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

    def _check_can_leap(self) -> None:
        if reason := self.why_no_leap():
            raise InputError(
                f"{reason}: a leap needs beliefs that depend only on private beliefs and counts, "
                "as under 'belief-samples' and 'min-samples'. Play the rounds without leaping."
            )

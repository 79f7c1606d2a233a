"""The Mesa model."""

import dataclasses
import os
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import mesa
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax

from ..agents import LearningAgent, Rule
from ..agents.rules import find_rule
from ..common.arrays import Floats, Integers
from ..common.errors import InputError, number, whole_number
from ..common.limits import MAX_ROUND, MAX_THREADS
from . import freeing as garbage
from .society.building import build_society
from .checkpoint import npz_file as checkpoint
from .engine.engine import Engine
from .engine.leap import leap
from .engine.python_agents import Overrides, agent_classes
from .log_time import next_leap
from .reporters import Collector, Summary
from .society.diagnosis import AssumptionWarning, diagnose
from .society.seeds import choose_seed


def _fixed(name: str) -> Any:
    """An array of the society's. Assigning to it would otherwise be accepted, and do nothing."""

    def refuse(model: object, value: object) -> None:
        raise AttributeError(f"{name} is fixed once the model is built. Build another.")

    return property(lambda model: getattr(model.society, name).copy(), refuse)


class SocialLearningModel(mesa.Model[LearningAgent, Any]):
    """Agents on a network, who learn the true state from private signals and from one another.

    The default rule is that of "Belief Samples Are All You Need For Social Learning"
    (arXiv 2403.17174). An edge i -> j means that i listens to j.

    >>> model = SocialLearningModel("karate", rng=1)
    >>> model.advance(10_000)
    >>> model.beliefs.shape
    (34, 3)

    Args:
        network: A built-in name, a file, a networkx graph or a SciPy sparse matrix.
        n_agents: The size of a generated network.
        n_states: 3, unless `likelihoods` or `states` says otherwise.
        likelihoods: {node: table[state][signal] or Gaussian}, or an (agents, states, signals)
            array. A node left out sees nothing informative. With None, the model places experts.
        self_confidence: a_ii, as a number or {node: number}. By default 0.1, or the weight of
            each node's self-loop where all have one.
        true_state: A state's position or name.
        rule: A name from `RULES`, or a `Rule`.
        rounds_per_step: Rounds in one Mesa step.
        rng: The seed, which fixes the network, the experts and the run.
        states: Names, as a list or as "rain,sun".
        n_experts: How many experts to place. By default a fifth of the agents, and no fewer than
            one for each wrong state.
        accuracy: The chance that a placed expert's signal is right.
        priors: {node: probabilities}. Uniform by default.
        stubborn: {node: state} for agents who hold and declare that state, whatever they learn.
        delta: The step size of the `adaptive` rule.
        leap_factor: If given, each step leaps to this many times the round.
        agent_class: A subclass of `LearningAgent`, or {node: subclass}.
        collect_agents: Whether each step also collects a row for every agent.
        threads: How many threads play a round. By default as many as pay. The run is the same.
    """

    def __init__(
        self,
        network: Any = "karate",
        n_agents: int = 30,
        n_states: int | None = None,
        likelihoods: Any = None,
        self_confidence: float | Mapping[Any, float] | None = None,
        true_state: int | str = 0,
        rule: str | Rule = "belief-samples",
        rounds_per_step: int = 1,
        rng: Any = None,
        *,
        states: str | Sequence[str] | None = None,
        n_experts: int | None = None,
        accuracy: float = 0.7,
        priors: Mapping[Any, ArrayLike] | None = None,
        stubborn: Mapping[Any, int | str] | None = None,
        delta: float = 0.1,
        leap_factor: float | None = None,
        agent_class: type[LearningAgent] | Mapping[Any, type[LearningAgent]] | None = None,
        collect_agents: bool = False,
        threads: int | None = None,
    ) -> None:
        garbage.collect_if_due()
        self.seed = choose_seed(rng)
        super().__init__(rng=self.seed)
        rule = find_rule(rule)
        self.rounds_per_step = whole_number(rounds_per_step, "rounds_per_step", 1, MAX_ROUND)
        if not 0 < number(delta, "delta") <= 1:
            raise InputError(f"delta must be above 0 and at most 1, not {delta}.")
        if leap_factor is not None and number(leap_factor, "leap_factor") < 1:
            raise InputError(f"leap_factor must be 1 or more, not {leap_factor}.")
        self.leap_factor = leap_factor
        if threads is not None:
            threads = whole_number(threads, "threads", 1, MAX_THREADS)
        self.society = build_society(
            network=network,
            n_agents=n_agents,
            n_states=n_states,
            states=states,
            true_state=true_state,
            likelihoods=likelihoods,
            n_experts=n_experts,
            accuracy=accuracy,
            self_confidence=self_confidence,
            priors=priors,
            stubborn=stubborn,
            seed=self.seed,
        )
        if problems := diagnose(self.society).problems:
            warnings.warn(" ".join(problems), AssumptionWarning, stacklevel=2)
        self.engine = Engine(self.society, rule, float(delta), self.seed, threads)
        garbage.note_allocation(sum(getattr(field, "nbytes", 0) for field in self.engine.minds))
        self.datacollector = Collector(collect_agents)
        self._bits_per_round = rule.bits(self.society.n_states)
        self._has_agents = False
        self._overrides: Overrides | None = None
        if agent_class is not None:
            self._create_agents(agent_classes(agent_class, self.society))
            self._overrides = Overrides(self.engine, self.agents) or None
        if leap_factor is not None:
            self._check_can_leap()
        # Whatever a subclass adds to these goes into checkpoints.
        self.stock_attributes = {*vars(self), "stock_attributes"}

    def step(self) -> None:
        """Play `rounds_per_step` rounds, or leap by `leap_factor`, and collect one row."""
        if self.leap_factor is None:
            self.advance(self.rounds_per_step)
        else:
            self.leap(next_leap(self.round, self.rounds_per_step, self.leap_factor))
            self.running = self.round < MAX_ROUND
        self.datacollector.collect(self)

    def advance(self, rounds: int) -> None:
        """Play that many more rounds, exactly."""
        rounds = whole_number(rounds, "rounds", 0, MAX_ROUND - self.engine.round)
        (self._overrides or self.engine).advance(rounds)

    def leap(self, to_round: int) -> None:
        """Go up to that round approximately, at a cost that grows only with its logarithm."""
        self._check_can_leap()
        to_round = whole_number(to_round, "to_round", self.round, MAX_ROUND)
        leap(self.engine, self.society, self.seed, to_round)

    def summary(self) -> dict[str, Any]:
        """The DataCollector's columns, as they stand."""
        return self._summarise()._asdict()

    def record(self, rounds: Iterable[int], leap: bool = False) -> dict[str, NDArray[Any]]:
        """Go to each of `rounds` in turn, and return the columns of `summary` at each."""
        rows = []
        for target in rounds:
            if leap:
                self.leap(target)
            else:
                now = self.engine.round
                self.advance(whole_number(target, "rounds", now, MAX_ROUND) - now)
            rows.append(self._summarise())
        columns = zip(*rows, strict=True) if rows else [()] * len(Summary._fields)
        return dict(zip(Summary._fields, map(np.array, columns), strict=True))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint, from which `load` continues the run bit for bit."""
        checkpoint.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], **arguments: Any) -> Self:
        """Open a checkpoint. It holds no code, so pass again your own `rule` or `agent_class`."""
        return checkpoint.load(cls, path, arguments)

    @classmethod
    def from_scenario(cls, path: str | os.PathLike[str], **overrides: Any) -> Self:
        """The society that a scenario file describes, with any arguments replaced."""
        from .scenario import load_scenario

        return cls(**load_scenario(path) | overrides)

    @property
    def round(self) -> int:
        return self.engine.round

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self.society.nodes

    @property
    def states(self) -> tuple[str, ...]:
        return self.society.states

    @property
    def rule(self) -> Rule:
        return self.engine.rule

    @property
    def delta(self) -> float:
        return self.engine.minds.delta

    @property
    def true_state(self) -> int:
        """The position of the true state. Set it to change the world in mid-run."""
        return self.society.true_state

    @true_state.setter
    def true_state(self, state: int | str) -> None:
        truth = self.society.state_index(state, "true_state")
        self.society = dataclasses.replace(self.society, true_state=truth)
        self.engine.set_truth(self.society)

    self_confidence = _fixed("self_confidence")
    stubborn = _fixed("stubborn")

    @property
    def leaped(self) -> bool:
        """Whether any part of this run was approximated."""
        return self.engine.leaped

    @property
    def has_custom_agents(self) -> bool:
        return self._overrides is not None

    @property
    def can_leap(self) -> bool:
        return not self.has_custom_agents and self.rule.can_leap

    @property
    def beliefs(self) -> Floats:
        return self.engine.minds.belief.copy()

    @property
    def log_beliefs(self) -> Floats:
        return self.engine.minds.log_belief.copy()

    @property
    def private_beliefs(self) -> Floats:
        return np.exp(self.log_private_beliefs)

    @property
    def log_private_beliefs(self) -> Floats:
        logs: Floats = log_softmax(self.engine.minds.log_private, axis=1)
        return logs

    @property
    def counts(self) -> Integers:
        """How often each agent has declared each state, plus 1."""
        return self.engine.minds.counts.copy()

    @property
    def signals(self) -> Floats:
        """The last round's, or -1 before the first."""
        return np.nan_to_num(self.engine.minds.signal, nan=-1)

    @property
    def actions(self) -> Integers:
        """The last round's, or -1 before the first."""
        return self.engine.minds.action.astype(np.int64)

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

    def register_agent(self, agent: Any) -> None:
        # Any other Mesa agents come after ours, so that positions in `agents` match the arrays.
        self._create_agents()
        super().register_agent(agent)

    def seat_agent(self) -> int:
        """The position of a `LearningAgent` who is being created."""
        self._create_agents()
        if len(self._all_agents) >= self.society.n_agents:
            raise InputError("The model creates its own agents. Pass your class as agent_class.")
        return len(self._all_agents)

    def _create_agents(self, classes: Sequence[type[LearningAgent]] = ()) -> None:
        if not self._has_agents:
            self._has_agents = True
            for kind in classes or [LearningAgent] * self.society.n_agents:
                kind(self)

    def _summarise(self) -> Summary:
        engine, now = self.engine, self.engine.round
        return Summary(
            now, *engine.summarise(), now * self._bits_per_round, engine.leaped, self.seed
        )

    def _check_can_leap(self) -> None:
        if not self.can_leap:
            what = "Custom agents" if self.has_custom_agents else f"The rule {self.rule.name!r}"
            raise InputError(
                f"{what} cannot leap: only the stock 'belief-samples' rule rests on running "
                "totals. Play the rounds exactly, with advance."
            )

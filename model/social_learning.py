"""The Mesa model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..agents import LearningAgent, Rule
from ..agents.agent import checked_signal
from ..agents.rules import find_rule
from ..common.errors import InputError, whole_number
from ..common.limits import MAX_ROUND, MAX_THREADS
from . import checkpoint, freeing
from .agent_classes import agent_classes
from .arguments import DEFAULT_RULE, MODEL_ARGUMENTS, find_network, refuse_unused, rule_parameters
from .base import SocietyModel
from .engine.engine import Engine
from .engine.leap import leap
from .events import checked_events
from .honouring import check_agents, check_rule
from .own_code import CodeSource
from .recorded_rounds import next_leap
from .reporters import Collector, Summary, summarise
from .society.building import build_society
from .society.seeds import choose_seed


class SocialLearningModel(SocietyModel):
    """Agents on a network, who learn the true state from private signals and from one another.

    The default rule is that of "Belief Samples Are All You Need For Social Learning"
    (arXiv 2403.17174). An edge i -> j means that i listens to j.

    >>> model = SocialLearningModel("karate", rng=1)
    >>> model.advance(10_000)
    >>> model.beliefs.shape
    (34, 3)

    Args:
        network: A built-in name, a file, a networkx graph, a Mesa `Network` or a SciPy sparse
            matrix. By default "karate".
        n_agents: The size of a generated network. By default 30.
        n_states: 3, unless `likelihoods` or `states` says otherwise.
        likelihoods: {node: table[state][signal] or Gaussian}, or an (agents, states, signals)
            array. A node left out sees nothing informative. With None, the model places experts.
        self_confidence: a_ii, as a number or {node: number}. By default the share of her
            self-loop in her weights, or 0.1 if she has none.
        true_state: A state's position or name.
        rule: A name from `RULES`, or a `Rule`. By default "belief-samples".
        rounds_per_step: Rounds in one Mesa step.
        rng: The seed, which fixes the network, the experts and the run.
        states: Names, as a list or as "rain,sun".
        n_experts: How many experts to place. By default a fifth of the agents, and no fewer than
            one for each wrong state.
        accuracy: The chance that a placed expert's signal is right. By default 0.7.
        priors: {node: probabilities}. Uniform by default.
        stubborn: {node: state} for agents who hold and declare that state, whatever they learn.
        delta: The step size of the `adaptive` rule. By default 0.1.
        samples: Declarations a round. This and the next five take a number or {node: number}.
        sharpness: She declares from belief ^ sharpness: inf is her best guess, below 0 a lie.
        lapse: The chance that a declaration is uniform instead.
        silence: The chance that she says nothing in a round.
        loss: The chance that she misses a neighbour's message.
        forgetting: The share of what she has counted that she forgets each round.
        true_likelihoods: The law that signals really follow, if not `likelihoods`.
        events: Changes to make once a round is played: [{"round": 1000, "true_state": 1}, ...].
        leap_factor: If given, each step leaps to this many times the round.
        agent_class: A subclass of `LearningAgent`, or {node: subclass}.
        collect_agents: Whether each step also collects a row for every agent.
        threads: How many threads play a round. By default chosen automatically.
            The run is the same.
        parameters: Those of your own rule.
    """

    def __init__(
        self,
        network: Any = None,
        n_agents: int | None = None,
        n_states: int | None = None,
        likelihoods: Any = None,
        self_confidence: float | Mapping[Any, float] | None = None,
        true_state: int | str = 0,
        rule: str | Rule | None = None,
        rounds_per_step: int = 1,
        rng: Any = None,
        *,
        states: str | Sequence[str] | None = None,
        n_experts: int | None = None,
        accuracy: float | None = None,
        priors: Mapping[Any, ArrayLike] | None = None,
        stubborn: Mapping[Any, int | str] | None = None,
        delta: float | None = None,
        samples: int | Mapping[Any, int] = 1,
        sharpness: float | Mapping[Any, float] = 1.0,
        lapse: float | Mapping[Any, float] = 0.0,
        silence: float | Mapping[Any, float] = 0.0,
        loss: float | Mapping[Any, float] = 0.0,
        forgetting: float | Mapping[Any, float] = 0.0,
        true_likelihoods: Any = None,
        events: Sequence[Mapping[str, Any]] | None = None,
        leap_factor: float | None = None,
        agent_class: type[LearningAgent] | Mapping[Any, type[LearningAgent]] | None = None,
        collect_agents: bool = False,
        threads: int | None = None,
        **parameters: float,
    ) -> None:
        arguments = {name: value for name, value in locals().items() if name in MODEL_ARGUMENTS}
        arguments |= parameters
        if isinstance(parameters.get("code"), str | os.PathLike | list):
            raise InputError(
                "code is for from_scenario and load. Here, import your Rule and pass it as rule."
            )
        freeing.collect_if_due()
        seed = choose_seed(rng)
        rule = find_rule(DEFAULT_RULE if rule is None else rule)
        if threads is not None:
            threads = whole_number(threads, "threads", 1, MAX_THREADS)
        ties = find_network(arguments, seed)
        if not self._is_loading:
            refuse_unused(arguments, len(ties.nodes))
        society = build_society(
            network=ties,
            n_states=n_states,
            states=states,
            true_state=true_state,
            likelihoods=likelihoods,
            n_experts=n_experts,
            accuracy=accuracy,
            self_confidence=self_confidence,
            priors=priors,
            stubborn=stubborn,
            options=arguments,
            true_likelihoods=true_likelihoods,
            seed=seed,
        )
        engine = Engine(society, rule, rule_parameters(rule, arguments), seed, threads)
        check_rule(engine.prepared, society)
        planned = [] if events is None else checked_events(events, society, seed)
        super().__init__(society, engine, seed, planned)
        freeing.note_allocation(sum(getattr(field, "nbytes", 0) for field in self.engine.minds))
        self.datacollector = Collector(collect_agents)
        if agent_class is not None:
            classes = agent_classes(agent_class, society, check=not self._is_loading)
            check_agents(classes, society)
            self._create_agents(classes)
        for name in ("rounds_per_step", "leap_factor"):
            if vars(self).get(f"_{name}", arguments[name]) != arguments[name]:
                raise InputError(f"Set {name} after super().__init__, or pass it as an argument.")
            setattr(self, name, arguments[name])
        self._finish_building(arguments | dict(engine.parameters))

    def step(self) -> None:
        """Play `rounds_per_step` rounds, or leap by `leap_factor`, and collect one row."""
        if self.leap_factor is None:
            self.advance(self.rounds_per_step)
        else:
            target = next_leap(self.round, self.rounds_per_step, self.leap_factor)
            self.leap(min(target, self.last_playable_round))
            self.running = self.round < self.last_playable_round
        self.datacollector.collect(self)

    def advance(self, rounds: int) -> None:
        """Play that many more rounds, exactly."""
        rounds = whole_number(rounds, "rounds", 0, self.last_playable_round - self.engine.round)
        self._turns.check_can_play("advance")
        for stop in self._timeline.stops_on_the_way(self.engine.round + rounds):
            self._turns.advance(stop - self.engine.round)

    def open_round(self, signals: Mapping[Any, float | None] | None = None) -> None:
        """Play the next round up to its declarations, so that `beliefs` are the new ones.

        `signals` is {node: signal} for agents who draw none of their own. None is no signal.
        """
        self._turns.check_can_play("open a round")
        whole_number(self.round + 1, "The round", 1, self.last_playable_round)
        minds, nodes = self.engine.minds, self.nodes
        given = self.society.node_index.by_position(
            {} if signals is None else signals, "signals", "signal"
        )
        self._turns.open_round(
            {
                i: None if signal is None else checked_signal(minds, i, signal, nodes[i])
                for i, signal in given.items()
            }
        )

    def close_round(self, declarations: Mapping[Any, int | str | None] | None = None) -> None:
        """Finish the open round.

        `declarations` is {node: state} for agents who do not sample. None is silence.
        """
        society, states = self.society, {}
        given = society.node_index.by_position(
            {} if declarations is None else declarations, "declarations", "state"
        )
        for i, state in given.items():
            argument = f"declaration of node {society.nodes[i]!r}"
            states[i] = -1 if state is None else society.state_index(state, f"{argument}: state")
            if state is not None and society.stubborn[i] not in (-1, states[i]):
                raise InputError(f"{argument}: she is stubborn, and declares only her own state.")
        self._turns.close_round(states)

    def leap(self, to_round: int) -> None:
        """Go up to that round approximately, at a cost that grows only with its logarithm."""
        self._check_can_leap()
        self._turns.check_can_play("leap")
        to_round = whole_number(to_round, "to_round", self.round, self.last_playable_round)
        for stop in self._timeline.stops_on_the_way(to_round):
            leap(self.engine, self.society, self.seed, stop)

    def summary(self) -> dict[str, Any]:
        """The DataCollector's columns, as they stand."""
        return summarise(self)._asdict()

    def record(self, rounds: Iterable[int], leap: bool = False) -> dict[str, NDArray[Any]]:
        """Go to each of `rounds` in turn, and return the columns of `summary` at each."""
        rows = []
        for target in rounds:
            if leap:
                self.leap(target)
            else:
                now = self.engine.round
                self.advance(whole_number(target, "rounds", now, MAX_ROUND) - now)
            rows.append(summarise(self))
        columns = zip(*rows, strict=True) if rows else [()] * len(Summary._fields)
        return dict(zip(Summary._fields, map(np.array, columns), strict=True))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint, from which `load` continues the run bit for bit."""
        self._turns.check_between_rounds("save")
        checkpoint.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], **arguments: Any) -> Self:
        """Open a checkpoint. It holds no code, so pass again your own.

        That is your `rule`, your `agent_class`, or a `datacollector` with your reporters. The
        first two can also come from a Python file, as `code`.
        """
        return checkpoint.load(cls, path, arguments)

    @classmethod
    def from_scenario(
        cls, path: str | os.PathLike[str], *, code: CodeSource = None, **overrides: Any
    ) -> Self:
        """The society that a scenario file describes, with any arguments replaced.

        `code` is the Python file, or a list of the rules and agent classes, that it names.
        """
        from .scenario import load_scenario

        return cls(**load_scenario(path, overrides=overrides, code=code))

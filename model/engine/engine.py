"""A run's arrays and clock, and the exact rounds that change them."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from ...agents import Rule
from ...agents.kernel.minds import CHANGING, CHANGING_TALK
from ...agents.prepared_rule import prepare
from ...common.arrays import Integers
from ...common.errors import InputError
from ..society.society import Society
from .builds import Choice, choice
from .compiling import Box, box, fixed_states, logger
from .layout import new_minds, way_of_talking, with_new_ties
from .loop import WHOLE_ROUND, add_signal, build_loop
from .measures import measure
from .parts import Talking, Variant
from .rule_checks import explain_failure
from .threads import play_in_threads, threads_that_pay

# Compiled code cannot be interrupted, so a call is kept to about this many multiplications.
WORK_PER_CALL = 30_000_000
# About how much more a round costs with an option on.
OPTIONS_COST = 3

_SLIPS = (InputError, IndexError, ArithmeticError)


class Engine:
    def __init__(
        self,
        society: Society,
        rule: Rule,
        parameters: Mapping[str, float],
        seed: int,
        threads: int | None,
    ) -> None:
        """`parameters` has `delta`, and each of the rule's own."""
        self.rule, self.prepared, self.parameters = rule, prepare(rule), parameters
        self.talking, self.n_agents = way_of_talking(society), society.n_agents
        self.minds = new_minds(society, self.prepared, parameters, seed)
        self.clock = np.zeros(1, np.int64)
        self.leaped = False
        self.has_silences = "silence" in society.options
        # Why the arrays are in mid-round, if a user's rule has raised.
        self.failure = ""
        # What reporters have worked out from the arrays. Any change to those empties it.
        self.memo: dict[str, Any] = {}
        self._allocates, self._threads_asked = False, threads
        self._plan(society)
        self.set_truth(society)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("box", "_loop")}

    def _plan(self, society: Society) -> None:
        work = (society.trust.nnz + 4 * society.n_agents) * society.n_states
        work *= 1 if self.talking == Talking.PLAIN else OPTIONS_COST
        self.rounds_per_call = max(1, WORK_PER_CALL // work)
        is_shared = self.talking == Talking.BY_TIE or not self.prepared.habits.allows_threads
        self.threads = 1 if is_shared else self._threads_asked or threads_that_pay(work)

    @cached_property
    def box(self) -> Box:
        boxed: Box = box(self.minds)
        return boxed

    @property
    def variant(self) -> Variant:
        n_states = fixed_states(self.minds.n_states)
        return Variant(self.prepared, self.talking, n_states, self._allocates)

    @property
    def no_rounds(self) -> tuple[Any, ...]:
        """Arguments with which the loop is compiled, and plays nothing."""
        return self.box, self.clock, 0, WHOLE_ROUND, 0, 0, 0, True

    @cached_property
    def _loop(self) -> Choice:
        self.run(lambda: choice(build_loop, self.variant).call(*self.no_rounds))
        return choice(build_loop, self.variant)

    @property
    def round(self) -> int:
        return self.clock.item()

    def set_truth(self, society: Society) -> None:
        self.memo.clear()
        self.truth = society.true_state
        self.minds.signal_cdf[:] = society.signal_law.cdf(self.truth)
        self.minds.evidence[:] = society.likelihoods.evidence(self.truth)
        self.minds.expected[:] = society.likelihoods.table[:, self.truth]

    def set_ties(self, society: Society) -> None:
        """After a change of the network, of self-confidence or of who is stubborn."""
        self.memo.clear()
        self.minds = with_new_ties(self.minds, society)
        vars(self).pop("box", None)
        self._plan(society)

    def compile(self) -> None:
        """Do now what the first round would otherwise wait for."""
        self.play(WHOLE_ROUND, 0, 0, rounds=0)

    def specialise(self) -> None:
        """Wait now for the fastest build, as a benchmark must."""
        choice(build_loop, self.variant).specialise()
        self.compile()

    def advance(self, rounds: int) -> None:
        if self.threads > 1 and rounds:
            self.compile()
            play_in_threads(self.play, self.minds, self.clock, rounds, self.threads)
        else:
            while rounds:
                batch = min(rounds, self.rounds_per_call)
                self.play(WHOLE_ROUND, 0, self.n_agents, batch)
                rounds -= batch

    def play(
        self,
        stage: int,
        start: int,
        stop: int,
        rounds: int = 1,
        clock: Integers | None = None,
        attempt: int = 0,
        report: bool = True,
    ) -> None:
        """Play a stage, or whole rounds, for the agents from `start` up to `stop`.

        Without `report`, another round is sure to follow, and what only users read is left undone.
        """
        self.memo.clear()
        clock = self.clock if clock is None else clock
        try:
            self._loop.call(self.box, clock, rounds, stage, start, stop, attempt, report)
        except _SLIPS as error:
            raise self._failed(error, clock.item() + 1) from None

    def run(self, call: Callable[[], None]) -> None:
        """Call compiled code that holds the rule, which may turn out to create arrays."""
        try:
            call()
        # Numba raises the second for an operation in place on a read-only array.
        except (NumbaError, AttributeError) as error:
            if self._allocates:
                raise explain_failure(self.rule, 0, error) from None
            self._allocates = True
            self.run(call)
            logger.warning(
                "Rule %r creates arrays. Loops over states would be many times faster.",
                self.rule.name,
            )
        except _SLIPS as error:
            raise self._failed(error, self.round + 1) from None

    def _failed(self, error: Exception, round_number: int) -> Exception:
        if "_loop" not in vars(self):  # it did not compile, and has been explained
            return error
        explained = explain_failure(self.rule, round_number, error)
        self.failure = str(explained)
        return explained

    def held_by(self, i: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each of her neighbours: the last declaration that reached her, and her counts."""
        minds, talk = self.minds, self.minds.talk
        own_ties = np.arange(minds.first_tie[i], minds.first_tie[i + 1])
        if self.talking == Talking.BY_TIE:
            return talk.held_action[own_ties], talk.held_counts[own_ties]
        counts = talk.held_counts if self.talking == Talking.BY_SPEAKER else minds.counts
        speakers = minds.neighbour[own_ties]
        return minds.action[speakers], counts[speakers]

    def messages_sent(self) -> float:
        """By one agent, on average."""
        is_one_a_round = not (self.has_silences or len(self.minds.talk.samples))
        if is_one_a_round or self.prepared.habits.sends != "a sample":
            return self.round
        return float((self.minds.counts.sum(axis=1) - self.minds.n_states).mean())

    def add_signal(self, i: int, attempt: int = 0, signal: float = math.nan) -> None:
        """One more signal for agent i in this round: the one given, or else a draw."""
        self.memo.clear()
        add_signal(self.box, self.clock, i, attempt, signal)

    def set_action(self, i: int, state: int) -> None:
        self.memo.clear()
        self.minds.action[i] = state
        self.has_silences |= bool(state < 0)
        if len(more := self.minds.talk.more_samples):
            more[i] = 0

    def snapshot(self) -> dict[str, NDArray[Any]]:
        """A copy of all that playing changes."""
        return {name: array.copy() for name, array in self.changing_arrays().items()}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.memo.clear()
        self.failure = ""
        for name, array in self.changing_arrays().items():
            array[:] = snapshot[name]

    def changing_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"clock": self.clock} | {name: getattr(self.minds, name) for name in CHANGING}
        if self.rule.in_probabilities:
            arrays["scaled_belief"] = self.minds.scaled_belief
        talk = {name: getattr(self.minds.talk, name) for name in CHANGING_TALK}
        return arrays | {name: array for name, array in talk.items() if len(array)}

    def measures(self) -> tuple[float, ...]:
        if "measures" not in self.memo:
            self.memo["measures"] = measure(self.box, self.truth)
        measures: tuple[float, ...] = self.memo["measures"]
        return measures

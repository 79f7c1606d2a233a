"""A run's arrays and clock, and the exact rounds that change them."""

import copy
import math
import time
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from ...agents import Minds, Rule
from ...agents.kernel.minds import CHANGING
from ...agents.kernel.numerics import LOG_ZERO
from ...agents.kernel.stages import STREAMS
from ...common.arrays import Integers
from ...common.errors import InputError
from ..society.seeds import Stream, sequence
from ..society.society import Society
from .compiling import Box, box, fixed_states, logger
from .loop import WHOLE_ROUND, add_signal, compile_loop
from .measures import measure
from .rule_checks import explain_failure
from .threads import play_in_threads, threads_that_pay

# Compiled code cannot be interrupted, so a call is kept to about this many multiplications.
WORK_PER_CALL = 30_000_000
CALLS_WORTH_TIMING = 1_000


class Engine:
    def __init__(
        self, society: Society, rule: Rule, delta: float, seed: int, threads: int | None
    ) -> None:
        self.rule = rule
        self.n_agents = society.n_agents
        self.minds = _new_minds(society, delta, seed)
        self.clock = np.zeros(1, np.int64)
        self.leaped = False
        # What reporters have worked out from the arrays. Any change to those empties it.
        self.memo: dict[str, Any] = {}
        work = (society.trust.nnz + 4 * society.n_agents) * society.n_states
        self.rounds_per_call = max(1, WORK_PER_CALL // work)
        self.threads = threads or threads_that_pay(work)
        self.set_truth(society)
        self._link(allocates=False)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("box", "_play")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._link(self._allocates)

    def _link(self, allocates: bool) -> None:
        self._allocates = allocates
        self._play = compile_loop(self.rule, fixed_states(self.minds.n_states), allocates)

    @cached_property
    def box(self) -> Box:
        boxed: Box = box(self.minds)
        return boxed

    @property
    def round(self) -> int:
        return self.clock.item()

    def set_truth(self, society: Society) -> None:
        self.memo.clear()
        self.truth = society.true_state
        self.minds.signal_cdf[:] = society.likelihoods.cdf(self.truth)
        self.minds.evidence[:] = society.likelihoods.evidence(self.truth)

    def compile(self) -> None:
        """Do now what the first round would otherwise wait for."""
        self.play(WHOLE_ROUND, 0, 0, rounds=0)

    def advance(self, rounds: int) -> None:
        if self.threads > 1 and rounds:
            self.compile()
            play_in_threads(self.play, self.minds, self.clock, rounds, self.threads)
        else:
            while rounds:
                batch = min(rounds, self.rounds_per_call)
                self.play(WHOLE_ROUND, 0, self.n_agents, batch)
                rounds -= batch

    def refuse_if_slow(self, rounds: int, remedy: str) -> None:
        """Raise if so many exact rounds would take over an hour, judging by a trial on a copy."""
        if rounds < CALLS_WORTH_TIMING * self.rounds_per_call:
            return
        trial = copy.deepcopy(self)
        trial.advance(1)
        start = time.perf_counter()
        trial.advance(self.rounds_per_call)
        hours = (time.perf_counter() - start) * rounds / self.rounds_per_call / 3600
        if hours > 1:
            raise InputError(
                f"{rounds:,} exact rounds would take about {hours:,.1f} hours. {remedy}"
            )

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
            self._play(self.box, clock, rounds, stage, start, stop, attempt, report)
        except (NumbaError, IndexError, InputError) as error:
            if self._allocates or not isinstance(error, NumbaError):
                raise explain_failure(self.rule, clock.item() + 1, error) from None
            self._link(allocates=True)
            self.play(stage, start, stop, rounds, clock, attempt, report)
            logger.warning(
                "Rule %r creates arrays. Loops over states would be many times faster.",
                self.rule.name,
            )

    def add_signal(self, i: int, attempt: int = 0, signal: float = math.nan) -> None:
        """One more signal for agent i in this round: the one given, or else a draw."""
        self.memo.clear()
        add_signal(self.box, self.clock, i, attempt, signal)

    def set_action(self, i: int, state: int) -> None:
        self.memo.clear()
        self.minds.action[i] = state

    def snapshot(self) -> dict[str, NDArray[Any]]:
        """A copy of all that playing changes."""
        return {name: array.copy() for name, array in self.changing_arrays().items()}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.memo.clear()
        for name, array in self.changing_arrays().items():
            array[:] = snapshot[name]

    def changing_arrays(self) -> dict[str, NDArray[Any]]:
        return {"clock": self.clock} | {name: getattr(self.minds, name) for name in CHANGING}

    def measures(self) -> tuple[float, ...]:
        if "measures" not in self.memo:
            self.memo["measures"] = measure(self.box, self.truth)
        measures: tuple[float, ...] = self.memo["measures"]
        return measures


def _new_minds(society: Society, delta: float, seed: int) -> Minds:
    n_agents, n_states = shape = society.log_priors.shape
    likelihoods = society.likelihoods
    log_belief = society.log_priors.copy()
    stubborn = (society.stubborn >= 0).nonzero()[0]
    log_belief[stubborn] = LOG_ZERO
    log_belief[stubborn, society.stubborn[stubborn]] = 0
    belief = np.exp(log_belief)
    informed = np.asarray(likelihoods.tells_apart(0).any(axis=1))
    return Minds(
        n_states=n_states,
        round=0,
        attempt=0,
        delta=delta,
        self_confidence=society.self_confidence,
        first_tie=society.trust.indptr.astype(np.uint32),
        neighbour=society.trust.indices.astype(np.uint32),
        trust=society.trust.data,
        stubborn=society.stubborn.astype(np.int16),
        seeds=sequence(seed, Stream.ROUNDS).generate_state(2 * len(STREAMS)).view(np.uint64),
        informed=informed,
        informed_agents=informed.nonzero()[0].astype(np.uint32),
        informed_before=np.append(0, informed.cumsum()).astype(np.uint32),
        first_signal=likelihoods.first.astype(np.uint32),
        n_signals=likelihoods.size.astype(np.uint32),
        signal_cdf=np.empty(len(likelihoods.table)),
        evidence=np.empty(likelihoods.table.shape),
        spread=likelihoods.spread,
        signal=np.full(n_agents, np.nan),
        log_likelihood=np.zeros(shape),
        log_private=society.log_priors - society.log_priors.max(axis=1, keepdims=True),
        score=log_belief.copy(),
        odds=belief.copy(),
        scratch=np.zeros(n_agents),
        belief=belief,
        log_belief=log_belief,
        action=np.full(n_agents, -1, np.int16),
        counts=np.ones(shape, np.int64),
        log_counts=np.zeros(shape),
        memory=np.zeros(shape),
    )

"""Recorded signals and declarations played through the round, to find the chance of each."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...agents import Minds
from ...agents.kernel.minds import States
from ...agents.kernel.numerics import compiled
from ...agents.kernel.stages import learn_privately, span, total_odds
from ...agents.prepared_rule import PreparedRule
from ...common.arrays import Flags, Floats, Integers
from ...common.errors import InputError
from .compiling import Box, fixed_states, inner, specialised
from .engine import Engine
from .parts import Talking, assemble
from .round import DECLARE, OBSERVE, ORDER, Parts, play_round
from .rule_checks import explain_failure
from .views import with_fixed_states


class Record(NamedTuple):
    """Each is (rounds, agents)."""

    signals: Floats  # NaN for none
    actions: States  # -1 for silence
    is_scored: Flags


type Driver = Callable[[Box, Integers, float, Floats, States, Flags, Floats, Floats], None]


class Replay:
    def __init__(self, engine: Engine, record: Record) -> None:
        """The engine is at round 0. Its options and weights may be changed between replays."""
        self._engine, self._record = engine, record
        self._n_scored = int(np.count_nonzero(record.is_scored))
        self._start = [(array, array.copy()) for array in engine.changing_arrays().values()]
        self._no_totals = np.empty((0, engine.minds.n_states))
        no_rounds = (array[:0] for array in record)
        engine.run(
            self._compile, engine.box, engine.clock, 1.0, *no_rounds, np.empty(0), self._no_totals
        )

    def _compile(self, allocates: bool) -> Driver:
        engine = self._engine
        n_states = fixed_states(engine.minds.n_states)
        self._driver = _compile_replay(engine.prepared, engine.talking, n_states, allocates)
        return self._driver

    def chances(self, delta: float, totals: Floats | None = None) -> Floats:
        """Of each scored declaration, by round and then by agent.

        Their speakers' chances of declaring each state are added to `totals`, (rounds, states).
        """
        engine, chances = self._engine, np.empty(self._n_scored)
        for array, at_start in self._start:
            array[:] = at_start
        totals = self._no_totals if totals is None else totals
        try:
            self._driver(engine.box, engine.clock, delta, *self._record, chances, totals)
        except (InputError, IndexError, ArithmeticError) as error:
            raise explain_failure(engine.rule, engine.round + 1, error) from None
        return chances


@functools.cache
def _compile_replay(
    prepared: PreparedRule, talking: Talking, n_states: int, allocates: bool
) -> Driver:
    (update, declare, remember, sharpen, say, hear, in_probabilities, signals, beliefs) = assemble(
        prepared, talking, allocates
    )

    @compiled
    def replay_rounds(
        boxed: Minds, clock: Integers, delta: float, record: Record, chances: Floats, totals: Floats
    ) -> None:
        parts = Parts(
            update, declare, remember, sharpen, say, hear, in_probabilities, signals, beliefs
        )
        n_scored = 0
        for row in range(len(record.actions)):
            now = Minds(boxed.n_states, row + 1, 0, delta, *boxed[4:])
            minds = with_fixed_states(now, n_states)
            for stage in ORDER:
                if stage == OBSERVE:
                    _see(minds, record, row)
                elif stage == DECLARE:
                    n_scored = _say(minds, record, row, chances, n_scored)
                    if len(totals):
                        _add_up(minds, record, row, totals)
                else:
                    play_round(minds, parts, range(stage, stage + 1), 0, len(minds.action), False)
            clock[0] += 1

    variant = f"{prepared.key}_{talking}_{n_states}_{allocates}"
    driver: Driver = specialised(_replay, replay_rounds, variant)
    return driver


def _replay(
    box: Box,
    clock: Integers,
    delta: float,
    signals: Floats,
    actions: States,
    is_scored: Flags,
    chances: Floats,
    totals: Floats,
) -> None:
    inner(box.minds, clock, delta, Record(signals, actions, is_scored), chances, totals)


@compiled
def _see(minds: Minds, record: Record, row: int) -> None:
    for i in span(0, len(minds.action)):
        for state in range(minds.n_states):
            minds.log_likelihood[i, state] = 0.0
        minds.signal[i] = signal = record.signals[row, i]
        if not math.isnan(signal):
            learn_privately(minds, i, signal)


@compiled
def _say(minds: Minds, record: Record, row: int, chances: Floats, n_scored: int) -> int:
    for i in span(0, len(minds.action)):
        minds.action[i] = action = record.actions[row, i]
        if record.is_scored[row, i]:
            chances[np.uint64(n_scored)] = minds.odds[i, np.uint16(action)] / total_odds(minds, i)
            n_scored += 1
    return n_scored


@compiled
def _add_up(minds: Minds, record: Record, row: int, totals: Floats) -> None:
    for i in span(0, len(minds.action)):
        share = record.is_scored[row, i] / total_odds(minds, i)
        for state in range(minds.n_states):
            totals[row, state] += share * minds.odds[i, state]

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


class _Output(NamedTuple):
    """What a replay fills in. Any may be empty."""

    chances: Floats
    totals: Floats
    score_gaps: Floats


type Driver = Callable[[Box, Integers, float, Floats, States, Flags, Floats, Floats, Floats], None]

_NOTHING = _Output(np.empty(0), np.empty((0, 0)), np.empty((0, 0)))


class Replay:
    """Scored declarations are listed by round, and then by agent."""

    def __init__(self, engine: Engine, record: Record) -> None:
        """The engine is at round 0. Its options and weights may be changed between replays."""
        self._engine, self._record = engine, record
        self.n_scored = int(np.count_nonzero(record.is_scored))
        self._start = [(array, array.copy()) for array in engine.changing_arrays().values()]
        no_rounds = (array[:0] for array in record)
        engine.run(self._compile, engine.box, engine.clock, 1.0, *no_rounds, *_NOTHING)

    def _compile(self, allocates: bool) -> Driver:
        engine = self._engine
        n_states = fixed_states(engine.minds.n_states)
        self._driver = _compile_replay(engine.prepared, engine.talking, n_states, allocates)
        return self._driver

    def chances(self, delta: float, totals: Floats | None = None) -> Floats:
        """The chance of each scored declaration.

        Their speakers' chances of declaring each state are added to `totals`, (rounds, states).
        """
        totals = _NOTHING.totals if totals is None else totals
        return self._play(delta, _Output(np.empty(self.n_scored), totals, _NOTHING[2])).chances

    def score_gaps(self, delta: float) -> Floats:
        """(states - 1, declarations): each other state's log-belief less the declared one's."""
        gaps = np.empty((self._engine.minds.n_states - 1, self.n_scored))
        return self._play(delta, _NOTHING._replace(score_gaps=gaps)).score_gaps

    def _play(self, delta: float, output: _Output) -> _Output:
        engine = self._engine
        for array, at_start in self._start:
            array[:] = at_start
        try:
            self._driver(engine.box, engine.clock, delta, *self._record, *output)
        except (InputError, IndexError, ArithmeticError) as error:
            raise explain_failure(engine.rule, engine.round + 1, error) from None
        return output


@functools.cache
def _compile_replay(
    prepared: PreparedRule, talking: Talking, n_states: int, allocates: bool
) -> Driver:
    (update, declare, remember, sharpen, say, hear, in_probabilities, signals, beliefs) = assemble(
        prepared, talking, allocates
    )

    @compiled
    def replay_rounds(
        boxed: Minds, clock: Integers, delta: float, record: Record, output: _Output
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
                    n_scored = _say(minds, record, row, output, n_scored)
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
    score_gaps: Floats,
) -> None:
    record = Record(signals, actions, is_scored)
    inner(box.minds, clock, delta, record, _Output(chances, totals, score_gaps))


@compiled
def _see(minds: Minds, record: Record, row: int) -> None:
    for i in span(0, len(minds.action)):
        for state in range(minds.n_states):
            minds.log_likelihood[i, state] = 0.0
        minds.signal[i] = signal = record.signals[row, i]
        if not math.isnan(signal):
            learn_privately(minds, i, signal)


@compiled
def _say(minds: Minds, record: Record, row: int, output: _Output, n_scored: int) -> int:
    for i in span(0, len(minds.action)):
        minds.action[i] = record.actions[row, i]
        if record.is_scored[row, i]:
            said, place = np.uint16(minds.action[i]), np.uint64(n_scored)
            n_scored += 1
            if len(output.chances):
                share = 1 / total_odds(minds, i)
                output.chances[place] = share * minds.odds[i, said]
                for state in range(minds.n_states if len(output.totals) else 0):
                    output.totals[row, state] += share * minds.odds[i, state]
            else:
                for k in range(minds.n_states - 1):
                    other = np.uint16(k + (k >= said))
                    output.score_gaps[k, place] = minds.score[i, other] - minds.score[i, said]
    return n_scored

"""Recorded signals and declarations played through the round, to find the chance of each."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from ...agents import Minds
from ...agents.kernel.minds import States
from ...agents.kernel.numerics import compiled
from ...agents.kernel.stages import learn_privately, span, total_odds
from ...common.arrays import Flags, Floats, Integers
from ...common.errors import InputError
from .builds import choice
from .compiling import Box, calling, inner
from .engine import Engine
from .general import GENERAL, General
from .parts import Variant
from .round import DECLARE, OBSERVE, ORDER, play_round
from .rule_checks import explain_failure
from .views import with_fixed_states


class Record(NamedTuple):
    """Each is (rounds, agents)."""

    signals: Floats  # NaN for none
    actions: States  # -1 for silence
    is_scored: Flags


class _Output(NamedTuple):
    """A replay fills in the one that is not empty."""

    chances: Floats
    by_state: Floats
    score_gaps: Floats


_NOTHING = _Output(np.empty(0), np.empty((0, 0)), np.empty((0, 0)))


class Replay:
    """Scored declarations are listed by round, and then by agent."""

    def __init__(self, engine: Engine, record: Record) -> None:
        """The engine is at round 0. Its options and weights may be changed between replays."""
        self._engine, self._record = engine, record
        self.n_scored = int(np.count_nonzero(record.is_scored))
        self._start = [(array, array.copy()) for array in engine.changing_arrays().values()]
        no_rounds = (engine.box, engine.clock, 1.0, *(array[:0] for array in record), *_NOTHING)
        if engine.prepared.is_built_in:  # a fit tries many rules, and this one build serves all
            build_replay(GENERAL)(*no_rounds)
        engine.run(lambda: choice(build_replay, engine.variant).call(*no_rounds))
        self._driver = choice(build_replay, engine.variant)

    def chances(self, delta: float) -> Floats:
        """The chance of each scored declaration."""
        return self._play(delta, _NOTHING._replace(chances=np.empty(self.n_scored))).chances

    def chances_of_states(self, delta: float) -> Floats:
        """(declarations, states): the speaker's chance of declaring each state."""
        rows = np.empty((self.n_scored, self._engine.minds.n_states))
        return self._play(delta, _NOTHING._replace(by_state=rows)).by_state

    def score_gaps(self, delta: float) -> Floats:
        """(states - 1, declarations): each other state's log-belief less the declared one's."""
        gaps = np.empty((self._engine.minds.n_states - 1, self.n_scored))
        return self._play(delta, _NOTHING._replace(score_gaps=gaps)).score_gaps

    def _play(self, delta: float, output: _Output) -> _Output:
        engine = self._engine
        for array, at_start in self._start:
            array[:] = at_start
        try:
            self._driver.call(engine.box, engine.clock, delta, *self._record, *output)
        except (InputError, IndexError, ArithmeticError) as error:
            raise explain_failure(engine.rule, engine.round + 1, error) from None
        return output


@functools.cache
def build_replay(variant: Variant | General) -> Any:
    parts_of, n_states = variant.assemble(), variant.n_states

    @compiled
    def replay_rounds(
        boxed: Minds, clock: Integers, delta: float, record: Record, output: _Output
    ) -> None:
        parts, n_scored = parts_of(boxed), 0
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

    return calling(_replay, replay_rounds, variant.name)


def _replay(
    box: Box,
    clock: Integers,
    delta: float,
    signals: Floats,
    actions: States,
    is_scored: Flags,
    chances: Floats,
    by_state: Floats,
    score_gaps: Floats,
) -> None:
    record = Record(signals, actions, is_scored)
    inner(box.minds, clock, delta, record, _Output(chances, by_state, score_gaps))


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
                output.chances[place] = 1 / total_odds(minds, i) * minds.odds[i, said]
            elif len(output.by_state):
                for state in range(minds.n_states):
                    output.by_state[place, state] = minds.odds[i, state] / total_odds(minds, i)
            else:
                for k in range(minds.n_states - 1):
                    other = np.uint16(k + (k >= said))
                    output.score_gaps[k, place] = minds.score[i, other] - minds.score[i, said]
    return n_scored

"""The round compiled for one rule, in a loop over rounds."""

import functools
import math
from typing import Any

from ...agents import Minds
from ...agents.kernel.numerics import compiled
from ...agents.kernel.stages import draw_signal, learn_privately
from ...common.arrays import Integers
from .compiling import Box, calling, entry_point, inner
from .general import General
from .parts import Variant
from .round import ORDER, STAGES, play_round
from .views import with_fixed_states

WHOLE_ROUND = -1
_N_STAGES, _LAST_STAGE = len(STAGES), ORDER[-1]


@functools.cache
def build_loop(variant: Variant | General) -> Any:
    parts_of, n_states = variant.assemble(), variant.n_states

    @compiled
    def play_rounds(
        boxed: Minds,
        clock: Integers,
        rounds: int,
        stage: int,
        start: int,
        stop: int,
        attempt: int,
        report: bool,
    ) -> None:
        parts = parts_of(boxed)
        stages = range(_N_STAGES) if stage == WHOLE_ROUND else range(stage, stage + 1)
        for rounds_left in range(rounds, 0, -1):
            now = Minds(boxed.n_states, clock[0] + 1, attempt, *boxed[3:])
            minds = with_fixed_states(now, n_states)
            play_round(minds, parts, stages, start, stop, report and rounds_left == 1)
            # The clock moves in here, so that Ctrl-C cannot come between a round and its record.
            clock[0] += _LAST_STAGE in stages

    return calling(_play, play_rounds, variant.name)


def _play(
    box: Box,
    clock: Integers,
    rounds: int,
    stage: int,
    start: int,
    stop: int,
    attempt: int,
    report: bool,
) -> None:
    inner(box.minds, clock, rounds, stage, start, stop, attempt, report)


@entry_point
def add_signal(box: Box, clock: Integers, i: int, attempt: int, signal: float) -> None:
    """One more signal for agent i in this round. NaN stands for one that the world draws."""
    boxed = box.minds
    minds = Minds(boxed.n_states, clock[0] + 1, attempt, *boxed[3:])
    learn_privately(minds, i, draw_signal(minds, i) if math.isnan(signal) else signal)

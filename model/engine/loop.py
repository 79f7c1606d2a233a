"""The round compiled for one rule, in a loop over rounds."""

import dataclasses
import functools
import math
from collections.abc import Callable

from ...agents import Minds, Rule
from ...agents.kernel.numerics import compiled
from ...agents.kernel.stages import draw_signal, learn_privately
from ...agents.kernel.user_functions import frozen
from ...agents.rules import is_built_in
from ...common.arrays import Integers
from . import compiling
from .compiling import Box, entry_point
from .round import ORDER, STAGES, CompiledRule, play_round
from .rule_checks import checked_declare, checked_update

type Loop = Callable[[Box, Integers, int, int, int, int, int, bool], None]

WHOLE_ROUND = -1
_N_STAGES, _LAST_STAGE = len(STAGES), ORDER[-1]


def compile_loop(rule: Rule, n_states: int, allocates: bool) -> Loop:
    functions = {
        name: frozen(getattr(rule, name), allocates) for name in ("update", "declare", "remember")
    }
    return _compile_loop(dataclasses.replace(rule, **functions), n_states)


@functools.cache
def _compile_loop(rule: Rule, n_states: int) -> Loop:
    built_in = is_built_in(rule)
    update = rule.update if built_in else checked_update(rule.update)
    declare = rule.declare if built_in else checked_declare(rule.declare)
    remember, in_probabilities = rule.remember, rule.in_probabilities
    reads_signals, reads_beliefs = not (rule.lean or built_in), not rule.lean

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
        parts = CompiledRule(
            update, declare, remember, in_probabilities, reads_signals, reads_beliefs
        )
        stages = range(_N_STAGES) if stage == WHOLE_ROUND else range(stage, stage + 1)
        for rounds_left in range(rounds, 0, -1):
            now = Minds(boxed.n_states, clock[0] + 1, attempt, *boxed[3:])
            # Named through its module: Numba's cache key would hold the intrinsic's random id.
            minds = compiling.with_fixed_states(now, n_states)
            play_round(minds, parts, stages, start, stop, report and rounds_left == 1)
            # The clock moves in here, so that Ctrl-C cannot come between a round and its record.
            clock[0] += _LAST_STAGE in stages

    def play(
        box: Box,
        clock: Integers,
        rounds: int,
        stage: int,
        start: int,
        stop: int,
        attempt: int,
        report: bool,
    ) -> None:
        play_rounds(box.minds, clock, rounds, stage, start, stop, attempt, report)

    # A user's rule is never kept on disk, where an edit to it would go unnoticed.
    variant = f"{rule.name}_{n_states}".replace("-", "_") if built_in else None
    loop: Loop = entry_point(play, variant)
    return loop


@entry_point
def add_signal(box: Box, clock: Integers, i: int, attempt: int, signal: float) -> None:
    """One more signal for agent i in this round. NaN stands for one that the world draws."""
    boxed = box.minds
    minds = Minds(boxed.n_states, clock[0] + 1, attempt, *boxed[3:])
    learn_privately(minds, i, draw_signal(minds, i) if math.isnan(signal) else signal)

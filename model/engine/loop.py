"""The compiled loop over rounds, stages and agents. Every driver plays through it."""

import dataclasses
import functools
from collections.abc import Callable

from ...agents import Minds, Rule
from ...agents.kernel.numerics import compiled
from ...agents.kernel.stages import (
    ABSORB,
    COUNT,
    DECLARE,
    INTERIM,
    OBSERVE,
    SETTLE,
    UPDATE,
    count,
    learn_privately,
    normalise,
    observe,
    scores_to_logs,
    settle,
    span,
)
from ...agents.kernel.user_functions import frozen
from ...agents.rules import is_built_in
from ...common.arrays import Integers
from . import compiling
from .compiling import Box, entry_point
from .rule_checks import checked_declare, checked_update

type Loop = Callable[[Box, Integers, int, int, int, int], None]

# The last stages take the agents in batches that stay in the processor's cache.
CACHED_AGENTS = 256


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
    remember, lean, in_probabilities = rule.remember, rule.lean, rule.in_probabilities
    reads_signals = not (lean or built_in)

    @compiled
    def conclude(minds: Minds, stages: int, start: int, stop: int, report: bool) -> None:
        if stages & SETTLE:
            settle(minds, start, stop)
            if report:
                normalise(minds, start, stop)
        if stages & DECLARE:
            for i in span(start, stop):
                minds.action[i] = declare(minds, i)
        if stages & COUNT:
            count(minds, start, stop)
            for i in span(start, stop):
                remember(minds, i)

    @compiled
    def play_rounds(
        boxed: Minds, clock: Integers, rounds: int, stages: int, start: int, stop: int
    ) -> None:
        for rounds_left in range(rounds, 0, -1):
            now = Minds(boxed.n_states, clock[0] + 1, *boxed[2:])
            # Named through its module: Numba's cache key would hold the intrinsic's random id.
            minds = compiling.with_fixed_states(now, n_states)
            last = rounds_left == 1 and not stages & INTERIM
            if stages & OBSERVE:
                observe(minds, start, stop, last or reads_signals)
            if stages & ABSORB:
                learn_privately(minds, start, minds.signal[start])
            if stages & UPDATE:
                for i in span(start, stop):
                    update(minds, i)
                if in_probabilities:
                    scores_to_logs(minds, start, stop)
            for first in range(start, stop, CACHED_AGENTS):
                conclude(minds, stages, first, min(first + CACHED_AGENTS, stop), last or not lean)
            if stages & COUNT:
                clock[0] += 1

    def play(box: Box, clock: Integers, rounds: int, stages: int, start: int, stop: int) -> None:
        """Play `stages` for agents `start` up to `stop`, in each of the rounds after clock[0].

        The clock moves in here, so that Ctrl-C cannot come between a round and its record.
        """
        play_rounds(box.minds, clock, rounds, stages, start, stop)

    # A user's rule is never kept on disk, where an edit to it would go unnoticed.
    variant = f"{rule.name}_{n_states}".replace("-", "_") if built_in else None
    loop: Loop = entry_point(play, variant)
    return loop


@entry_point
def summarise(box: Box, truth: int) -> tuple[float, float, float, float]:
    """Mean and least belief in the truth, the share who rank it strictly first, mean error."""
    belief = box.minds.belief
    n_agents, n_states = belief.shape
    total, least, correct, error = 0.0, 1.0, 0, 0.0
    for i in range(n_agents):
        total += belief[i, truth]
        least = min(least, belief[i, truth])
        rivals = 0
        for state in range(n_states):
            rivals += belief[i, state] >= belief[i, truth]
            error += belief[i, state] * (state != truth)
        correct += rivals == 1
    return total / n_agents, least, correct / n_agents, error / n_agents

"""Many rounds of the paper's rule at once: an approximation whose cost grows with log(rounds).

Beliefs rest on running totals, so they hardly move over a block that is a small share of the
rounds so far. Each block's signals and declarations are drawn as multinomials, the declarations
from the beliefs at the block's midpoint.
"""

import math
from functools import partial

import numpy as np
from numba.extending import register_jitable

from ...agents import Minds
from ...agents.kernel.numerics import compiled, log
from ...agents.kernel.stages import add_evidence, centre, settle, total_odds
from ...agents.rules.belief_samples import update
from ...common.arrays import Floats, Integers
from ..society.seeds import Stream, generator
from ..society.society import Society
from .compiling import Box, entry_point
from .engine import Engine
from .multinomial import multinomial

# A block is this share of the rounds before it.
BLOCK_SHARE = 0.02
# Earlier rounds, and shorter blocks, are as cheap to play exactly.
FIRST_BLOCK_ROUND = 1_000
SHORTEST_BLOCK = 20
# Compiled code cannot be interrupted, so a call is kept to about this many binomials.
DRAWS_PER_CALL = 2_000_000

compiled(update)


def leap(engine: Engine, society: Society, seed: int, to_round: int) -> None:
    engine.advance(max(0, min(to_round, FIRST_BLOCK_ROUND) - engine.round))
    if to_round - engine.round <= SHORTEST_BLOCK:
        engine.advance(to_round - engine.round)
        return
    signals = generator(seed, Stream.LEAP_SIGNALS, engine.round)
    samples = generator(seed, Stream.LEAP_SAMPLES, engine.round)
    chances = society.likelihoods.table[:, society.true_state].copy()
    drawn = np.empty(max(society.n_states, int(society.likelihoods.size.max())), np.int64)
    draws_per_block = engine.minds.counts.size + int(society.likelihoods.size.sum())
    blocks = max(1, min(engine.rounds_per_call, DRAWS_PER_CALL // draws_per_block))
    observed = engine.clock.copy()
    play = partial(
        _play_blocks, engine.box, engine.clock, observed, signals, samples, chances, drawn
    )
    play(engine.round, 0)  # Ctrl-C while this compiles leaves an exact run
    engine.leaped = True
    try:
        while engine.round < to_round - 1:
            play(to_round - 1, blocks)
    finally:
        # Even after Ctrl-C, signals catch up and one exact round makes the beliefs fit them.
        play(engine.round, 1)
        engine.advance(1)


@entry_point
def _play_blocks(
    box: Box,
    clock: Integers,
    observed: Integers,
    signals: np.random.Generator,
    samples: np.random.Generator,
    chances: Floats,
    drawn: Integers,
    last_round: int,
    most_blocks: int,
) -> None:
    """Signals are drawn from midpoint to midpoint, and `observed` holds how far they have got."""
    minds = box.minds
    n_agents = len(minds.action)
    for _ in range(most_blocks):
        length = min(last_round - clock[0], int(BLOCK_SHARE * clock[0]))
        midpoint = clock[0] + (length + 1) // 2
        _observe(minds, midpoint - observed[0], signals, chances, drawn)
        observed[0] = midpoint
        if length == 0:
            _expect_counts(minds, 0.0)
            break
        _expect_counts(minds, (length - 1) / 2)
        for i in range(n_agents):
            update(minds, i)
        settle(minds, 0, n_agents)
        for i in range(n_agents):
            multinomial(samples, length, minds.odds[i], drawn)
            for state in range(minds.n_states):
                minds.counts[i, state] += drawn[state]
        clock[0] += length


@register_jitable(error_model="numpy")
def _observe(
    minds: Minds, rounds: int, rng: np.random.Generator, chances: Floats, drawn: Integers
) -> None:
    for i in range(len(minds.action)):
        if rounds and minds.informed[i]:
            first, n_signals = minds.first_signal[i], minds.n_signals[i]
            if minds.spread[i] > 0:
                mean_signal = rng.normal(chances[first], minds.spread[i] / math.sqrt(rounds))
                add_evidence(minds, i, mean_signal, rounds)
            else:
                multinomial(rng, rounds, chances[first : first + n_signals], drawn)
                for signal in range(n_signals):
                    add_evidence(minds, i, float(signal), drawn[signal])
            centre(minds, minds.log_private, i)


@compiled
def _expect_counts(minds: Minds, rounds_ahead: float) -> None:
    """Set the log-counts to where everyone's latest belief would take them."""
    for i in range(len(minds.action)):
        per_odds = rounds_ahead / total_odds(minds, i)
        for state in range(minds.n_states):
            expected = minds.counts[i, state] + per_odds * minds.odds[i, state]
            minds.log_counts[i, state] = log(expected)

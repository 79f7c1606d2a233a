"""Many rounds at once: an approximation whose cost grows with log(rounds).

Beliefs that rest on running totals hardly move over a block that is a small share of the rounds so
far. Each block's signals and declarations are drawn as multinomials, the declarations from the
beliefs at the block's midpoint.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from ...agents import Minds
from ...agents.hearing import refresh_logs
from ...agents.kernel.neighbours import ties
from ...agents.kernel.numerics import compiled, log
from ...agents.kernel.small_probabilities import scores_to_logs
from ...agents.kernel.stages import add_evidence, centre, settle, span, total_odds
from ...common.arrays import Floats, Integers
from ..society.seeds import Stream, generator
from ..society.society import Society
from .compiling import Box, calling, inner
from .engine import Engine
from .general import GENERAL, General, is_heard_by_tie
from .multinomial import binomial, multinomial
from .parts import Variant

# A block is this share of the rounds before it.
BLOCK_SHARE = 0.02
# Earlier rounds, and shorter blocks, are as cheap to play exactly.
FIRST_BLOCK_ROUND = 1_000
SHORTEST_BLOCK = 20
# Compiled code cannot be interrupted, so a call is kept to about this many binomials.
DRAWS_PER_CALL = 2_000_000


class Ledger(NamedTuple):
    clock: Integers
    observed: Integers  # signals are drawn from midpoint to midpoint, and have got this far
    chances: Floats  # of each signal, by the rows of `minds.signal_cdf`
    drawn: Integers  # one agent's signals or declarations
    said: Integers  # by agent and state: the declarations of this block
    heard: Floats  # by tie and state, where counts are kept so


def leap(engine: Engine, society: Society, seed: int, to_round: int) -> None:
    engine.advance(max(0, min(to_round, FIRST_BLOCK_ROUND) - engine.round))
    if to_round - engine.round <= SHORTEST_BLOCK:
        engine.advance(to_round - engine.round)
        return
    signals = generator(seed, Stream.LEAP_SIGNALS, engine.round)
    samples = generator(seed, Stream.LEAP_SAMPLES, engine.round)
    law, minds = society.signal_law, engine.minds
    ledger = Ledger(
        clock=engine.clock,
        observed=engine.clock.copy(),
        chances=law.table[:, society.true_state].copy(),
        drawn=np.empty(max(society.n_states, int(law.size.max())), np.int64),
        said=np.empty_like(minds.counts),
        heard=minds.talk.held_counts.copy(),
    )
    draws_per_block = minds.counts.size + ledger.heard.size + int(law.size.sum())
    blocks = max(1, min(engine.rounds_per_call, DRAWS_PER_CALL // draws_per_block))

    def play(last_round: int, most_blocks: int) -> None:
        arguments = engine.box, ledger, signals, samples, last_round, most_blocks
        engine.run(lambda: build_leap(_variant(engine))(*arguments))

    play(engine.round, 0)  # Ctrl-C while this compiles leaves an exact run
    engine.leaped = True
    try:
        while engine.round < to_round - 1:
            play(to_round - 1, blocks)
    finally:
        # Even after Ctrl-C, signals catch up and one exact round makes the beliefs fit them.
        if not engine.failure:
            play(engine.round, 1)
            engine.advance(1)


def _variant(engine: Engine) -> Variant | General:
    """Drawing takes most of a leap's time, so a specialised build would gain little."""
    return GENERAL if engine.prepared.is_built_in else engine.variant._replace(n_states=0)


@functools.cache
def build_leap(variant: Variant | General) -> Any:
    parts_of = variant.assemble(in_a_leap=True)

    @register_jitable(error_model="numpy")
    def play_blocks(
        boxed: Minds,
        ledger: Ledger,
        signals: np.random.Generator,
        samples: np.random.Generator,
        last_round: int,
        most_blocks: int,
    ) -> None:
        clock, n_agents = ledger.clock, len(boxed.action)
        parts, by_tie = parts_of(boxed), is_heard_by_tie(boxed)
        for _ in range(most_blocks):
            length = min(last_round - clock[0], int(BLOCK_SHARE * clock[0]))
            midpoint = clock[0] + (length + 1) // 2
            minds = Minds(boxed.n_states, midpoint, *boxed[2:])
            _observe(minds, midpoint - ledger.observed[0], signals, ledger)
            ledger.observed[0] = midpoint
            _expect_counts(minds, max(0, length - 1) / 2)
            if by_tie:
                _expect_heard(minds, max(0, length - 1) / 2, ledger.heard)
            if length == 0:
                break
            for i in span(0, n_agents):
                parts.update(minds, i)
            if parts.in_probabilities:
                scores_to_logs(minds, 0, n_agents)
            settle(minds, 0, n_agents)
            parts.sharpen(minds, 0, n_agents)
            _declare(minds, length, samples, ledger)
            if by_tie:
                _hear(minds, samples, ledger)
            clock[0] += length

    return calling(_play, play_blocks, variant.name)


def _play(
    box: Box,
    ledger: Ledger,
    signals: np.random.Generator,
    samples: np.random.Generator,
    last_round: int,
    most_blocks: int,
) -> None:
    inner(box.minds, ledger, signals, samples, last_round, most_blocks)


@register_jitable(error_model="numpy")
def _observe(minds: Minds, rounds: int, rng: np.random.Generator, ledger: Ledger) -> None:
    chances, drawn = ledger.chances, ledger.drawn
    for i in range(len(minds.action)):
        if rounds and minds.informed[i]:
            first, n_signals = minds.first_chance[i], minds.n_signals[i]
            if minds.spread[i] > 0:
                mean_signal = rng.normal(chances[first], minds.true_spread[i] / math.sqrt(rounds))
                add_evidence(minds, i, mean_signal, rounds)
            else:
                multinomial(rng, rounds, chances[first : first + n_signals], drawn)
                for signal in range(n_signals):
                    add_evidence(minds, i, float(signal), drawn[signal])
            centre(minds, minds.log_private, i)


@register_jitable(error_model="numpy")
def _declare(minds: Minds, rounds: int, rng: np.random.Generator, ledger: Ledger) -> None:
    drawn, said = ledger.drawn, ledger.said
    talk, odds, counts = minds.talk, minds.odds, minds.counts
    silence, samples = talk.silence, talk.samples
    for i in range(len(counts)):
        spoken = rounds - binomial(rng, rounds, silence[i]) if len(silence) else rounds
        multinomial(rng, spoken * samples[i] if len(samples) else spoken, odds[i], drawn)
        for state in range(minds.n_states):
            said[i, state] = drawn[state]
            counts[i, state] += drawn[state]


@register_jitable(error_model="numpy")
def _hear(minds: Minds, rng: np.random.Generator, ledger: Ledger) -> None:
    for i in range(len(minds.action)):
        for tie in ties(minds, i):
            for state in range(minds.n_states):
                said = ledger.said[minds.neighbour[tie], state]
                ledger.heard[tie, state] += said - binomial(rng, said, minds.talk.loss[i])


@compiled
def _declarations_per_odds(minds: Minds, i: int, rounds: float) -> float:
    talk = minds.talk
    spoken = rounds * (1 - talk.silence[i]) if len(talk.silence) else rounds
    return float(spoken * talk.samples[i] if len(talk.samples) else spoken) / total_odds(minds, i)


@compiled
def _expect_counts(minds: Minds, rounds_ahead: float) -> None:
    """Set the counts that the rule reads to where everyone's latest belief would take them."""
    for i in range(len(minds.action)):
        per_odds = _declarations_per_odds(minds, i, rounds_ahead)
        for state in range(minds.n_states):
            minds.belief[i, state] = minds.counts[i, state] + per_odds * minds.odds[i, state]
            minds.log_counts[i, state] = log(minds.belief[i, state])


@compiled
def _expect_heard(minds: Minds, rounds_ahead: float, heard: Floats) -> None:
    for i in range(len(minds.action)):
        for tie in ties(minds, i):
            j = minds.neighbour[tie]
            per_odds = _declarations_per_odds(minds, j, rounds_ahead * (1 - minds.talk.loss[i]))
            for state in range(minds.n_states):
                expected = heard[tie, state] + per_odds * minds.odds[j, state]
                minds.talk.held_counts[tie, state] = expected
    refresh_logs(minds, 0, len(heard))

"""The arithmetic that every rule shares. `model/engine/round.py` puts it in order."""

import math

import numpy as np

from ...common.arrays import Floats
from .draws import SAMPLES, SIGNAL_ANGLES, SIGNALS, draw
from .minds import Minds
from .numerics import LOG_ZERO, compiled, exp, log

# Work with several passes takes the agents in batches that stay in the processor's cache.
CACHED_AGENTS = 256


@compiled
def draw_signal(minds: Minds, i: int) -> float:
    chance = draw(minds, minds.seeds[SIGNALS], i)
    first = minds.first_chance[i]
    if minds.spread[i] > 0:
        angle = 2 * math.pi * draw(minds, minds.seeds[SIGNAL_ANGLES], i)
        noise = math.sqrt(-2 * math.log(1 - chance)) * math.cos(angle)  # Box-Muller
        return float(minds.signal_cdf[first] + minds.true_spread[i] * noise)
    signal, candidates = 0, np.int64(minds.n_signals[i])
    while candidates > 2:
        half = candidates >> 1
        signal += half * (chance >= minds.signal_cdf[np.uint64(first + signal + half - 1)])
        candidates -= half
    # Outside the loop, this last step is compiled without a branch for chance to decide.
    return float(
        signal + (candidates - 1) * (chance >= minds.signal_cdf[np.uint64(first + signal)])
    )


@compiled
def add_evidence(minds: Minds, i: int, signal: float, times: int) -> None:
    """Equation 2, in logs: Bayes' rule on a signal seen so many times."""
    first = minds.first_signal[i]
    if minds.spread[i] > 0:
        noise = (signal - minds.expected[first]) / minds.spread[i]
        for state in range(minds.n_states):
            gap = minds.evidence[first, state] / minds.spread[i]
            _add(minds, i, state, times * (gap * (noise - gap / 2)))
    else:
        row = np.uint64(first + int(signal))
        for state in range(minds.n_states):
            _add(minds, i, state, times * minds.evidence[row, state])


@compiled
def _add(minds: Minds, i: int, state: int, log_likelihood: float) -> None:
    minds.log_likelihood[i, state] += log_likelihood
    minds.log_private[i, state] += log_likelihood


@compiled
def learn_privately(minds: Minds, i: int, signal: float) -> None:
    minds.signal[i] = signal
    add_evidence(minds, i, signal, 1)
    centre(minds, minds.log_private, i)


@compiled
def observe(minds: Minds, start: int, stop: int, report: bool) -> None:
    """One signal each. One that tells nothing changes nothing, and is drawn only to `report` it."""
    if report:
        for i in span(start, stop):
            if not minds.informed[i]:
                minds.signal[i] = draw_signal(minds, i)
    # Three short passes run faster than one long one, in which each step waits for the last.
    informed = minds.informed_agents[minds.informed_before[start] : minds.informed_before[stop]]
    for i in informed:
        minds.signal[i] = draw_signal(minds, i)
        for state in range(minds.n_states):
            minds.log_likelihood[i, state] = 0.0
    for i in informed:
        add_evidence(minds, i, minds.signal[i], 1)
    for i in informed:
        centre(minds, minds.log_private, i)


@compiled
def centre(minds: Minds, logs: Floats, i: int) -> None:
    """Shift row i so that its largest entry is 0."""
    top = logs[i, 0]
    for state in range(1, minds.n_states):
        top = logs[i, state] if logs[i, state] > top else top
    for state in range(minds.n_states):
        logs[i, state] -= top


@compiled
def log_total(minds: Minds, centred_logs: Floats, i: int) -> float:
    """What to subtract from row i to make it the log of a distribution."""
    total = 0.0
    for state in range(minds.n_states):
        total += exp(centred_logs[i, state])
    return log(total)


@compiled
def span(start: int, stop: int) -> range:
    return range(np.uint32(start), np.uint32(stop))


@compiled
def adopt_beliefs(minds: Minds, start: int, stop: int, report: bool) -> None:
    """A sample needs only the odds, so the beliefs themselves are worked out only to `report`."""
    for first in range(start, stop, CACHED_AGENTS):
        last = min(first + CACHED_AGENTS, stop)
        settle(minds, first, last)
        if report:
            normalise(minds, first, last)


@compiled
def settle(minds: Minds, start: int, stop: int) -> None:
    """Turn scores into odds, of which each agent's largest is 1."""
    for i in span(start, stop):
        if minds.stubborn[i] >= 0:
            for state in range(minds.n_states):
                minds.score[i, state] = 0.0 if state == minds.stubborn[i] else LOG_ZERO
        centre(minds, minds.score, i)
    scores, odds = minds.score[start:stop].flat, minds.odds[start:stop].flat
    for entry in range((stop - start) * minds.n_states):
        odds[entry] = exp(scores[entry])


@compiled
def total_odds(minds: Minds, i: int) -> float:
    total = minds.odds[i, 0]
    for state in range(1, minds.n_states):
        total += minds.odds[i, state]
    return float(total)


@compiled
def normalise(minds: Minds, start: int, stop: int) -> None:
    """Turn odds into beliefs."""
    for i in span(start, stop):
        minds.scratch[i] = total_odds(minds, i)
        scale = 1 / minds.scratch[i]
        for state in range(minds.n_states):
            minds.belief[i, state] = minds.odds[i, state] * scale
    _take_logs(minds.scratch[start:stop])
    for i in span(start, stop):
        log_of_total = minds.scratch[i]
        for state in range(minds.n_states):
            minds.log_belief[i, state] = minds.score[i, state] - log_of_total


@compiled
def sample(minds: Minds, i: int) -> int:
    """One draw from her belief."""
    target = draw(minds, minds.seeds[SAMPLES], i) * total_odds(minds, i)
    action, below = 0, 0.0
    for state in range(minds.n_states - 1):
        below += minds.odds[i, state]
        action += below <= target
    return action


@compiled
def count(minds: Minds, start: int, stop: int) -> None:
    """Equation 1: add each declaration to the counts."""
    for first in range(start, stop, CACHED_AGENTS):
        _count(minds, first, min(first + CACHED_AGENTS, stop))


@compiled
def _count(minds: Minds, start: int, stop: int) -> None:
    for i in span(start, stop):
        if minds.action[i] >= 0:  # silence adds nothing
            declared = np.uint16(minds.action[i])
            times = minds.counts[i, declared] + 1
            minds.counts[i, declared] = minds.scratch[i] = times
    _take_logs(minds.scratch[start:stop])
    for i in span(start, stop):
        if minds.action[i] >= 0:
            minds.log_counts[i, np.uint16(minds.action[i])] = minds.scratch[i]


@compiled
def _take_logs(values: Floats) -> None:
    for entry in range(len(values)):
        values[entry] = log(values[entry])

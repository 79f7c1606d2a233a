"""What she says: the options `sharpness`, `lapse`, `silence` and `samples`."""

import math

import numpy as np

from .kernel.draws import MORE_SAMPLES, SILENCES, as_seed, binomial, draw
from .kernel.minds import Minds
from .kernel.numerics import TIE, compiled, exp
from .kernel.stages import span, total_odds


@compiled
def sharpen_and_lapse(minds: Minds, start: int, stop: int) -> None:
    """Her odds of declaring each state become belief ^ sharpness, mixed with a uniform guess.

    A stubborn agent goes on declaring her own state.
    """
    talk = minds.talk
    if len(talk.sharpness):
        for i in span(start, stop):
            _sharpen_logs(minds, i, talk.sharpness[i] if minds.stubborn[i] < 0 else 1.0)
        odds = minds.odds[start:stop].flat
        for entry in range((stop - start) * minds.n_states):
            odds[entry] = exp(odds[entry])
    if len(talk.lapse):
        for i in span(start, stop):
            lapse = talk.lapse[i] if minds.stubborn[i] < 0 else 0.0
            guess = lapse * total_odds(minds, i) / minds.n_states
            for state in range(minds.n_states):
                minds.odds[i, state] = (1 - lapse) * minds.odds[i, state] + guess


@compiled
def _sharpen_logs(minds: Minds, i: int, sharpness: float) -> None:
    favoured = 0.0  # the largest score; a liar favours the least
    if sharpness < 0:
        for state in range(minds.n_states):
            favoured = min(favoured, minds.score[i, state])
    ignored = TIE if abs(sharpness) == math.inf else 0.0
    for state in range(minds.n_states):
        gap = minds.score[i, state] - favoured
        minds.odds[i, state] = sharpness * gap if abs(gap) > ignored else 0.0


@compiled
def fall_silent_or_say_more(minds: Minds, start: int, stop: int) -> None:
    """After each has chosen her `action`."""
    talk = minds.talk
    if len(talk.silence):
        for i in span(start, stop):
            is_silent = draw(minds, minds.seeds[SILENCES], i) < talk.silence[i]
            minds.action[i] = -1 if is_silent else minds.action[i]
    if len(talk.samples):
        # The last state holds the samples that are left, and gives some to each other in turn.
        last = minds.n_states - 1
        for i in span(start, stop):
            talk.more_samples[i, last] = (talk.samples[i] - 1) * (minds.action[i] >= 0)
        for state in range(last):
            for i in span(start, stop):
                drawn = _samples_on(minds, i, state, talk.more_samples[i, last])
                talk.more_samples[i, state] = drawn
                talk.more_samples[i, last] -= drawn


@compiled
def _samples_on(minds: Minds, i: int, state: int, left: int) -> int:
    if not left or not minds.odds[i, state]:
        return 0
    seed = as_seed(draw(minds, minds.seeds[MORE_SAMPLES] + np.uint64(state), i))
    return binomial(seed, left, minds.odds[i, state] / _odds_from(minds, i, state))


@compiled
def _odds_from(minds: Minds, i: int, first: int) -> float:
    """Added afresh, since subtracting from the total would lose a small remainder."""
    total = 0.0
    for state in range(first, minds.n_states):
        total += minds.odds[i, state]
    return total

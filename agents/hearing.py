"""What her listeners take in: several `samples`, and the options `loss` and `forgetting`."""

import numpy as np

from ..common.arrays import Floats
from .kernel.draws import LOSSES
from .kernel.minds import Minds
from .kernel.neighbours import ties
from .kernel.numerics import compiled, log, uniform
from .kernel.stages import span


@compiled
def count_more_samples(minds: Minds, start: int, stop: int) -> None:
    if len(minds.talk.samples):
        counts, logs = minds.counts[start:stop].flat, minds.log_counts[start:stop].flat
        more = minds.talk.more_samples[start:stop].flat
        for entry in range((stop - start) * minds.n_states):
            counts[entry] += more[entry]
            logs[entry] = log(float(counts[entry]))


@compiled
def hear_by_speaker(minds: Minds, start: int, stop: int) -> None:
    """Nothing is lost and all forget alike, so one row serves all of a speaker's listeners."""
    count_more_samples(minds, start, stop)
    _forget(minds.talk.held_counts[start:stop], minds.talk.forgetting[0])
    for j in span(start, stop):
        _take_in(minds, minds.talk.held_counts, j, j, 1.0)
    refresh_logs(minds, start, stop)


@compiled
def hear_by_tie(minds: Minds, start: int, stop: int) -> None:
    count_more_samples(minds, start, stop)
    talk, seed = minds.talk, minds.seeds[LOSSES]
    before = np.uint64(minds.round * len(minds.neighbour))
    for i in span(start, stop):
        if len(talk.forgetting):
            held = talk.held_counts[minds.first_tie[i] : minds.first_tie[i + 1]]
            _forget(held, talk.forgetting[i])
            _forget(talk.own_counts[i : i + 1], talk.forgetting[i])
            _take_in(minds, talk.own_counts, i, i, 1.0)
        loss = talk.loss[i] if len(talk.loss) else 0.0
        for tie in ties(minds, i):
            # -1 if it is lost, from the sign bit: a processor cannot predict a branch on a coin.
            lost = np.float64(uniform(seed, before + np.uint64(tie)) - loss).view(np.int64) >> 63
            j = minds.neighbour[tie]
            talk.held_action[tie] = minds.action[j] | lost
            _take_in(minds, talk.held_counts, tie, j, 1.0 + lost)
    refresh_logs(minds, minds.first_tie[start], minds.first_tie[stop])


@compiled
def _forget(rows: Floats, share: float) -> None:
    counts = rows.flat
    for entry in range(rows.size):
        counts[entry] = 1 + (1 - share) * (counts[entry] - 1)


@compiled
def _take_in(minds: Minds, held: Floats, row: int, speaker: int, arrived: float) -> None:
    talk, action = minds.talk, minds.action[speaker]
    held[row, np.uint16(max(action, 0))] += arrived * (action >= 0)
    if len(talk.samples):
        for state in range(minds.n_states):
            held[row, state] += arrived * talk.more_samples[speaker, state]


@compiled
def refresh_logs(minds: Minds, first_row: int, last_row: int) -> None:
    counts: Floats = minds.talk.held_counts[first_row:last_row]
    values, logs = counts.flat, minds.talk.held_logs[first_row:last_row].flat
    for entry in range(len(counts) * minds.n_states):
        logs[entry] = log(values[entry])


@compiled
def recall(minds: Minds, i: int, actions: bool, counts: bool, logs: bool) -> None:
    """Lay out what she holds by speaker, which is where every rule looks for it.

    Her own row is what she recalls having said. The flags say which arrays the rule reads.
    """
    talk, forgets = minds.talk, len(minds.talk.forgetting) > 0
    if actions:
        talk.action[i] = minds.action[i]
    for state in range(minds.n_states):
        if counts:
            talk.counts[i, state] = talk.own_counts[i, state] if forgets else minds.counts[i, state]
        if logs:
            talk.log_counts[i, state] = (
                log(talk.own_counts[i, state]) if forgets else minds.log_counts[i, state]
            )
    for tie in ties(minds, i):
        j = minds.neighbour[tie]
        if actions:
            talk.action[j] = talk.held_action[tie]
        for state in range(minds.n_states):
            if counts:
                talk.counts[j, state] = talk.held_counts[tie, state]
            if logs:
                talk.log_counts[j, state] = talk.held_logs[tie, state]

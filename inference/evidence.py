"""What the recorded signals say about the state, whatever the rule."""

import numpy as np
from scipy.special import stdtrit

from ..agents.likelihoods import Likelihoods
from ..common.arrays import Floats, Integers
from .sample import Sample

# Evidence that differs by less is a tie.
LEAST_EVIDENCE = 1e-6
# Reversed codes show within this many pairs of agent and round, so the rest is not examined.
MOST_EXAMINED = 20_000
# High, since neighbours who are wrong together can also lead people away from their own signals.
CONFIDENCE = 0.995


def _evidence(signals: Floats, likelihoods: Likelihoods) -> Floats:
    """(rounds, agents, states): each signal's log-likelihood, less its mean over the states."""
    spread, is_seen = likelihoods.spread, ~np.isnan(signals)
    rows = likelihoods.first + np.where(is_seen & (spread == 0), signals, 0).astype(int)
    logs = likelihoods.evidence(0)[rows]
    normal = spread > 0
    noise = signals[:, normal, None] - likelihoods.table[likelihoods.first[normal]]
    logs[:, normal] = -np.square(noise / spread[normal, None]) / 2
    logs[~is_seen] = 0
    centred: Floats = logs - logs.mean(axis=2, keepdims=True)
    return centred


def favoured_states(sample: Sample, likelihoods: Likelihoods) -> Integers:
    """By declaration: the state that all signals of its group make likeliest, or -1 for a tie."""
    by_group = np.zeros((sample.parts.max() + 1, likelihoods.n_states))
    np.add.at(by_group, sample.parts, _evidence(sample.record.signals, likelihoods).sum(axis=0))
    second, first = np.sort(by_group)[:, -2:].T
    states = np.where(first - second > LEAST_EVIDENCE, by_group.argmax(axis=1), -1)
    return states[sample.parts[sample.record.is_scored.nonzero()[1]]]


def contradicts_signals(sample: Sample, likelihoods: Likelihoods) -> bool:
    """Whether people clearly tend to declare what their own signals so far speak against."""
    n_rounds = max(MOST_EXAMINED // len(sample.by_agent), 1)
    signals, actions, is_scored = sample.record
    signals, actions, is_scored = signals[:n_rounds], actions[:n_rounds], is_scored[:n_rounds]
    rounds, agents = is_scored.nonzero()
    support = _evidence(signals, likelihoods).cumsum(axis=0)[rounds, agents, actions[is_scored]]
    is_telling = np.abs(support) > LEAST_EVIDENCE
    people = np.unique(agents[is_telling], return_inverse=True)[1]
    against = -np.sign(support[is_telling])
    if people.any():
        against = np.bincount(people, against)
    if (n := len(against)) < 2 or is_telling.sum() < 10:
        return False
    return bool(against.mean() > stdtrit(n - 1, CONFIDENCE) * against.std(ddof=1) / n**0.5)

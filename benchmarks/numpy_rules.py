"""The rival rules in vectorised NumPy, as speed baselines.

Like the model, each keeps a private belief, draws a sample and counts it. Unlike the model, the
linear ones work in plain probabilities, which is quicker but underflows in long runs.
"""

import numpy as np
import scipy.sparse as sp
from baselines import SELF_CONFIDENCE, VectorisedNumpy

DELTA = 0.1


def normalised(odds):
    return odds / odds.sum(1, keepdims=True)


def softmax(logs):
    return normalised(np.exp(logs - logs.max(1, keepdims=True)))


class NumpyRule(VectorisedNumpy):
    def __init__(self, graph, likelihoods, rule):
        super().__init__(graph, likelihoods)
        n, m = self.counts.shape
        self.whole = sp.csr_array(self.trust + SELF_CONFIDENCE * sp.eye_array(n))
        self.belief = self.declared = np.full((n, m), 1 / m)
        self.logs = np.zeros((n, m))
        self.update = getattr(self, rule.replace("-", "_"))

    def advance(self, rounds):
        n, m = self.counts.shape
        everyone, one_hot = np.arange(n), np.eye(m)
        for _ in range(rounds):
            signals = (self.rng.random((n, 1)) > self.signal_cdf).sum(1)
            seen = self.log_likelihood[everyone, signals]
            self.log_private += seen
            self.belief = self.update(seen)
            actions = (self.rng.random((n, 1)) > self.belief.cumsum(1)[:, :-1]).sum(1)
            self.counts[everyone, actions] += 1
            if self.update in (self.sampled_linear, self.majority):
                self.declared = one_hot[actions]

    def own_share(self, seen):
        return SELF_CONFIDENCE * normalised(self.belief * np.exp(seen))

    def linear(self, seen):
        return self.own_share(seen) + self.trust @ self.belief

    def sampled_linear(self, seen):
        return self.own_share(seen) + self.trust @ self.declared

    def log_linear(self, seen):
        self.logs = self.whole @ (self.logs + seen)
        return softmax(self.logs)

    def adaptive(self, seen):
        self.logs = self.whole @ ((1 - DELTA) * self.logs + DELTA * seen)
        return softmax(self.logs)

    def min(self, seen):
        heard = np.minimum.reduceat(self.belief[self.whole.indices], self.whole.indptr[:-1])
        return normalised(np.minimum(heard, softmax(self.log_private)))

    def degroot(self, seen):
        return self.whole @ self.belief if self.counts[0].sum() > len(seen[0]) else softmax(seen)

    def min_samples(self, seen):
        shares = self.counts / self.counts.max(1, keepdims=True)
        heard = np.minimum.reduceat(shares[self.trust.indices], self.trust.indptr[:-1])
        own = np.exp(self.log_private - self.log_private.max(1, keepdims=True))
        return normalised(np.minimum(heard, own))

    def majority(self, seen):
        votes = self.whole @ self.declared if self.counts[0].sum() > len(seen[0]) else seen
        wins = votes == votes.max(1, keepdims=True)
        return np.where(wins.sum(1, keepdims=True) == 1, wins, self.declared)

    def isolated(self, seen):
        return softmax(self.log_private)

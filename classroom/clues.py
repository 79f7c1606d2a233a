"""What each seat knows for itself: its signals, what they mean, and whom it hears."""

from typing import Any

import numpy as np

from ..agents import Gaussian
from ..common.arrays import Floats
from ..model import Society


class Clues:
    def __init__(self, society: Society) -> None:
        self.latest: dict[int, float] = {}
        self._so_far: list[list[float]] = [[] for _ in society.nodes]
        self._meanings = [_meaning(society, i) for i in range(society.n_agents)]
        # Those whom she trusts most come first.
        trust = society.trust
        spans = zip(trust.indptr[:-1], trust.indptr[1:], strict=True)
        self.neighbours: dict[int, list[int]] = {
            seat: (trust.indices[a:b][np.argsort(-trust.data[a:b], kind="stable")] + 1).tolist()
            for seat, (a, b) in enumerate(spans, 1)
        }

    def add(self, signals: Floats) -> None:
        self.latest = dict(enumerate(signals.tolist(), 1))
        for so_far, signal in zip(self._so_far, self.latest.values(), strict=True):
            so_far.append(signal)

    def of(self, seat: int) -> dict[str, Any]:
        meaning, so_far = self._meanings[seat - 1], self._so_far[seat - 1]
        if "means" in meaning:
            return meaning | {"signal": so_far[-1], "average": sum(so_far) / len(so_far)}
        tally = [so_far.count(signal) for signal in range(len(meaning["chances"][0]))]
        return meaning | {"signal": int(so_far[-1]), "tally": tally}


def _meaning(society: Society, i: int) -> dict[str, Any]:
    """By the likelihood that she believes in, which says nothing of the truth."""
    likelihood, prior = society.likelihoods[i], np.exp(society.log_priors[i])
    meaning: dict[str, Any] = {} if np.allclose(prior, prior[0]) else {"prior": prior.tolist()}
    if isinstance(likelihood, Gaussian):
        return meaning | {"means": list(likelihood.means), "spread": likelihood.spread}
    return meaning | {"chances": likelihood.tolist()}

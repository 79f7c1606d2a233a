"""A short cut for the paper's rule, whose scores are linear in self-confidence.

Two replays, at self-confidence 0 and 1, then give the scores at every value. What is left is a
conditional logit, with exact derivatives.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ..agents import RULES, Rule
from ..agents.kernel.numerics import exp, log
from ..common.arrays import Flags, Floats, Integers
from ..model.engine.compiling import MOST_UNROLLED, entry_point
from ..model.society.society import Society
from .likelihood import Likelihood
from .maximising import climb
from .surface import Point, Surface

BATCH = 1024
# A search in much data begins at the peak of about this many declarations, spread through it.
PILOT = 30_000


def is_logit(rule: Rule, society: Society, free: Sequence[str]) -> bool:
    """With many states, the scores would take too much memory."""
    is_plain = "lapse" not in society.options and society.n_states <= MOST_UNROLLED
    return rule == RULES["belief-samples"] and is_plain and free == ["self_confidence", "sharpness"]


class LogitSurface(Surface):
    def __init__(self, likelihood: Likelihood, heard: Floats, shift: Floats) -> None:
        """The score of each other state, less that of the declared one, is heard + a_ii shift."""
        super().__init__(likelihood)
        self._heard, self._shift, self.size = heard, shift, heard.shape[1]
        self._latest: tuple[list[float], Floats] = [], np.empty(0)

    @classmethod
    def of(cls, likelihood: Likelihood) -> Self:
        heard, own = (likelihood.score_gaps(np.array([weight, 1.0])) for weight in (0, 1))
        return cls(likelihood, heard, np.subtract(own, heard, out=own))

    def of_some(self, kept: Flags | slice) -> Self:
        heard, shift = (np.ascontiguousarray(it[:, kept]) for it in (self._heard, self._shift))
        return type(self)(self.likelihood, heard, shift)

    def only_peak(self) -> Point:
        start = np.array([parameter.start for parameter in self.likelihood.free], float)
        if self.size > 4 * PILOT:
            pilot = self.of_some(slice(None, None, self.size // PILOT))
            start = climb(pilot, pilot.at(start), range(2), enough=1e-3).values
        return climb(self, self.at(start), range(2))

    def _sums(self, values: Floats) -> Floats:
        if self._latest[0] != (listed := values.tolist()):
            self._latest = listed, _logit_sums(self._heard, self._shift, *listed)
        return self._latest[1]

    def height(self, values: Floats) -> float:
        return float(self._sums(values)[0])

    def derivatives(self, values: Floats, moving: Sequence[int]) -> tuple[Floats, Floats]:
        sums, by_chain_rule = self._sums(values), np.array([values[1], 1])
        information = sums[[[3, 4], [4, 5]]] * np.outer(by_chain_rule, by_chain_rule)
        return (sums[1:3] * by_chain_rule)[moving], information[np.ix_(moving, moving)]

    def curvature(self, peak: Point, smooth: Integers, steps: Floats) -> Floats:
        return self.derivatives(peak.values, smooth.tolist())[1] * np.outer(steps, steps)


@entry_point
def _logit_sums(heard: Floats, shift: Floats, weight: float, sharpness: float) -> Floats:
    """The log-likelihood, then minus the means of `shift` and the score, then their covariances.

    Each pass over a batch is kept simple enough to vectorise.
    """
    lanes, work = np.zeros((6, BATCH)), np.empty((7, BATCH))
    top, total, u, v, uu, uv, vv = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    for first in range(0, heard.shape[1], BATCH):
        size = min(BATCH, heard.shape[1] - first)
        work[:] = 0.0
        for state in range(len(heard)):
            h, x = heard[state, first:], shift[state, first:]
            for d in range(size):
                score = sharpness * (h[d] + weight * x[d])
                top[d] = score if score > top[d] else top[d]
        for d in range(size):
            total[d] = exp(-top[d])
        for state in range(len(heard)):
            h, x = heard[state, first:], shift[state, first:]
            for d in range(size):
                y = h[d] + weight * x[d]
                odds, x_d = exp(sharpness * y - top[d]), x[d]
                total[d] += odds
                u[d] += odds * x_d
                v[d] += odds * y
                uu[d] += odds * x_d * x_d
                uv[d] += odds * x_d * y
                vv[d] += odds * y * y
        for d in range(size):
            lanes[0, d] -= top[d] + log(total[d])
        for d in range(size):
            share = 1 / total[d]
            mean_u, mean_v = u[d] * share, v[d] * share
            lanes[1, d] -= mean_u
            lanes[2, d] -= mean_v
            lanes[3, d] += uu[d] * share - mean_u * mean_u
            lanes[4, d] += uv[d] * share - mean_u * mean_v
            lanes[5, d] += vv[d] * share - mean_v * mean_v
    sums: Floats = lanes.sum(axis=1)
    return sums

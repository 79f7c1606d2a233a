"""The log-likelihood as a function of the free parameters, with its derivatives."""

import contextlib
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Flags, Floats, Integers
from ..common.errors import InputError
from .likelihood import Likelihood
from .parameters import WEIGHTS

# The step of a first difference, as a share of the parameter's scale.
STEP = 1e-7


class Point(NamedTuple):
    values: Floats
    height: float  # the log-likelihood


class Surface:
    """Of all the scored declarations, or of those that are `kept`. Derivatives are differences."""

    def __init__(self, likelihood: Likelihood, kept: Flags | None = None) -> None:
        self.likelihood, self._kept = likelihood, kept
        self.least, self.most = likelihood.least, likelihood.most
        self.is_weight = np.array([name in WEIGHTS for name in likelihood.names], bool)
        self.is_sharpness = np.array([name == "sharpness" for name in likelihood.names], bool)
        self.size = likelihood.size if kept is None else int(kept.sum())
        self._slopes: tuple[object, Floats] = None, np.empty(0)

    def of_some(self, kept: Flags) -> "Surface":
        return Surface(self.likelihood, kept)

    def _terms(self, values: Floats) -> Floats:
        terms = self.likelihood(values)
        return terms if self._kept is None else terms[self._kept]

    def height(self, values: Floats) -> float:
        return float(self._terms(values).sum())

    def at(self, values: Floats) -> Point:
        values = np.minimum(np.maximum(values, self.least), self.most)
        try:
            return Point(values, self.height(values))
        except InputError:  # a user's rule breaks down at these values
            return Point(values, -math.inf)

    def scales(self, values: Floats) -> Floats:
        pairs = zip(self.likelihood.free, values.tolist(), strict=True)
        return np.array([parameter.scale(value) for parameter, value in pairs], float)

    def slopes(self, values: Floats, moving: Sequence[int]) -> Floats:
        """(moving parameters, declarations): the derivative of each term."""
        key = values.tolist(), list(moving)
        if self._slopes[0] != key:
            here, steps = self._terms(values), STEP * self.scales(values)
            # Sharpness magnifies a weight's step, but a step must not be lost in rounding.
            shrunk = np.maximum(steps / (1 + values @ self.is_sharpness), STEP * values / 100)
            steps = np.where(self.is_weight, shrunk, steps)
            slopes = np.zeros((len(moving), len(here)))
            for row, k in zip(slopes, moving, strict=True):
                step = steps[k] if values[k] + steps[k] <= self.most[k] else -steps[k]
                moved = with_value(values, k, values[k] + step)
                with contextlib.suppress(InputError):
                    np.subtract(self._terms(moved), here, out=row)
                    row /= step
            self._slopes = key, slopes
        return self._slopes[1]

    def derivatives(self, values: Floats, moving: Sequence[int]) -> tuple[Floats, Floats]:
        """The gradient, and the slopes' outer product, which stands in for the curvature."""
        slopes = self.slopes(values, moving)
        return slopes.sum(axis=1), slopes @ slopes.T

    def curvature(self, peak: Point, smooth: Integers, steps: Floats) -> Floats:
        """The observed information about the `smooth` parameters, in units of their `steps`."""
        moves = np.eye(len(peak.values))[smooth] * steps[:, None]

        def bend(move: Floats) -> float:
            return sum(peak.height - self.at(peak.values + it).height for it in (move, -move))

        curvature = np.diag([bend(move) for move in moves])
        for j, k in itertools.combinations(range(len(smooth)), 2):
            both = bend(moves[j] + moves[k]) - curvature[j, j] - curvature[k, k]
            curvature[j, k] = curvature[k, j] = both / 2
        return curvature


def with_value(values: Floats, k: int, value: float) -> Floats:
    changed = values.copy()
    changed[k] = value
    return changed

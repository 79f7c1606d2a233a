"""The search for the values under which the declarations are likeliest."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..common.arrays import Flags, Floats
from ..common.errors import InputError
from .likelihood import Likelihood

# The step of a first difference, as a share of the parameter's scale.
STEP = 1e-7
# A climb ends once a step gains less than this much log-likelihood for each declaration.
TOLERANCE = 1e-11
# Log-likelihoods that differ by less are the same.
SAME = 1e-6
MOST_CLIMBS = 8
MOST_TRIALS = 400
N_STARTS = 3
N_SCANNED = 100


class Point(NamedTuple):
    values: Floats
    height: float  # the log-likelihood


class Surface:
    """The log-likelihood of all the scored declarations, or of those that are `kept`."""

    def __init__(self, likelihood: Likelihood, kept: Flags | None = None) -> None:
        self.likelihood, self._kept = likelihood, kept
        self.least, self.most = likelihood.least, likelihood.most
        self._slopes: tuple[object, Floats] = None, np.empty(0)

    def terms(self, values: Floats) -> Floats:
        terms = self.likelihood(values)
        return terms if self._kept is None else terms[self._kept]

    def at(self, values: Floats) -> Point:
        values = np.minimum(np.maximum(values, self.least), self.most)
        try:
            return Point(values, float(self.terms(values).sum()))
        except InputError:  # a user's rule breaks down at these values
            return Point(values, -math.inf)

    def scales(self, values: Floats) -> Floats:
        pairs = zip(self.likelihood.free, values.tolist(), strict=True)
        return np.array([parameter.scale(value) for parameter, value in pairs], float)

    def slopes(self, values: Floats, moving: Sequence[int]) -> Floats:
        """(moving parameters, declarations): the derivative of each term."""
        key = values.tolist(), list(moving)
        if self._slopes[0] != key:
            here, steps = self.terms(values), STEP * self.scales(values)
            slopes = np.zeros((len(moving), len(here)))
            for row, k in zip(slopes, moving, strict=True):
                step = steps[k] if values[k] + steps[k] <= self.most[k] else -steps[k]
                if self.at(moved := with_value(values, k, values[k] + step)).height > -math.inf:
                    np.subtract(self.terms(moved), here, out=row)
                    row /= step
            self._slopes = key, slopes
        return self._slopes[1]


def with_value(values: Floats, k: int, value: float) -> Floats:
    changed = values.copy()
    changed[k] = value
    return changed


def search(surface: Surface, has_one_maximum: bool) -> Point:
    """Climb from the best of a grid of trials, since a rule may have several peaks."""
    free = surface.likelihood.free
    start = np.array([parameter.start for parameter in free], float)
    surface.terms(start)  # a fault in the rule shows here, with its message
    starts = [surface.at(start)]
    if not has_one_maximum:
        trials = [parameter.trials for parameter in free]
        if math.prod(map(len, trials)) <= MOST_TRIALS:
            grid = np.array(list(itertools.product(*trials)), float)
        else:
            choose = np.random.default_rng(0).choice
            grid = np.column_stack([choose(values, MOST_TRIALS) for values in trials])
        # Keyed by height, so that a parameter without effect does not fill the list with twins.
        tried = {point.height: point for point in (*map(surface.at, grid), *starts)}
        heights = sorted(tried.keys() - {-math.inf}, reverse=True)
        starts = [tried[height] for height in heights[:N_STARTS]]
    everything = range(len(free))
    return across_plateaus(surface, _highest([climb(surface, it, everything) for it in starts]))


def across_plateaus(surface: Surface, point: Point) -> Point:
    """A parameter that acts in steps, as weights do on a majority, has no slope to follow."""
    everything = range(len(point.values))
    for k in np.flatnonzero(~surface.slopes(point.values, everything).any(axis=1)).tolist():
        best = _highest(scan(surface, point, k))
        if best.height > point.height + SAME:
            point = climb(surface, best, everything)
    return point


def scan(surface: Surface, point: Point, k: int) -> list[Point]:
    parameter = surface.likelihood.free[k]
    is_open = any(parameter.is_open)
    low, high = (parameter.trials[0], parameter.trials[-1]) if is_open else parameter[2:4]
    values = low + (high - low) * (np.arange(N_SCANNED) + 0.5) / N_SCANNED
    return [surface.at(with_value(point.values, k, value)) for value in values]


def _highest(points: list[Point]) -> Point:
    return max(points, key=lambda point: point.height)


def climb(surface: Surface, point: Point, moving: Sequence[int], enough: float = 0) -> Point:
    """To the nearest peak, by the parameters that are `moving`, or to within `enough` of it."""
    if not moving or point.height == -math.inf:
        return point
    for _ in range(MOST_CLIMBS):
        slopes = surface.slopes(point.values, moving)
        tolerance = max(enough, TOLERANCE * slopes.shape[1])
        axes = _round_axes(slopes, surface.scales(point.values)[moving])
        if np.square(slopes.sum(axis=1) @ axes).sum() < tolerance:
            break
        last, point = point, _climb_along(surface, point, moving, axes, tolerance)
        if point.height - last.height < 10 * tolerance:
            break
    return point


def _round_axes(slopes: Floats, scales: Floats) -> Floats:
    """Directions in which the peak is about round, so that the first step is nearly Newton's.

    The slopes' outer product stands in for the curvature. Adding 1 keeps steps within scale.
    """
    sizes, directions = np.linalg.eigh(slopes @ slopes.T * np.outer(scales, scales))
    axes: Floats = scales[:, None] * directions / np.sqrt(np.maximum(sizes, 0) + 1)
    return axes


def _climb_along(
    surface: Surface, start: Point, moving: Sequence[int], axes: Floats, tolerance: float
) -> Point:
    origin, best = start.values[moving], start
    least, most = surface.least[moving], surface.most[moving]
    scales = surface.scales(start.values)[moving]

    def visit(position: Floats) -> Point:
        nonlocal best
        if not position.any():
            return start
        values, moved = start.values.copy(), origin + axes @ position
        for bound in (least, most):  # the optimiser meets a bound only up to rounding
            moved = np.where(np.abs(moved - bound) < 1e-10 * scales, bound, moved)
        values[moving] = moved
        point = surface.at(values)
        best = point if point.height > best.height else best
        return point

    def depth(position: Floats) -> float:
        return min(start.height - visit(position).height, 1e30)

    def gradient(position: Floats) -> Floats:
        if (point := visit(position)).height == -math.inf:
            return np.zeros(len(position))
        return -surface.slopes(point.values, moving).sum(axis=1) @ axes

    walls, room = np.vstack([axes, -axes]), np.concatenate([origin - least, most - origin])
    inside = {"type": "ineq", "fun": lambda at: walls @ at + room, "jac": lambda at: walls}
    options = {"ftol": tolerance, "maxiter": 40}
    minimize(
        depth, np.zeros(len(origin)), (), "SLSQP", gradient, constraints=inside, options=options
    )
    return best

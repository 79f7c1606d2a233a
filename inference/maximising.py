"""The search for the values under which the declarations are likeliest."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from ..common.arrays import Floats
from .surface import Point, Surface, with_value

# A climb ends once a step gains less than this much log-likelihood for each declaration.
TOLERANCE = 1e-11
# Log-likelihoods that differ by less are the same.
SAME = 1e-6
MOST_CLIMBS = 8
MOST_TRIALS = 400
N_STARTS = 2
N_SCANNED = 100


def search(surface: Surface) -> Point:
    """Climb from the best of a grid of trials, since a rule may have several peaks."""
    free = surface.likelihood.free
    start = np.array([parameter.start for parameter in free], float)
    first = Point(start, surface.height(start))  # a fault in the rule shows here, with its message
    trials = [parameter.trials for parameter in free]
    if math.prod(map(len, trials)) <= MOST_TRIALS:
        grid = np.array(list(itertools.product(*trials)), float)
    else:
        choose = np.random.default_rng(0).choice
        grid = np.column_stack([choose(values, MOST_TRIALS) for values in trials])
    # Keyed by height, so that a parameter without effect does not fill the list with twins.
    tried = {point.height: point for point in (*map(surface.at, grid), first)}
    ranked = [tried[height] for height in sorted(tried, reverse=True)]
    starts = {point.height: point for point in ranked[:N_STARTS]}
    # A second peak often lies far out: say, with much lapse and great sharpness.
    for k, values in enumerate(trials):
        far = next((point for point in ranked if point.values[k] == values[-1]), ranked[0])
        starts[far.height] = far
    peaks = [climb(surface, point, range(len(free))) for point in starts.values()]
    return across_plateaus(surface, _highest(peaks))


def across_plateaus(surface: Surface, point: Point) -> Point:
    """A parameter that acts in steps, as weights do on a majority, has no slope to follow."""
    everything = range(len(point.values))
    for k in np.flatnonzero(
        surface.derivatives(point.values, everything)[1].diagonal() == 0
    ).tolist():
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
    tolerance = max(enough, TOLERANCE * surface.size)
    for _ in range(MOST_CLIMBS):
        gradient, information = surface.derivatives(point.values, moving)
        axes = _round_axes(information, surface.scales(point.values)[moving])
        if np.square(gradient @ axes).sum() < tolerance:
            break
        last, point = point, _climb_along(surface, point, moving, axes, tolerance)
        if point.height - last.height < 10 * tolerance:
            break
    return point


def _round_axes(information: Floats, scales: Floats) -> Floats:
    """Directions in which the peak is about round, so that the first step is nearly Newton's.

    Adding 1 keeps steps within scale.
    """
    sizes, directions = np.linalg.eigh(information * np.outer(scales, scales))
    axes: Floats = scales[:, None] * directions / np.sqrt(np.maximum(sizes, 0) + 1)
    return axes


def _climb_along(
    surface: Surface, start: Point, moving: Sequence[int], axes: Floats, tolerance: float
) -> Point:
    """The climb moves in each weight times (1 + sharpness), instead of in the weight itself.

    Where the data fixes only their product, the likelihood has a long ridge. In these coordinates
    it is straight. Along a curved ridge, a climb needs thousands of trials.
    """
    origin, best = start.values[moving], start
    least, most = surface.least[moving], surface.most[moving]
    scales = surface.scales(start.values)[moving]
    is_weight, is_sharpness = surface.is_weight[moving], surface.is_sharpness[moving]
    # (parameters, axes): the relative growth of 1 + sharpness along each axis, for each weight.
    growth = np.outer(is_weight, is_sharpness @ axes / (1 + origin @ is_sharpness))

    near = 1e-8 * scales / (1 + is_weight * (origin @ is_sharpness))

    def stretch(position: Floats) -> Floats:
        return np.asarray(np.maximum(1 + growth @ position, 1e-12))

    def visit(position: Floats) -> Point:
        nonlocal best
        if not position.any():
            return start
        values, moved = start.values.copy(), origin + axes @ position / stretch(position)
        for bound in (least, most):  # the optimiser meets a bound only up to rounding
            moved = np.where(np.abs(moved - bound) < near, bound, moved)
        values[moving] = moved
        point = surface.at(values)
        best = point if point.height > best.height else best
        return point

    def depth(position: Floats) -> float:
        return min(start.height - visit(position).height, 1e30)

    def gradient(position: Floats) -> Floats:
        if (point := visit(position)).height == -math.inf:
            return np.zeros(len(position))
        slopes = surface.derivatives(point.values, moving)[0] / stretch(position)
        return np.asarray((slopes * (point.values[moving] - origin)) @ growth - slopes @ axes)

    room = np.concatenate([origin - least, most - origin])
    walls = np.vstack([axes, -axes]) + room[:, None] * np.vstack([growth, growth])
    inside = {"type": "ineq", "fun": lambda at: walls @ at + room, "jac": lambda at: walls}
    options = {"ftol": tolerance, "maxiter": 40}
    minimize(
        depth, np.zeros(len(origin)), (), "SLSQP", gradient, constraints=inside, options=options
    )
    return best

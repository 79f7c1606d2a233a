"""Standard errors, and intervals from the profile likelihood."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from ..common.arrays import Flags, Floats, Integers
from .maximising import SAME, climb, scan
from .surface import Point, Surface, with_value

QUANTILE = 0.975  # for 95% intervals
# An interval that spans this share of a parameter's range says nothing.
NEARLY_ALL = 0.9
# A limit matters if passing it would gain about this much log-likelihood.
LEAST_GAIN = 0.01

NO_EFFECT, NOT_DETERMINED, ONE_SIDED = "no effect", "not determined", "one-sided"
ON_BOUND, IN_STEPS, IRREGULAR = "on a bound", "acts in steps", "irregular peak"
STOPPED = "stopped by a limit"


class Estimate(NamedTuple):
    parameter: str
    estimate: float
    std_error: float
    low: float
    high: float
    note: str  # why the estimate or its error is missing


def estimates(surface: Surface, peak: Point, clusters: Integers | None) -> list[Estimate]:
    """`clusters` numbers each declaration's group from 0, if errors are to be clustered."""
    values, free = peak.values, surface.likelihood.free
    information = surface.derivatives(values, range(len(free)))[1].diagonal()
    has_slope = information > 0
    is_inside = (surface.least < values) & (values < surface.most)
    smooth = np.flatnonzero(has_slope & is_inside)
    covariance = np.full((len(free), len(free)), np.nan)
    spreads = 1 / np.sqrt(information + surface.scales(values) ** -2)
    covariance[np.ix_(smooth, smooth)] = inverse = _inverse_curvature(
        surface, peak, smooth, spreads
    )
    errors = np.sqrt(covariance.diagonal())
    # How far the signed root of the likelihood ratio goes, at the end of an interval.
    reach = np.full(len(free), ndtri(QUANTILE))
    if clusters is not None:
        slopes = surface.slopes(values, range(len(free)))
        n_groups, plain = clusters.max() + 1, errors.copy()
        for k, row in zip(smooth.tolist(), inverse @ slopes[smooth], strict=True):
            errors[k] = math.sqrt(np.square(np.bincount(clusters, row)).sum() / (1 - 1 / n_groups))
        # A parameter without an error borrows the largest widening of the others.
        widening = errors / plain
        widening[np.isnan(widening)] = np.nanmax([1, *widening])
        # With few groups a clustered error is often too small, so it may only widen an interval.
        reach = np.maximum(reach, stdtrit(n_groups - 1, QUANTILE) * widening)

    is_held = _is_held_back(surface, peak)
    is_cut_short = any(held and any(it.is_open) for it, held in zip(free, is_held, strict=True))
    found = []
    for k, parameter in enumerate(free):
        scanned = [] if has_slope[k] else scan(surface, peak, k)
        if scanned and all(abs(point.height - peak.height) < SAME for point in scanned):
            found.append(
                Estimate(parameter.name, math.nan, math.nan, math.nan, math.nan, NO_EFFECT)
            )
            continue
        profile = _Profile(surface, peak, k, covariance[k], spreads[k], reach[k])
        low, high = profile.end(-1, scanned), profile.end(1, scanned)
        holding = [profile.held_back_at(end) for end in (low, high)]
        # Where only the search's own limit ends an interval, the data gives it no end.
        is_false = [any(any(free[j].is_open) for j in held) for held in holding]
        low, high = -math.inf if is_false[0] else low, math.inf if is_false[1] else high
        value, error, note = float(values[k]), math.nan, ""
        if parameter.is_open[0] and low == parameter.least:
            low = -math.inf
        if parameter.is_open[1] and high == parameter.most:
            high = math.inf
        spanned = min(high, parameter.most) - max(low, parameter.least)
        is_all = (low <= parameter.least and high >= parameter.most) or (
            not any(parameter.is_open) and spanned > NEARLY_ALL * (parameter.most - parameter.least)
        )
        if is_cut_short or (any(holding) and not is_all):
            low, high = (-math.inf, math.inf) if is_all else (low, high)
            value, note = math.nan if math.isinf(high - low) else value, STOPPED
        elif is_all:
            value, note = math.nan, NOT_DETERMINED
        elif math.isinf(high - low):
            value, note = math.nan, ONE_SIDED
        elif not is_inside[k]:
            note = ON_BOUND
        elif not has_slope[k]:
            note = IN_STEPS
        elif math.isnan(error := float(errors[k])):
            note = IRREGULAR
        found.append(Estimate(parameter.name, value, error, low, high, note))
    return found


def _is_held_back(surface: Surface, point: Point) -> Flags:
    """By parameter: whether the fit would improve past a limit that the model itself lacks."""
    values, is_open = point.values, np.array([it.is_open for it in surface.likelihood.free], bool)
    below, above = is_open.reshape(-1, 2).T
    outward = 1 * ((above | surface.is_sharpness) & (values >= surface.most))
    outward -= below & (values <= surface.least)
    if not outward.any() or point.height == -math.inf:
        return np.zeros(len(values), bool)
    gradient, information = surface.derivatives(values, range(len(values)))
    gain = gradient**2 / (information.diagonal() + surface.scales(values) ** -2) / 2
    is_held: Flags = (outward * gradient > 0) & (gain > LEAST_GAIN)
    return is_held


def _inverse_curvature(surface: Surface, peak: Point, smooth: Integers, spreads: Floats) -> Floats:
    """NaN if the peak is a ridge."""
    if not len(smooth):
        return np.empty((0, 0))
    room = np.minimum(peak.values - surface.least, surface.most - peak.values)
    steps = np.minimum(0.01 * spreads, room)[smooth]
    curvature = surface.curvature(peak, smooth, steps)
    sizes = np.linalg.eigvalsh(curvature) if np.isfinite(curvature).all() else np.zeros(1)
    if sizes[0] <= 1e-6 * abs(sizes[-1]):
        return np.full(curvature.shape, np.nan)
    inverse: Floats = np.linalg.inv(curvature) * np.outer(steps, steps)
    return inverse


class _Profile:
    """The likelihood along parameter k, with the others at their best for each value."""

    def __init__(
        self,
        surface: Surface,
        peak: Point,
        k: int,
        covariances: Floats,
        spread: float,
        reach: float,
    ) -> None:
        self.surface, self.peak, self.k, self.reach = surface, peak, k, reach
        self.others = [j for j in range(len(peak.values)) if j != k]
        self.error = math.sqrt(covariances[k]) if covariances[k] > 0 else spread
        # A parameter on a bound has no covariance, but it may leave the bound as this one moves.
        self.is_regular = covariances[k] > 0 and not np.isnan(covariances).any()
        # The way that all move with this one, near the peak.
        self.ridge = with_value(np.nan_to_num(covariances / covariances[k]), k, 1)
        self.visited = {float(peak.values[k]): peak}

    def end(self, side: int, scanned: list[Point]) -> float:
        """It lies beyond all that were `scanned` and fit well, even if there are gaps."""
        centre, k = float(self.peak.values[self.k]), self.k
        bound = float((self.surface.most if side > 0 else self.surface.least)[k])
        step = side * max(self.reach * self.error, 1e-6 * self.surface.scales(self.peak.values)[k])
        if self.is_regular and abs(step) < abs(bound - centre):
            # With much data the peak is a parabola, and one look confirms it.
            root = self._root(self.surface.at(self.peak.values + step * self.ridge))
            if abs(root - self.reach) < 0.01 * self.reach:
                return centre + step * self.reach / root
        fitting = [float(it.values[k]) for it in scanned if self._root(it) < self.reach]
        inner = centre = (max if side > 0 else min)([centre, *fitting])
        while inner != bound:
            outer = centre + step if abs(step) < abs(bound - centre) else bound
            if self._excess(outer) > 0:
                parameter, nearer = self.surface.likelihood.free[k], min(inner, outer, key=abs)
                # delta can matter at any order of magnitude.
                scale = nearer if parameter.name == "delta" else parameter.scale(nearer)
                accuracy = 1e-3 * min(abs(outer - inner), scale)
                return float(brentq(self._excess, inner, outer, xtol=accuracy))
            inner, step = outer, 2.5 * step
        return bound

    def held_back_at(self, end: float) -> list[int]:
        """The other parameters that a limit holds back at this end of the interval."""
        if end in (self.surface.least[self.k], self.surface.most[self.k]):
            return []
        side = end - self.peak.values[self.k]
        outside = [
            point
            for seen, point in self.visited.items()
            if (seen - end) * side >= 0 and self._root(point) >= self.reach
        ]
        nearest = min(outside, key=lambda point: abs(point.values[self.k] - end), default=self.peak)
        is_held = _is_held_back(self.surface, nearest)
        return [j for j in self.others if is_held[j]]

    def _root(self, point: Point) -> float:
        return min(math.sqrt(2 * max(self.peak.height - point.height, 0)), 1e6)

    def _excess(self, value: float) -> float:
        if value not in self.visited:
            nearest = min(self.visited, key=lambda seen: abs(seen - value))
            known = self.visited[nearest].values
            guesses = [known, known + (value - nearest) * self.ridge, self.peak.values]
            in_product = np.isin(self.surface.likelihood.names, ("delta", "sharpness"))
            if in_product[self.k] and in_product.sum() == 2 and value > 0:
                # For a small delta only their product matters, and a straight line leaves it.
                guesses.append(np.where(in_product, known * nearest / value, known))
            starts = [self.surface.at(with_value(guess, self.k, value)) for guess in guesses]
            start = max(starts, key=lambda point: point.height)
            self.visited[value] = climb(self.surface, start, self.others, enough=1e-4)
        return self._root(self.visited[value]) - self.reach

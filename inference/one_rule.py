"""One rule fitted to the data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..agents import Rule
from ..common.arrays import Floats
from ..model.society.society import Society
from .likelihood import IMPOSSIBLE, Likelihood
from .logit import LogitSurface, is_logit
from .maximising import across_plateaus, climb, search
from .parameters import Parameter
from .sample import Sample
from .surface import Point, Surface
from .uncertainty import NO_EFFECT, Estimate, estimates


@dataclass(frozen=True)
class FittedRule:
    rule: Rule
    values: dict[str, float]  # at the maximum, whether or not the data determines them
    estimates: list[Estimate]
    terms: Floats  # the log-likelihood of each scored declaration
    held_out: float
    expected: Floats  # (rounds, states): how many scored declarations of each are predicted

    @property
    def n_impossible(self) -> int:
        return int(np.count_nonzero(self.terms == -math.inf))

    @property
    def n_parameters(self) -> int:
        return sum(estimate.note != NO_EFFECT for estimate in self.estimates)

    @property
    def aic(self) -> float:
        return 2 * (self.n_parameters - float(self.terms.sum()))


def fit_rule(
    rule: Rule,
    society: Society,
    given: Mapping[str, object],
    sample: Sample,
    free: Sequence[Parameter],
    if_impossible: Sequence[Parameter],
) -> FittedRule:
    """`if_impossible` are freed too if the rule gives no chance to some declaration."""
    likelihood = Likelihood(rule, society, given, sample.record, free)
    surface: Surface
    if is_logit(rule, society, likelihood.names):
        surface = logit = LogitSurface.of(likelihood)
        peak = logit.only_peak()
    else:
        surface = Surface(likelihood)
        peak = search(surface)
    expected = np.zeros((len(sample.record.actions), society.n_states))
    terms = _with_zeros(likelihood(peak.values, expected))
    values = dict(zip(likelihood.names, peak.values.tolist(), strict=True))
    if terms.min() > -math.inf:
        found = estimates(surface, peak, sample.groups if sample.is_clustered else None)
        return FittedRule(rule, values, found, terms, _held_out(surface, peak, sample), expected)
    if if_impossible:
        return fit_rule(rule, society, given, sample, [*free, *if_impossible], ())
    return FittedRule(rule, values, [], terms, -math.inf if sample.held_out else math.nan, expected)


def _with_zeros(terms: Floats) -> Floats:
    return np.where(terms < IMPOSSIBLE, -math.inf, terms) if terms.min() < IMPOSSIBLE else terms


def _held_out(surface: Surface, peak: Point, sample: Sample) -> float:
    """Each fold is scored at the values that suit the others. Everyone is still heard."""
    total = 0.0 if sample.held_out else math.nan
    for is_held_out in sample.folds():
        rest = surface.of_some(~is_held_out)
        best = climb(rest, rest.at(peak.values), range(len(peak.values)), enough=1e-7)
        best = across_plateaus(rest, best)
        total += float(_with_zeros(surface.likelihood(best.values)[is_held_out]).sum())
    return total

"""One rule fitted to the data."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..agents import Rule
from ..common.arrays import Floats
from ..model.society.society import Society
from .likelihood import IMPOSSIBLE, Likelihood
from .logit import LogitSurface, is_logit
from .maximising import across_plateaus, climb, search
from .parameters import Parameter, parameters_for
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
    fixed: dict[str, Floats]  # the values of each parameter that is in use, but not free
    likelihood: Callable[[], Likelihood]  # built again when needed, since it takes much memory

    def chances(self) -> Floats:
        return self.likelihood().chances(np.array(list(self.values.values()), float))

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
    build = partial(Likelihood, rule, society, given, sample.record, free)
    likelihood = build()
    surface: Surface
    if is_logit(rule, society, likelihood.names):
        surface = logit = LogitSurface.of(likelihood)
        peak = logit.only_peak()
    else:
        surface = Surface(likelihood)
        peak = search(surface)
    terms = _with_zeros(likelihood(peak.values))
    values = dict(zip(likelihood.names, peak.values.tolist(), strict=True))
    if terms.min() > -math.inf:
        found = estimates(surface, peak, sample.groups if sample.is_clustered else None)
        held_out = _held_out(surface, peak, sample)
    elif if_impossible:
        return fit_rule(rule, society, given, sample, [*free, *if_impossible], ())
    else:
        found, held_out = [], -math.inf if sample.held_out else math.nan
    others = {
        name: likelihood.fixed(name) for name in parameters_for(rule, {}) if name not in values
    }
    fixed = {name: held for name, held in others.items() if len(held)}
    return FittedRule(rule, values, found, terms, held_out, fixed, build)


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

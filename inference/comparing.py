"""Whether one rule really fits better than another, and which suits each person."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..common.arrays import Floats, Integers
from .one_rule import FittedRule
from .sample import Sample
from .uncertainty import QUANTILE

# A smaller lead in AIC is weak evidence, however steady it is.
LEAST_AIC_LEAD = 4
# For one person, a rule is clearly best if her declarations are this many times as likely.
CLEAR_RATIO = 20


def is_clearly_better(best: FittedRule, terms: Floats, n_parameters: int, units: Integers) -> bool:
    """Vuong's test on the lead in AIC, with its error from how the lead varies between units."""
    if terms.min() == -math.inf:
        return True
    leads = np.bincount(units, best.terms - terms)
    # Having fewer parameters is a reason to prefer a rule, but no evidence against the other.
    lead = leads.sum() - max(best.n_parameters - n_parameters, 0)
    if len(leads) < 2 or 2 * lead < LEAST_AIC_LEAD:
        return False
    return bool(lead > stdtrit(len(leads) - 1, QUANTILE) * leads.std(ddof=1) * len(leads) ** 0.5)


def by_person(
    fitted: Sequence[FittedRule], sample: Sample, nodes: Sequence[Hashable]
) -> pd.DataFrame:
    heights = np.array([np.bincount(sample.people, each.terms) for each in fitted])
    order = np.argsort(-heights, axis=0, kind="stable")
    ranked = np.take_along_axis(heights, order, axis=0)
    names, scored = np.array([each.rule.name for each in fitted]), np.flatnonzero(sample.by_agent)
    table = pd.DataFrame(
        {
            "node": pd.Series([nodes[i] for i in scored.tolist()]),
            "n": sample.by_agent[scored],
            "rule": names[order[0]],
            "log_likelihood": ranked[0],
        }
    )
    if len(fitted) > 1:
        with np.errstate(invalid="ignore"):
            lead = ranked[0] - ranked[1]
        table = table.assign(runner_up=names[order[1]], lead=lead, clear=lead > np.log(CLEAR_RATIO))
    return table

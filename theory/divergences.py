"""How well one agent's signals tell a wrong state from the truth.

A likelihood is a table[state][signal] or a `Gaussian`, as `agent.likelihood` gives it.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from ..agents import Gaussian
from ..agents.likelihoods import Likelihoods
from ..common.errors import InputError, number, whole_number

type Likelihood = ArrayLike | Gaussian


def kl_divergence(likelihood: Likelihood, truth: int, state: int) -> float:
    """K = KL(l(. | truth) || l(. | state)): the evidence against `state` in an average signal.

    >>> round(kl_divergence(Gaussian([0, 1], spread=2), 0, 1), 3)
    0.125
    """
    return float(_checked(likelihood, truth, state).kl(truth)[0, state])


def renyi_divergence(likelihood: Likelihood, truth: int, state: int, order: float) -> float:
    """D_order(l(. | truth) || l(. | state)), the paper's Definition 3. Order 1 is KL."""
    if number(order, "order") < 0:
        raise InputError(f"order must be 0 or more, not {order}.")
    return _renyi(_checked(likelihood, truth, state), truth, state, order)


def gamma(likelihood: Likelihood, truth: int, state: int, beta: float) -> float:
    """Lemma 1's gamma: the largest (1 - alpha) (D_alpha - beta) over alpha in (0, 1).

    The private odds of `state` exceed exp(-beta t) with chance at most exp(-gamma t). For beta of
    K or more, nothing is promised and gamma is 0.
    """
    checked = _checked(likelihood, truth, state)
    if number(beta, "beta") < 0:
        raise InputError(f"beta must be 0 or more, not {beta}.")
    best = minimize_scalar(
        lambda alpha: (alpha - 1) * (_renyi(checked, truth, state, alpha) - beta),
        bounds=(0, 1),
        method="bounded",
        options={"xatol": 1e-10},
    )
    return max(0.0, -float(best.fun))


def _renyi(one: Likelihoods, truth: int, state: int, order: float) -> float:
    if order == 1 or one.spread[0] > 0:
        return order * float(one.kl(truth)[0, state])
    p, log_ratio = one.table[:, truth], one.evidence(truth)[:, state]
    tilt = (1 - order) * log_ratio
    if np.abs(log_ratio).max() < 1 and tilt.max() < 1:
        # The terms of first order sum to 0. Leaving them out keeps a tiny divergence's digits.
        excess = p @ (np.expm1(tilt) - (1 - order) * np.expm1(log_ratio))
        return float(np.log1p(excess) / (order - 1))
    return float(logsumexp(tilt, b=p) / (order - 1))


def _checked(likelihood: Likelihood, truth: int, state: int) -> Likelihoods:
    one = Likelihoods.from_mapping({0: likelihood}, ["given"], None)
    whole_number(truth, "truth", 0, one.n_states - 1)
    whole_number(state, "state", 0, one.n_states - 1)
    return one

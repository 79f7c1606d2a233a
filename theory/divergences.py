"""How well one agent's signals distinguish a wrong state from the truth.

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
    """The Kullback-Leibler divergence: the evidence against `state` in an average signal.

        K = sum over signals s of  l(s | truth) log(l(s | truth) / l(s | state))

    For a Gaussian it is (the difference of the means / spread)^2 / 2. Logarithms are natural.

    >>> round(kl_divergence([[0.75, 0.25], [0.25, 0.75]], truth=0, state=1), 3)  # log(3) / 2
    0.549
    >>> round(kl_divergence(Gaussian([0, 1], spread=2), 0, 1), 3)
    0.125

    Args:
        likelihood: A table with a row for each state and a column for each signal, or a `Gaussian`.
        truth, state: The positions of the true state and of the wrong one.
    """
    return float(_checked(likelihood, truth, state).kl(truth)[0, state])


def renyi_divergence(likelihood: Likelihood, truth: int, state: int, order: float) -> float:
    """The Renyi divergence of an order a >= 0, which is the paper's Definition 3.

        D_a = log(sum over signals s of  l(s | truth)^a l(s | state)^(1 - a)) / (a - 1)

    Order 1 gives `kl_divergence`, which describes the other arguments. For a Gaussian, D_a = a K.

    >>> round(renyi_divergence(Gaussian([0, 1], spread=2), 0, 1, order=0.5), 4)
    0.0625
    """
    if number(order, "order") < 0:
        raise InputError(f"order must be 0 or more, not {order}.")
    return _renyi(_checked(likelihood, truth, state), truth, state, order)


def gamma(likelihood: Likelihood, truth: int, state: int, beta: float) -> float:
    """The exponent of Lemma 1: the largest (1 - a) (D_a - beta) over orders a in (0, 1).

    After t signals, the private odds of `state` exceed exp(-beta t) with probability at most
    exp(-gamma t). If beta is K or more, gamma is 0. See `kl_divergence` for the other arguments.

    For a Gaussian, gamma = (K - beta)^2 / (4 K). Here K = 2:

    >>> round(gamma(Gaussian([0, 2], spread=1), 0, 1, beta=1), 3)
    0.125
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

"""What the paper proves about an agent who is no expert (Lemma 7 and eq. 17).

With beta^0 = 3/4, and sigma_i the next agent on i's shortest path to an expert,

    beta^(l+1) = max over i at distance l + 1 of  1 - a_(i, sigma_i) (1 - beta^l).

In the end an agent at distance l has declared the wrong state at most t^(beta^l) times, and her
belief in it is at most t^-g_i, where g_i = sum over j != i of a_ij (1 - beta^distance(j)). Both
hold with any slack in the exponent. Where shortest paths tie, sigma_i is the heaviest edge's end.
"""

import numpy as np
import scipy.sparse as sp

from ..common.arrays import Floats
from ..common.errors import InputError
from ..model import Society
from ..model.society.diagnosis import diagnose
from .walks import positive_exp

EXPERTS_BETA = 3 / 4


def count_bounds(society: Society, state: int | str) -> Floats:
    """The exponents beta^0, beta^1, ... of Lemma 7, for a wrong state given by name or position.

    From some round on, an agent at distance l from an expert has declared that state at most
    t^(beta^l) times. With beta^0 = 3/4, and sigma_i the next agent on i's path to an expert,

        beta^(l+1) = max over i at distance l + 1 of  1 - a_(i, sigma_i) (1 - beta^l).

    Among several shortest paths, the paper chooses at random and we take the heaviest edge. Agents
    with no path to an expert are left out. Stubborn agents and options are refused.

    >>> from belief_samples.model import SocialLearningModel
    >>> expert = {0: [[0.7, 0.3], [0.3, 0.7]]}
    >>> ring = SocialLearningModel("ring", 3, likelihoods=expert, self_confidence=0.5)
    >>> count_bounds(ring.society, state=1).round(4).tolist()
    [0.75, 0.875, 0.9375]
    """
    index = society.state_index(state)
    if index == society.true_state:
        raise InputError(
            f"state {state!r} is the true state. Give a wrong state, because Lemma 7 is about "
            "those."
        )
    if (society.stubborn >= 0).any():
        raise InputError("Lemma 7 does not cover a society with stubborn agents.")
    if society.options or society.true_likelihoods:
        raise InputError("Lemma 7 covers only the paper's model, without options.")
    return 1 - _slack(society.trust, diagnose(society).distance[:, index])


def guaranteed_exponents(trust: sp.csr_array, distance: Floats) -> Floats:
    """g_i for one wrong state: 0 with no path to an expert, and 1 for an expert."""
    reached = np.isfinite(distance)
    slack = np.zeros(len(distance))
    slack[reached] = _slack(trust, distance)[distance[reached].astype(int)]
    exponents = np.maximum(trust @ slack, np.finfo(float).tiny * reached)
    return np.where(distance == 0, 1.0, exponents)


def _slack(trust: sp.csr_array, distance: Floats) -> Floats:
    """1 - beta, by distance."""
    if np.isinf(distance).all():
        return np.empty(0)
    ties = trust.tocoo()
    nearer = distance[ties.col] < distance[ties.row]
    heaviest = np.zeros(len(distance))
    np.maximum.at(heaviest, ties.row[nearer], ties.data[nearer])
    followers = heaviest > 0
    weakest = np.ones(int(distance[np.isfinite(distance)].max()) + 1)
    np.minimum.at(weakest, distance[followers].astype(int), heaviest[followers])
    weakest[0] = 1 - EXPERTS_BETA
    return positive_exp(np.log(weakest).cumsum())

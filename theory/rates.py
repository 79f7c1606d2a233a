"""The known results for the other rules. K_i is KL(l_i(. | truth) || l_i(. | a wrong state)).

Each function gives an (agents, states) array. A rate R means that the odds of the wrong state
against the truth go as exp(-R t).
"""

import numpy as np
import scipy.sparse as sp

from ..common.arrays import Flags, Floats
from ..model import Society
from .parts import Parts
from .walks import distances, log, log_walk_sum, positive_exp, scale_rows, with_entries


def isolated_rates(society: Society) -> Floats:
    """K_i: her own evidence alone."""
    return society.likelihoods.kl(society.true_state)


def expert_rates(society: Society) -> Floats:
    """a_ii K_i, under the paper's rule (Lemma 2). A stubborn agent ignores her signals."""
    return (society.self_confidence * (society.stubborn < 0))[:, None] * isolated_rates(society)


def min_rates(society: Society) -> Floats:
    """The largest K_j among those to whom she has a path."""
    free_ties = with_entries(society.trust, np.zeros(society.trust.nnz))
    rates = isolated_rates(society)
    for column in rates.T:
        levels, rank = np.unique(-column, return_inverse=True)
        column[:] = -levels[distances(free_ties, rank.astype(float)).astype(int)]
    return rates


def log_linear_rates(society: Society) -> Floats:
    """The limit of A^t K. On a strongly connected network that is sum_j v_j K_j, with v = vA."""
    parts = Parts.of(society.trust)
    closed = parts.closed[parts.part]
    weights = _influence(society, parts)
    moves = scale_rows(_moves(society), ~closed)
    rates = isolated_rates(society)
    for column in rates.T:
        pooled = np.bincount(parts.part, weights * column)[parts.part]
        column[:] = positive_exp(log_walk_sum(moves, log(pooled)))
    return rates


def adaptive_log_ratios(society: Society, delta: float) -> Floats:
    """Where the mean log-odds of the truth settle: delta (I - (1 - delta) A)^-1 A K."""
    own, kl = society.self_confidence, isolated_rates(society)
    scale = 1 / (delta + (1 - delta) * (1 - own))
    steps = scale_rows(society.trust, (1 - delta) * scale)
    heard = (delta * scale)[:, None] * (own[:, None] * kl + society.trust @ kl)
    return np.column_stack([positive_exp(log_walk_sum(steps, log(b))) for b in heard.T])


def _unsure_under_degroot(society: Society) -> Flags:
    """Averaging makes her sure only if all her chains of listening end in holders of the truth."""
    ties = scale_rows(society.trust, society.stubborn < 0)
    parts = Parts.of(ties)
    return _leads_to(ties, parts.closed[parts.part] & (society.stubborn != society.true_state))


def _unsure_under_adaptive(society: Society) -> Flags:
    """Evidence fades, so only someone who holds to the truth can make her sure."""
    ties = scale_rows(society.trust, society.stubborn < 0)
    return ~_leads_to(ties, society.stubborn == society.true_state)


def _leads_to(ties: sp.csr_array, ends: Flags) -> Flags:
    return np.isfinite(distances(ties, np.where(ends, 0, np.inf)))


# For the rules whose beliefs stop short of certainty: by agent, whether hers does.
NEVER_SURE = {"degroot": _unsure_under_degroot, "adaptive": _unsure_under_adaptive}


def _moves(society: Society) -> sp.csr_array:
    """The walk on A without its self-loops."""
    return scale_rows(society.trust, 1 / _leaving(society))


def _leaving(society: Society) -> Floats:
    total = society.trust.sum(axis=1)
    return np.where(total > 0, total, 1.0)


def _influence(society: Society, parts: Parts) -> Floats:
    """v = vA, summing to 1 on each closed part and 0 elsewhere.

    v_j is in proportion to the time that a walk spends at j between visits to one chosen member.
    """
    closed = parts.closed[parts.part]
    arrivals = _moves(society).T.tocsr()
    busiest_first = np.argsort(-arrivals.sum(axis=1), kind="stable")
    chosen = np.zeros(society.n_agents, bool)
    chosen[busiest_first[np.unique(parts.part[busiest_first], return_index=True)[1]]] = True
    visits = log_walk_sum(scale_rows(arrivals, closed & ~chosen), log(closed & chosen))
    log_time = visits - np.log(_leaving(society))
    longest = np.zeros(len(parts.size))
    np.maximum.at(longest, parts.part, log_time)
    time = positive_exp(log_time - longest[parts.part])
    totals = np.bincount(parts.part, time)[parts.part]
    return np.divide(time, totals, out=np.zeros(len(time)), where=closed)

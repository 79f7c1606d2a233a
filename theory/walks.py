"""Sums over the walks on a network, in logs.

Every forecast solves x = Px + b with P and b non-negative. Far from an expert x can be 1e-5000,
and its sign and size still say who learns and who is slowest, so the unknown here is u = log x:

    u_i = log(b_i + sum_j P_ij exp(u_j)).

The right side is convex, so Newton's method climbs to the solution from the heaviest single path.
Each step is a well-scaled linear system, and an absolute error in u is a relative one in x.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from ..common.arrays import Flags, Floats
from ..common.errors import InputError
from .walk_solver import WalkSolver

MOST_STEPS = 100
ACCURACY = 1e-7


def distances(lengths: sp.csr_array, head_start: Floats) -> Floats:
    """For each node i, the least of head_start[j] plus the length of a path from i to j.

    A stored zero is an edge of no length. No length or head start is negative.
    """
    n = len(head_start)
    ends = np.flatnonzero(np.isfinite(head_start))
    backwards = lengths.T.tocsr()
    with_origin = sp.csr_array(
        (
            np.concatenate([backwards.data, head_start[ends]]),
            np.concatenate([backwards.indices, ends]),
            np.append(backwards.indptr, backwards.nnz + len(ends)),
        ),
        shape=(n + 1, n + 1),
    )
    return np.asarray(dijkstra(with_origin, indices=n)[:n])


def with_entries(matrix: sp.csr_array, entries: Floats) -> sp.csr_array:
    return sp.csr_array((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows(matrix: sp.csr_array, factors: Floats | Flags) -> sp.csr_array:
    """Rows whose factor is zero become empty."""
    return sp.csr_array(sp.diags_array(factors.astype(float)) @ matrix)


def log(values: Floats | Flags) -> Floats:
    """The logarithm, with -inf for zero and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values, dtype=float)


def positive_exp(logs: Floats) -> Floats:
    """exp, but a result too small for a float becomes the smallest one, and so stays above 0."""
    return np.where(logs > -np.inf, np.maximum(np.exp(logs), np.finfo(float).tiny), 0.0)


def log_heaviest_path(steps: sp.csr_array, log_b: Floats) -> Floats:
    """The largest single term of `log_walk_sum`."""
    top = float(log_b.max())
    if top == -np.inf:
        return log_b.copy()
    return top - distances(with_entries(steps, np.maximum(-np.log(steps.data), 0)), top - log_b)


def log_walk_sum(steps: sp.csr_array, log_b: Floats) -> Floats:
    """log x, where x = steps @ x + b: -inf if and only if no path leads to a positive b.

    `steps` has entries in (0, 1] and none on the diagonal.
    """
    result = log_heaviest_path(steps, log_b)
    order = np.argsort(result, kind="stable")[np.isinf(result).sum() :]
    if not order.size:
        return result
    steps = steps[order][:, order]
    steps.sort_indices()
    u, log_b, log_steps = result[order], log_b[order], np.log(steps.data)
    rows = np.repeat(np.arange(len(u)), np.diff(steps.indptr))
    solve = WalkSolver()
    for _ in range(MOST_STEPS):
        terms, own_term = log_steps + (u[steps.indices] - u[rows]), log_b - u
        largest = own_term.copy()
        np.maximum.at(largest, rows, terms)
        shares = np.exp(terms - largest[rows])
        total = np.bincount(rows, shares, len(u)) + np.exp(own_term - largest)
        gap = largest + np.log(total)
        if (np.abs(gap) <= 4 * np.spacing(np.abs(u) + 1)).all():
            break
        change = solve(with_entries(steps, shares / total[rows]), gap)
        u += change
        if max(np.abs(change).max(), np.abs(gap).max()) < ACCURACY:
            break
    else:
        raise InputError(
            "The forecast's equations cannot be solved for this society, because some weights are "
            "so small that they are lost in rounding. Raise self-confidence, or remove the "
            "weakest edges."
        )
    result[order] = u
    return result

"""Solve (I - W) x = b for the transition matrix W of a walk that ends.

A direct factorisation suits rings and grids, but fills in on well-mixed networks, where a Krylov
method needs only a few dozen steps. So a large system starts with the latter. If that stalls, the
network has long thin parts, and those alone are factorised.
"""

from collections.abc import Callable
from functools import cache

import numba
import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, bicgstab, splu
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from ..common.arrays import Floats

type Solve = Callable[[Floats], Floats]

# A matrix whose entries lie this close to its diagonal is cheap to factorise.
BAND = 500
MOST_STEPS = 200
TOLERANCE = 1e-5
# Keeps the system regular where the walk's chance of ending is lost in rounding.
LEAK = 1e-15


class WalkSolver:
    """Solves systems that share one pattern, and remembers which method suited it.

    W has sorted indices and no diagonal. Its rows are in order of falling distance from the end.
    """

    def __init__(self) -> None:
        self._stalled = False

    def __call__(self, walk: sp.csr_array, b: Floats) -> Floats:
        system = (1 + LEAK) * sp.eye_array(len(b), format="csr") - walk
        if len(b) <= BAND:
            return _factorise(system)(b)
        returns = sp.tril(walk.multiply(walk.T), format="csr")
        pivots = _pivots(returns.indptr, returns.indices, returns.data)

        def sweep(v: Floats) -> Floats:
            return _sweep(walk.indptr, walk.indices, walk.data, pivots, v)

        if not self._stalled:
            x, self._stalled = _krylov(system, b, sweep)
        if self._stalled:
            solve_band = _factorise(sp.tril(sp.triu(system, -BAND), BAND))

            def sweep_and_correct(v: Floats) -> Floats:
                rough = sweep(v)
                return rough + solve_band(v - system @ rough)

            x, _ = _krylov(system, b, sweep_and_correct)
        return x


def _factorise(system: sp.sparray) -> Solve:
    solve: Solve = splu(system.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
    return solve


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _krylov(system: sp.csr_array, b: Floats, roughly: Solve) -> tuple[Floats, bool]:
    """The solution, and whether the method gave up short of it."""
    scale = np.abs(b).max()  # its tests for breakdown are absolute
    inverse = LinearOperator(system.shape, roughly, dtype=float)
    # Threads gain nothing on its dot products, and cost several times over on a busy machine.
    with _thread_pools().limit(limits=1, user_api="blas"):
        x, status = bicgstab(system, b / scale, rtol=TOLERANCE, maxiter=MOST_STEPS, M=inverse)
    return x * scale, status != 0


@numba.njit(cache=True, nogil=True)
def _pivots(starts: NDArray[np.int32], columns: NDArray[np.int32], returns: Floats) -> Floats:
    """The diagonal of an LU factorisation that keeps no fill. It is exact on a tree."""
    pivots = np.ones(len(starts) - 1)
    for i in range(len(pivots)):
        for k in range(starts[i], starts[i + 1]):
            pivots[i] -= returns[k] / pivots[columns[k]]
        pivots[i] = max(pivots[i], LEAK)
    return pivots


@numba.njit(cache=True, nogil=True)
def _sweep(
    starts: NDArray[np.int32], columns: NDArray[np.int32], walk: Floats, pivots: Floats, b: Floats
) -> Floats:
    """Forward and back substitution with that factorisation. Each row's columns are sorted."""
    x = np.empty(len(b))
    for i in range(len(b)):
        total = b[i]
        for k in range(starts[i], starts[i + 1]):
            if columns[k] > i:
                break
            total += walk[k] * x[columns[k]]
        x[i] = total / pivots[i]
    for i in range(len(b) - 1, -1, -1):
        total = 0.0
        for k in range(starts[i + 1] - 1, starts[i] - 1, -1):
            if columns[k] < i:
                break
            total += walk[k] * x[columns[k]]
        x[i] += total / pivots[i]
    return x

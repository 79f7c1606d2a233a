"""Where to draw each node.

Distances on the page imitate hops in the network (stress majorisation). A large network keeps
only each node's distances to her neighbours and a few pivots, so the cost is linear in its size.
"""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from ..common.arrays import Floats
from ..model.society.network import Network

type Points = NDArray[np.complex128]

ALL_PAIRS_UP_TO = 200
PIVOTS = 32


def layout(network: Network) -> Floats:
    """Positions in [-1, 1], one row a node. A network always gets the same."""
    n = len(network.nodes)
    if n == 1:
        return np.zeros((1, 2))
    ties = _connected_ties(network.adjacency)
    pivots, hops = _pivots(ties)
    points = _relax(_project(hops), ties, pivots, hops)[:n]
    points -= points.mean()
    if n > ALL_PAIRS_UP_TO and hops.max() ** 2 < n:
        points = _fill_disc(points)
    points = _bend(_level(_separate(_shake(points))))
    positions = np.column_stack([points.real, points.imag])
    positions -= (positions.max(axis=0) + positions.min(axis=0)) / 2
    scaled: Floats = positions / np.abs(positions).max()
    return scaled


def _connected_ties(adjacency: sp.csr_array) -> sp.csr_array:
    """Undirected unit ties. An extra last node holds separate components together."""
    upper = sp.triu(adjacency + adjacency.T, k=1, format="csr") > 0
    count, component = csgraph.connected_components(upper, directed=False)
    if count > 1:
        n = len(component)
        _, firsts = np.unique(component, return_index=True)
        spokes = sp.coo_array((np.ones(count), (firsts, np.full(count, n))), shape=(n + 1, n + 1))
        upper.resize((n + 1, n + 1))
        upper = upper + spokes
    return sp.csr_array(upper + upper.T, dtype=float)


def _pivots(ties: sp.csr_array) -> tuple[NDArray[np.intp], Floats]:
    """Nodes far from each other, and the (nodes, pivots) hops to them."""
    n = ties.shape[0]
    if n <= ALL_PAIRS_UP_TO:
        return np.arange(n), csgraph.shortest_path(ties)
    pivots, hops = np.zeros(PIVOTS, np.intp), np.empty((n, PIVOTS))
    nearest = np.full(n, np.inf)
    for k in range(PIVOTS):
        pivots[k] = nearest.argmax()
        hops[:, k] = csgraph.dijkstra(ties, indices=pivots[k])
        nearest = np.minimum(nearest, hops[:, k])
    return pivots, hops


def _project(hops: Floats) -> Points:
    """Classical scaling of the hops."""
    centred = hops**2 - (hops**2).mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    _, axes = np.linalg.eigh(centred.T @ centred)
    points = centred @ axes[:, -1] + 1j * (centred @ axes[:, -2])
    points *= hops.max() / 2 / np.abs(points).max()
    return _shake(points)


def _shake(points: Points) -> Points:
    """Two nodes on the very same spot have no direction in which to part."""
    shake = np.random.default_rng(0).normal(scale=0.002, size=(2, len(points)))
    shaken: Points = points + shake[0] + 1j * shake[1]
    return shaken


def _relax(points: Points, ties: sp.csr_array, pivots: NDArray[np.intp], hops: Floats) -> Points:
    """Move each node to the weighted mean of where its distances would have it."""
    n = len(points)
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 1)
    if len(pivots) < n:
        # A pivot stands for the nodes around it, or the ties would pull everything into a knot.
        weights *= np.minimum(n / len(pivots), 4 * hops**2)
    reach = weights * hops
    degree = np.diff(ties.indptr)
    owner = np.repeat(np.arange(n), degree)
    total = weights.sum(axis=1) + degree
    for _ in range(int(np.clip(2e7 // (hops.size + ties.nnz), 20, 300))):
        anchors = points[pivots]
        push = reach / (np.abs(points[:, None] - anchors) + 1e-9)
        goal = points * push.sum(axis=1) + np.einsum("ij,j->i", weights - push, anchors)
        along = points[owner] - points[ties.indices]
        tied = points[ties.indices] + along / (np.abs(along) + 1e-9)
        goal += np.add.reduceat(tied, ties.indptr[:-1])
        points = 0.2 * points + 0.8 * goal / total
    return points


def _fill_disc(points: Points) -> Points:
    """Even out a small world, in which everyone is near everyone and so lands in a heap.

    Along one direction after another, the nodes keep their order and take a disc's spacing.
    """
    n = len(points)
    turn = np.exp(1j * np.pi * (3 - np.sqrt(5)))
    disc = np.sqrt(np.arange(n) / n) * turn ** np.arange(n) * points.std() * np.sqrt(2)
    spacing = np.sort(disc.real)
    for direction in turn ** np.arange(60):
        along = (points / direction).real
        order = np.argsort(along)
        points[order] += 0.5 * (spacing - along[order]) * direction
    return points


def _level(points: Points) -> Points:
    """Turn the longest axis, if there is one, to the horizontal."""
    elongation = (points**2).mean() / points.var()
    return points * np.exp(-0.5j * np.angle(elongation)) if abs(elongation) > 0.1 else points


def _bend(points: Points) -> Points:
    """Curl a long thin network into a horseshoe, which leaves its nodes more room."""
    length = np.ptp(points.real)
    if len(points) < 12 or length < 8 * np.ptp(points.imag):
        return points
    radius = length / (1.5 * np.pi)
    bent: Points = (radius + points.imag) * 1j * np.exp(-1j * points.real / radius)
    return bent


def _separate(points: Points) -> Points:
    """Push apart nodes that would hide each other."""
    n = len(points)
    room = 1.6 * points.std() / np.sqrt(n)
    room = min(room, 0.95)  # in hops, so a ring or a grid is left as it is
    for _ in range(int(np.clip(300_000 // n, 4, 40))):
        plane = np.column_stack([points.real, points.imag])
        gaps, near = KDTree(plane).query(plane, k=range(2, min(n, 5) + 1))
        away = (points[:, None] - points[near]) / (gaps + 1e-9)
        points = points + 0.4 * (away * np.maximum(room - gaps, 0)).sum(axis=1)
    return points

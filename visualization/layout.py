"""Where to draw each node.

Distances on the page imitate hops in the network (stress majorisation). A large network keeps
only each node's distances to her neighbours and a few pivots, so the cost is linear in its size.
In a large small world everyone is a few hops from everyone, so there forces gather the communities.
"""

import functools

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy import fft
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from ..common.arrays import Floats, Integers
from ..model.society.network import Network

type Points = NDArray[np.complex128]

ALL_PAIRS_UP_TO = 200
PIVOTS = 32
# For a large small world.
SMOOTHINGS = 30
STEPS = 100
GRID = 64
GRAVITY = 0.2
# A bridge carries this share of the shortest paths from nearly all of a few nodes.
BRIDGE_SHARE = 0.03
BRIDGE_SOURCES = 9


def layout(network: Network) -> Floats:
    """Positions in [-1, 1], one row a node. A network always gets the same."""
    n = len(network.nodes)
    if n == 1:
        return np.zeros((1, 2))
    ties = _connected_ties(network.adjacency)
    pivots, hops = _pivots(ties)
    if n > ALL_PAIRS_UP_TO and 2 * np.median(hops) ** 2 < n:
        points = _gather(_project(hops), ties)[:n]
    else:
        points = _relax(_project(hops), ties, pivots, hops)[:n]
    points = _separate(_shake(_bend(_level(points - points.mean()))))
    positions = np.column_stack([points.real, points.imag])
    positions -= (positions.max(axis=0) + positions.min(axis=0)) / 2
    scaled: Floats = positions / np.abs(positions).max()
    return scaled


def bridges(network: Network) -> Integers:
    """The few ties of a large network that hold its parts together, a pair of nodes in each row."""
    n = len(network.nodes)
    if n <= ALL_PAIRS_UP_TO:
        return np.zeros((0, 2), np.int64)
    ties, busy = network.adjacency + network.adjacency.T, []
    for source in np.random.default_rng(0).choice(n, BRIDGE_SOURCES, replace=False):
        order, parents = csgraph.breadth_first_order(ties, source)
        beyond, parent_of = [1] * n, parents.tolist()
        for node in order[:0:-1].tolist():
            beyond[parent_of[node]] += beyond[node]
        ends = np.flatnonzero((np.array(beyond) > BRIDGE_SHARE * n) & (parents >= 0))
        busy.append(np.sort(np.column_stack([ends, parents[ends]]), axis=1))
    pairs, times = np.unique(np.concatenate(busy), axis=0, return_counts=True)
    found: Integers = pairs[times >= BRIDGE_SOURCES - 1]
    # In a ring or a line every tie is a bridge, and none stands out.
    return found if len(found) < BRIDGE_SHARE * n else found[:0]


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


def _gather(points: Points, ties: sp.csr_array) -> Points:
    """For a small world, where hops say little: ties pull, and all nodes push each other away.

    The pull is strong at first, so that each community finds itself before it swells.
    """
    n = len(points)
    degree = np.diff(ties.indptr)
    owner = np.repeat(np.arange(n), degree)
    mass = degree / degree.mean()
    points = points / points.std()
    for _ in range(SMOOTHINGS):
        points = (points + ties @ points / degree) / 2
        points -= np.average(points, weights=degree)
        # Stretching the thinner axis keeps the picture from folding into a line.
        skew = (points**2).mean() / points.var()
        points = (points - 0.5 * skew * points.conj()) / points.std()
        points /= np.maximum(1, np.abs(points) / 2)  # and nobody is flung far out
    speed = np.zeros(n, complex)
    for step in range(STEPS):
        along = points[ties.indices] - points[owner]
        pull = np.add.reduceat(along / (np.abs(along) + 0.2), ties.indptr[:-1]) / degree
        force = pull + 0.5 * _push(points, mass / n) - GRAVITY * points
        speed = 0.7 * speed + 0.15 * (1 - step / STEPS) * force
        points = points + speed
    return points


def _push(points: Points, mass: Floats) -> Points:
    """The sum of mass / distance away from every node, worked out on a grid."""
    corner = points.real.min() + 1j * points.imag.min()
    cell = max(np.ptp(points.real), np.ptp(points.imag)) / (GRID - 1.001)
    x, y = ((points - corner) / cell).view(float).reshape(-1, 2).T
    (left, across), (low, up) = np.divmod(x, 1), np.divmod(y, 1)
    cells = (left * GRID + low).astype(int) + np.array([[0], [1], [GRID], [GRID + 1]])
    shares = np.array([(1 - across) * (1 - up), (1 - across) * up, across * (1 - up), across * up])
    density = np.bincount(cells.ravel(), (shares * mass).ravel(), GRID**2).reshape(GRID, GRID)
    field = fft.ifft2(fft.fft2(density, (2 * GRID, 2 * GRID)) * _push_spectrum())[:GRID, :GRID]
    return np.asarray((field.ravel()[cells] * shares).sum(axis=0) / cell)


@functools.cache
def _push_spectrum() -> Points:
    steps = fft.fftfreq(2 * GRID, 1 / (2 * GRID))
    apart = steps[:, None] + 1j * steps
    return np.asarray(fft.fft2(apart / np.maximum(np.abs(apart) ** 2, 1)))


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
    # A small ring or grid is left as it is, a hop apart. A large ring swells into a band.
    room = min(room, 0.95) if n <= 100 else 0.6 * room
    for _ in range(int(np.clip(300_000 // n, 4, 40))):
        plane = np.column_stack([points.real, points.imag])
        gaps, near = KDTree(plane).query(plane, k=range(2, min(n, 5) + 1))
        away = (points[:, None] - points[near]) / (gaps + 1e-9)
        points = points + 0.4 * (away * np.maximum(room - gaps, 0)).sum(axis=1)
    return points

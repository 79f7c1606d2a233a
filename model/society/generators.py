"""The built-in networks. All are strongly connected, and only the ring is directed."""

import functools
import math
from collections.abc import Callable

import networkx as nx
import numpy as np

from ...common.arrays import Integers
from .network import Network, check_size

type Pairs = tuple[Integers, Integers]

MEAN_DEGREE = 6
REWIRING = 0.1


def _line(n: int, rng: np.random.Generator) -> Pairs:
    return np.arange(n - 1), np.arange(1, n)


def _star(n: int, rng: np.random.Generator) -> Pairs:
    return np.zeros(n - 1, np.int64), np.arange(1, n)


def _complete(n: int, rng: np.random.Generator) -> Pairs:
    check_size(n, n * (n - 1))
    lower, upper = np.triu_indices(n, 1)
    return lower, upper


def _grid(n: int, rng: np.random.Generator) -> Pairs:
    """As square as n allows; the last row may be short."""
    width = math.ceil(math.sqrt(n))
    has_left, has_above = np.flatnonzero(np.arange(n) % width), np.arange(width, n)
    return np.concatenate([has_left, has_above]), np.concatenate([has_left - 1, has_above - width])


def _random(n: int, rng: np.random.Generator) -> Pairs:
    """A cycle through everyone in random order, which connects them, and uniform ties besides."""
    cycle = rng.permutation(n)
    one, other = rng.integers(n, size=(2, n * (MEAN_DEGREE // 2 - 1)))
    return np.concatenate([cycle, one]), np.concatenate([np.roll(cycle, 1), other])


def _small_world(n: int, rng: np.random.Generator) -> Pairs:
    """Watts and Strogatz, but ties between next-door neighbours stay, which keeps it connected."""
    reach = MEAN_DEGREE // 2
    steps, one = np.divmod(np.arange(reach * n), n)
    other = (one + steps + 1) % n
    rewired = (steps > 0) & (rng.random(len(one)) < REWIRING * reach / (reach - 1))
    other[rewired] = rng.integers(n, size=rewired.sum())
    return one, other


def _scale_free(n: int, rng: np.random.Generator) -> Pairs:
    if n <= MEAN_DEGREE // 2:
        return _star(n, rng)
    graph = nx.barabasi_albert_graph(n, MEAN_DEGREE // 2, seed=int(rng.integers(2**32)))
    one, other = np.array(list(graph.edges)).T
    return one, other


def _two_communities(n: int, rng: np.random.Generator) -> Pairs:
    """Two random halves and a single bridge, between agents n // 2 - 1 and n // 2."""
    half = n // 2
    if half == 0:
        return _line(n, rng)
    halves = [_random(half, rng), np.add(_random(n - half, rng), half), [[half - 1], [half]]]
    one, other = np.hstack(halves)
    return one, other


def _ring(n: int, rng: np.random.Generator) -> Network:
    """Agent i listens to agent i - 1."""
    listeners = np.arange(n)
    return Network.from_pairs(n, listeners, (listeners - 1) % n)


def _mutual(
    pairs: Callable[[int, np.random.Generator], Pairs], n: int, rng: np.random.Generator
) -> Network:
    one, other = pairs(n, rng)
    return Network.from_pairs(n, np.concatenate([one, other]), np.concatenate([other, one]))


@functools.cache
def _observed(load: Callable[[], "nx.Graph[object]"]) -> Network:
    network = Network.from_graph(load())
    network.adjacency.data[:] = 1
    return network


GENERATORS: dict[str, Callable[[int, np.random.Generator], Network]] = {
    "ring": _ring,
    "line": functools.partial(_mutual, _line),
    "star": functools.partial(_mutual, _star),
    "complete": functools.partial(_mutual, _complete),
    "grid": functools.partial(_mutual, _grid),
    "random": functools.partial(_mutual, _random),
    "small-world": functools.partial(_mutual, _small_world),
    "scale-free": functools.partial(_mutual, _scale_free),
    "two-communities": functools.partial(_mutual, _two_communities),
    "karate": lambda n, rng: _observed(nx.karate_club_graph),
    "florentine": lambda n, rng: _observed(nx.florentine_families_graph),
}
NETWORKS = tuple(GENERATORS)
# Real networks, which have a size of their own.
OBSERVED_NETWORKS = ("karate", "florentine")

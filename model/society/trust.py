"""From ties and self-confidence to the paper's matrix A, whose rows sum to 1."""

from collections.abc import Mapping

import numpy as np
import scipy.sparse as sp

from ...common.arrays import Floats
from ...common.errors import BATCH_RUN_HINT, InputError, number
from .labels import NodeIndex
from .network import Network

DEFAULT_SELF_CONFIDENCE = 0.1


def weigh(
    network: Network, self_confidence: object, index: NodeIndex
) -> tuple[Floats, sp.csr_array]:
    """A's diagonal, and the rest of A: 1 - a_ii, shared in proportion to the edges' weights."""
    adjacency, n_agents = network.adjacency, len(network.nodes)
    listeners = np.arange(n_agents).repeat(np.diff(adjacency.indptr))
    to_others = listeners != adjacency.indices
    listeners, weights = listeners[to_others], adjacency.data[to_others]
    totals = np.bincount(listeners, weights, n_agents)
    if not np.isfinite(totals).all():
        node = network.nodes[int(np.isfinite(totals).argmin())]
        raise InputError(f"network: the weights of node {node!r} overflow. Scale them down.")

    own = np.full(n_agents, DEFAULT_SELF_CONFIDENCE)
    if len(to_others) - len(weights) == n_agents:
        loops = adjacency.data[~to_others]
        own = np.maximum(loops / (loops + totals), np.finfo(float).tiny)
    if isinstance(self_confidence, Mapping):
        for i, value in index.by_position(self_confidence, "self_confidence", "number").items():
            own[i] = _checked(value, f"self_confidence of node {network.nodes[i]!r}", "")
    elif self_confidence is not None:
        own[:] = _checked(self_confidence, "self_confidence", BATCH_RUN_HINT)
    own[totals == 0] = 1

    shares = (1 - own)[listeners] * (weights / totals[listeners])
    heard = shares > 0
    starts = listeners[heard].searchsorted(np.arange(n_agents + 1))
    arrays = shares[heard], adjacency.indices[to_others][heard], starts
    return own, sp.csr_array(arrays, shape=adjacency.shape)


def _checked(value: object, argument: str, hint: str) -> float:
    if isinstance(value, list | np.ndarray):
        hint = " For a value each, give a dict, {node: number}."
    elif isinstance(value, float | bool):
        hint = ""  # only an int or a label is likely to be the key of a dict that was taken apart
    try:
        if 0 < number(value, argument) <= 1:
            return number(value, argument)
    except InputError:
        pass
    raise InputError(f"{argument} must be a number above 0 and at most 1, not {value!r:.60}.{hint}")

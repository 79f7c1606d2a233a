"""From ties and self-confidence to the paper's matrix A, whose rows sum to 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...common.arrays import Flags, Floats, Integers
from ...common.errors import BATCH_RUN_HINT, InputError, number
from .labels import NodeIndex
from .network import Network

DEFAULT_SELF_CONFIDENCE = 0.1
# How far from 1 a row of a trust matrix may sum, as 0.33, 0.33, 0.33 does.
ROUNDING = 0.025


def asked_self_confidence(self_confidence: object, index: NodeIndex) -> Floats:
    """By agent, with NaN where none is given."""
    asked = np.full(len(index.nodes), np.nan)
    if isinstance(self_confidence, Mapping):
        for i, value in index.by_position(self_confidence, "self_confidence", "number").items():
            asked[i] = _checked(value, f"self_confidence of node {index.nodes[i]!r}", "")
    elif self_confidence is not None:
        asked[:] = _checked(self_confidence, "self_confidence", BATCH_RUN_HINT)
    return asked


def weigh(network: Network, asked: Floats) -> tuple[Floats, sp.csr_array]:
    """A's diagonal, and the rest of A: 1 - a_ii, shared in proportion to the edges' weights."""
    adjacency, n_agents = network.adjacency, len(network.nodes)
    listeners, to_others, totals = _ties_to_others(network)
    listeners, weights = listeners[to_others], adjacency.data[to_others]
    own = asked.copy()
    if (left_open := np.isnan(own)).any():
        own[left_open] = _from_weights(network, totals)[left_open]
    own[totals == 0] = 1

    shares = (1 - own)[listeners] * (weights / totals[listeners])
    heard = shares > 0
    starts = listeners[heard].searchsorted(np.arange(n_agents + 1))
    arrays = shares[heard], adjacency.indices[to_others][heard], starts
    return own, sp.csr_array(arrays, shape=adjacency.shape)


def default_self_confidence(network: Network) -> Floats:
    return _from_weights(network, _ties_to_others(network)[2])


def _from_weights(network: Network, totals: Floats) -> Floats:
    """Her self-loop's share of her weights. With none, 0 in a trust matrix, or the default."""
    adjacency = network.adjacency
    loops = adjacency.diagonal()
    sums = (loops + totals)[totals > 0]
    # Where every weight is 1, as on a directed ring, the rows sum to 1 only by chance.
    is_trust_matrix = (adjacency.data != 1).any() and (np.abs(sums - 1) <= ROUNDING).all()
    own = np.full(len(loops), 0.0 if is_trust_matrix else DEFAULT_SELF_CONFIDENCE)
    has_loop = loops > 0
    own[has_loop] = np.maximum(loops[has_loop] / (loops + totals)[has_loop], np.finfo(float).tiny)
    return own


def _ties_to_others(network: Network) -> tuple[Integers, Flags, Floats]:
    """By edge, its listener and whether it leads to another; and by agent, the weight of those."""
    adjacency, n_agents = network.adjacency, len(network.nodes)
    listeners = np.arange(n_agents).repeat(np.diff(adjacency.indptr))
    to_others = listeners != adjacency.indices
    totals: Any = np.bincount(listeners[to_others], adjacency.data[to_others], n_agents)
    if not np.isfinite(totals).all():
        node = network.nodes[int(np.isfinite(totals).argmin())]
        raise InputError(
            f"network: the weights of node {node!r} are too large to add up. Divide them all by "
            "the same number."
        )
    return listeners, to_others, totals


def _checked(value: object, argument: str, hint: str) -> float:
    if isinstance(value, list | np.ndarray):
        hint = " To give each agent her own value, use a dict, {node: number}."
    elif isinstance(value, float | bool):
        hint = ""  # only an int or a label is likely to be the key of a dict that was taken apart
    try:
        if 0 <= number(value, argument) <= 1:
            return number(value, argument)
    except InputError:
        pass
    raise InputError(f"{argument} must be a number from 0 to 1, not {value!r:.60}.{hint}")

"""Who listens to whom. An edge i -> j means that i listens to j."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import networkx as nx
import numpy as np
import scipy.sparse as sp

from ...common.arrays import Integers
from ...common.errors import BATCH_RUN_HINT, InputError
from ...common.limits import MAX_AGENTS, MAX_EDGES


def check_size(n_agents: int, n_edges: int) -> None:
    if n_agents == 0:
        raise InputError("network has no nodes. Give it at least one.")
    if n_agents > MAX_AGENTS:
        raise InputError(f"network has {n_agents:,} agents; the limit is {MAX_AGENTS:,}.")
    if n_edges > MAX_EDGES:
        raise InputError(f"network has {n_edges:,} edges; the limit is {MAX_EDGES:,}.")


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Node labels, and a sparse matrix of weights.

    Entry (i, j) of `adjacency` is the weight of the edge from i to j, which means that i listens
    to j. A model takes a `Network` as its `network`, and needs no networkx graph for it.

    >>> network = Network.from_graph(nx.DiGraph([("Ann", "Bo", {"weight": 2})]))
    >>> network.nodes, network.adjacency.toarray().tolist()
    (('Ann', 'Bo'), [[0.0, 2.0], [0.0, 0.0]])
    """

    nodes: tuple[Hashable, ...]
    adjacency: sp.csr_array

    def __repr__(self) -> str:
        return f"Network({len(self.nodes):,} nodes, {self.adjacency.nnz:,} edges)"

    @classmethod
    def from_matrix(cls, matrix: Any, nodes: tuple[Hashable, ...] | None = None) -> Self:
        """Check a sparse matrix, add up repeated entries and drop zero ones."""
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(
                f"network must be a square matrix, not one of shape {matrix.shape}.{BATCH_RUN_HINT}"
            )
        check_size(matrix.shape[0], matrix.nnz)
        nodes = tuple(range(matrix.shape[0])) if nodes is None else nodes
        entries = sp.coo_array(matrix, dtype=float)
        bad = np.flatnonzero(~np.isfinite(entries.data) | (entries.data < 0))
        if bad.size:
            listener, speaker = nodes[entries.row[bad[0]]], nodes[entries.col[bad[0]]]
            raise _weight_error(listener, speaker, float(entries.data[bad[0]]))
        adjacency = entries.tocsr(copy=True)
        adjacency.eliminate_zeros()
        return cls(nodes, adjacency)

    @classmethod
    def from_pairs(cls, n_agents: int, listeners: Integers, speakers: Integers) -> Self:
        """Nodes 0 to n - 1, and an edge of weight 1 for each distinct pair of two of them."""
        entries = np.sort((listeners * n_agents + speakers)[listeners != speakers])
        rows, columns = np.divmod(entries[np.diff(entries, prepend=-1) > 0], n_agents)
        arrays = np.ones(len(rows)), columns, rows.searchsorted(np.arange(n_agents + 1))
        return cls(tuple(range(n_agents)), sp.csr_array(arrays, shape=(n_agents, n_agents)))

    @classmethod
    def from_graph(cls, graph: "nx.Graph[Any]") -> Self:
        """An undirected edge becomes two directed edges. One without a `weight` has weight 1."""
        check_size(len(graph), 0)
        position = {node: index for index, node in enumerate(graph)}
        listeners, speakers, weights = [], [], []
        edges = graph.to_directed(as_view=True).edges(data="weight", default=1)
        for listener, speaker, weight in edges:
            listeners.append(position[listener])
            speakers.append(position[speaker])
            try:
                weights.append(float(weight))
            except (TypeError, ValueError):
                raise _weight_error(listener, speaker, weight) from None
        matrix = sp.coo_array((weights, (listeners, speakers)), shape=(len(graph), len(graph)))
        return cls.from_matrix(matrix, tuple(graph))

    def to_graph(self) -> "nx.DiGraph[Any]":
        """A new directed graph, whose edges have a `weight`."""
        graph: nx.DiGraph[Any] = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        entries = self.adjacency.tocoo()
        graph.add_weighted_edges_from(
            (self.nodes[i], self.nodes[j], weight)
            for i, j, weight in zip(
                entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True
            )
        )
        return graph


def _weight_error(listener: Hashable, speaker: Hashable, weight: object) -> InputError:
    return InputError(
        f"network: the edge from {listener!r} to {speaker!r} has weight {weight!r}. "
        "Weights must be finite numbers, zero or more."
    )

"""What every reader produces, and the one place where it becomes a network."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from ...common.arrays import Flags, Floats, Integers
from ...common.errors import InputError
from ...common.words import counted, quote
from ..society.network import Network
from .questions import ask
from .reading import Reading

ROWS_LISTEN = "the agent of each row listens to the agents of the columns"


@dataclass
class Ties:
    """Tie k, on line `lines[k]`, says that `listeners[k]` listens to `speakers[k]`.

    A weight of NaN is a missing tie. `undirected` holds for all ties, or tie by tie.
    """

    nodes: tuple[Hashable, ...]
    listeners: Integers
    speakers: Integers
    lines: Integers
    weights: Floats | None = None
    undirected: Flags | bool = False

    def where(self, keep: Flags) -> "Ties":
        """Some of the ties, among all of the nodes."""
        if keep.all():
            return self
        weights = None if self.weights is None else self.weights[keep]
        undirected = np.broadcast_to(self.undirected, keep.shape)[keep]
        ends = self.listeners[keep], self.speakers[keep]
        return Ties(self.nodes, *ends, self.lines[keep], weights, undirected)


def declared_direction(undirected: Flags | bool, by: str = "the file") -> str:
    if np.all(undirected) and np.size(undirected):
        return f"undirected, as {by} declares"
    if np.any(undirected):
        return f"some edges are directed and some are undirected, as {by} declares"
    return f"directed, as {by} declares; the source of an edge listens to its target"


def build_network(ties: Ties, reading: Reading) -> Network:
    options, report = reading.options, reading.report
    if not ties.nodes:
        raise InputError("the network has no nodes and no edges. Add at least one edge.")
    reading.caps.check(agents=len(ties.nodes))
    nodes, adjacency = ties.nodes, _merge(ties, reading)
    if options.reverse:
        adjacency = adjacency.T.tocsr()
        report.direction += "; then reversed, as you asked"
    if options.mutual:
        before = adjacency.nnz
        adjacency = adjacency.maximum(adjacency.T).tocsr()
        report.direction += f"; then made mutual, adding {counted(adjacency.nnz - before, 'edge')}"
    reading.caps.check(edges=adjacency.nnz)
    if options.largest_component:
        _, component = connected_components(adjacency, connection="strong")
        kept = np.flatnonzero(component == component[np.bincount(component)[component].argmax()])
        report.notes.append(
            f"Kept the largest strongly connected part: {len(kept):,} of {len(nodes):,} nodes."
        )
        nodes, adjacency = tuple(nodes[i] for i in kept.tolist()), adjacency[kept][:, kept]
    adjacency.sort_indices()
    _describe(adjacency, reading)
    return Network(nodes, adjacency)


def _merge(ties: Ties, reading: Reading) -> sp.csr_array:
    """Repeats of a weighted tie add up. An unweighted tie weighs 1 however often it is listed."""
    weights = _usable_weights(ties, reading)
    present = weights > 0
    weighted = not reading.options.unweighted and bool((weights[present] != 1).any())
    size = len(ties.nodes)

    def matrix(keep: Flags) -> sp.csr_array:
        ends = ties.listeners[keep].astype(np.int32), ties.speakers[keep].astype(np.int32)
        return sp.coo_array((weights[keep], ends), shape=(size, size)).tocsr()

    adjacency = matrix(present & np.logical_not(ties.undirected))
    distinct = adjacency.nnz
    if np.any(ties.undirected):
        mutual = matrix(present & ties.undirected)
        # A file that lists every undirected tie both ways does not mean each to count twice.
        if (mutual != mutual.T).nnz:
            mutual = mutual + sp.triu(mutual, 1).T + sp.tril(mutual, -1).T
        distinct += sp.triu(mutual).nnz
        adjacency = (adjacency + mutual).tocsr()
    if repeats := int(present.sum()) - distinct:
        how = ", and added up their weights" if weighted and not _mirrored(ties, repeats) else ""
        reading.report.notes.append(f"Merged {counted(repeats, 'repeated edge')}{how}.")
    if not weighted:
        adjacency.data[:] = 1
    if np.isinf(adjacency.data).any():
        raise InputError("the weights are too large to add up. Divide them all by the same number.")
    return adjacency


def _mirrored(ties: Ties, repeats: int) -> bool:
    return bool(np.all(ties.undirected)) and repeats == (ties.listeners > ties.speakers).sum()


def _usable_weights(ties: Ties, reading: Reading) -> Floats:
    if ties.weights is None:
        return np.ones(len(ties.listeners))
    weights, notes = ties.weights, reading.report.notes
    if (negative := weights < 0).any():
        first, how_many = int(negative.argmax()), counted(int(negative.sum()), "negative weight")
        if reading.options.negative is None:
            listener, speaker = ties.nodes[ties.listeners[first]], ties.nodes[ties.speakers[first]]
            raise ask(
                f"line {ties.lines[first]}: the edge from {quote(listener)} to {quote(speaker)} "
                f"has the weight {weights[first]:g}, but trust cannot be negative. The network "
                f"has {how_many}. What should be done with such edges?",
                "negative",
                {"Leave them out": "drop", "Use the absolute values": "absolute"},
            )
        if reading.options.negative == "absolute":
            weights = np.abs(weights)
            notes.append(f"Used the absolute value of {how_many}.")
        else:
            notes.append(f"Read {how_many} as no edge.")
    for absent, kind in ((weights == 0, "zero"), (np.isnan(weights), "missing")):
        if absent.any():
            notes.append(f"Read {counted(int(absent.sum()), f'{kind} value')} as no edge.")
    return weights


def _has_no_cycle(adjacency: sp.csr_array) -> bool:
    return bool(connected_components(adjacency, connection="strong")[0] == adjacency.shape[0])


def _describe(adjacency: sp.csr_array, reading: Reading) -> None:
    report = reading.report
    report.n_nodes, report.n_edges = adjacency.shape[0], adjacency.nnz
    report.n_self_loops = int(np.count_nonzero(adjacency.diagonal()))
    tied = np.diff(adjacency.indptr) > 0
    tied[adjacency.indices] = True
    report.n_isolated = int((~tied).sum())
    turned = adjacency.T.tocsr()
    report.symmetric = np.array_equal(turned.indptr, adjacency.indptr) and np.array_equal(
        turned.indices, adjacency.indices
    )
    if (adjacency.data != 1).any():
        span = f"from {adjacency.data.min():g} to {adjacency.data.max():g}"
        report.weights = f"{span}, in {report.weights}" if report.weights else span
    elif reading.options.unweighted:
        report.weights = "every edge has weight 1, as you asked"
    else:
        report.weights = "every edge has weight 1" + (report.weights and f", in {report.weights}")
    if adjacency.nnz >= 10 and not reading.options.mutual and _has_no_cycle(adjacency):
        report.notes.append(
            "The network has no cycle. This happens when the file of an undirected network lists "
            "each edge only once. In that case, the edges should be made mutual."
        )
    if not adjacency.nnz:
        report.cautions.append("The network has no edges.")

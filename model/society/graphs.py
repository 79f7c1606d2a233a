"""A society as a networkx graph, and as a Mesa space."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Any

import mesa.discrete_space
import networkx as nx
import scipy.sparse as sp

from ...common.read_only import ReadOnlyDict
from .network import Network
from .society import Society


def trust_graph(society: Society) -> "nx.DiGraph[Any]":
    """The matrix A, with a_ii on self-loops."""
    matrix = society.trust + sp.diags_array(society.self_confidence)
    return _read_only(Network.from_matrix(matrix, society.nodes).to_graph())


def mesa_space(society: Society, agents: Sequence[Any], random: Random) -> Any:
    """Its cells are numbered by position, because Mesa draws only nodes that are whole numbers."""
    graph = _read_only(Network.from_matrix(society.trust).to_graph())
    space = mesa.discrete_space.Network(graph, capacity=None, random=random, layout=None)
    for cell, agent in zip(space, agents, strict=True):
        cell.add_agent(agent)
    return space


def _read_only(graph: "nx.DiGraph[Hashable]") -> "nx.DiGraph[Any]":
    """`nx.freeze` alone leaves the weights open to change."""
    held: Any = graph
    for listener, speakers in held._succ.items():
        for speaker, data in speakers.items():
            speakers[speaker] = held._pred[speaker][listener] = ReadOnlyDict(data)
    nx.freeze(graph)
    return graph

"""Read a network from a file, and say what was read. An edge i -> j means that i listens to j."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx

from ...common.errors import InputError
from ...common.limits import MAX_AGENTS, MAX_EDGES, MAX_FILE_BYTES
from ..society.network import Network
from .options import Caps, ReadOptions
from .report import NetworkFileWarning, Report

__all__ = [
    "LoadedNetwork",
    "NetworkFileWarning",
    "ReadOptions",
    "Report",
    "load_network",
    "read_network",
]


@dataclass(frozen=True)
class LoadedNetwork:
    network: Network
    report: Report


def load_network(
    path: str | os.PathLike[str],
    *,
    warn: bool = True,
    max_agents: int = MAX_AGENTS,
    max_edges: int = MAX_EDGES,
    max_bytes: int = MAX_FILE_BYTES,
    **options: Any,
) -> LoadedNetwork:
    """Read a network file into a sparse matrix, with a report of what was merged or ignored.

    The format is told from the content: an edge list or adjacency matrix (as text or a
    workbook), GraphML, GEXF, GML, Pajek or Matrix Market, each perhaps compressed. `options`
    are the fields of `ReadOptions`. A file that could mean two things raises `InputError`,
    which names the option that settles it. The report's cautions are also issued as one
    `NetworkFileWarning`, unless `warn` is false.
    """
    # Imported here because Arrow takes a while to load, and most runs read no file.
    from .assembling import Reading, build_network
    from .formats.detection import read_file

    path = Path(path).expanduser()
    caps = Caps(max_agents, max_edges, max_bytes)
    reading = Reading(ReadOptions.checked(options), caps, Report(path.name))
    try:
        network = build_network(read_file(path, reading), reading)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    if warn and reading.report.cautions:
        message = f"{path.name}: {' '.join(reading.report.cautions)}"
        package = str(Path(__file__).parents[1])
        warnings.warn(message, NetworkFileWarning, skip_file_prefixes=(package,))
    return LoadedNetwork(network, reading.report)


def read_network(path: str | os.PathLike[str], **options: Any) -> "nx.DiGraph[Any]":
    """Read a network file as `load_network` does, into a graph whose edges have a `weight`.

    An undirected tie becomes two edges. `graph.graph["report"]` says what was read.
    """
    loaded = load_network(path, **options)
    graph = loaded.network.to_graph()
    graph.graph["report"] = str(loaded.report)
    return graph

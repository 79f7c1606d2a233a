"""From a path to a network, or to a preview of one."""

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
from .questions import Question
from .report import NetworkFileWarning, Outline, Report


@dataclass(frozen=True)
class LoadedNetwork:
    network: Network
    report: Report


@dataclass(frozen=True)
class Preview:
    """What a file holds, and exactly one of: its network, a question, or why it cannot be read."""

    outline: Outline
    loaded: LoadedNetwork | None = None
    question: Question | None = None
    error: str | None = None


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

    The format is told from the content: an edge list, survey or adjacency matrix (as text or a
    workbook), GraphML, GEXF, GML, Pajek, UCINET's DL or Matrix Market, each perhaps compressed.
    `options` are the fields of `ReadOptions`. A file that could mean two things raises
    `Question`, which names the option that settles it. A file without ties gives a
    `NetworkFileWarning`, unless `warn` is false.
    """
    path = Path(path).expanduser()
    checked = ReadOptions.checked(options)
    try:
        loaded = _load(path, checked, Caps(max_agents, max_edges, max_bytes), Outline())
    except Question as question:
        question.file = path.name
        raise question.with_traceback(None) from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    if warn and loaded.report.cautions:
        message = f"{path.name}: {' '.join(loaded.report.cautions)}"
        package = str(Path(__file__).parents[1])
        warnings.warn(message, NetworkFileWarning, skip_file_prefixes=(package,))
    return loaded


def read_network(path: str | os.PathLike[str], **options: Any) -> "nx.DiGraph[Any]":
    """Read a network file as `load_network` does, into a graph whose edges have a `weight`.

    An undirected tie becomes two edges. `graph.graph["report"]` says what was read.
    """
    loaded = load_network(path, **options)
    graph = loaded.network.to_graph()
    graph.graph["report"] = str(loaded.report)
    return graph


def preview_network(
    path: str | os.PathLike[str],
    *,
    max_agents: int = MAX_AGENTS,
    max_edges: int = MAX_EDGES,
    max_bytes: int = MAX_FILE_BYTES,
    **options: Any,
) -> Preview:
    """Read as `load_network` does, but return a question or an error instead of raising it."""
    outline, caps = Outline(), Caps(max_agents, max_edges, max_bytes)
    try:
        loaded = _load(Path(path).expanduser(), ReadOptions.checked(options), caps, outline)
    except Question as question:
        # The traceback would keep the whole file in memory.
        return Preview(outline, question=question.with_traceback(None))
    except InputError as error:
        return Preview(outline, error=str(error))
    return Preview(outline, loaded)


def _load(path: Path, options: ReadOptions, caps: Caps, outline: Outline) -> LoadedNetwork:
    # Imported here because Arrow takes a while to load, and most runs read no file.
    from .assembling import build_network
    from .formats.detection import read_file
    from .reading import Reading

    reading = Reading(options, caps, Report(path.name), outline)
    ties = read_file(path, reading)
    reading.check_relations()
    return LoadedNetwork(build_network(ties, reading), reading.report)

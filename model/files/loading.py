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
    """A network that was read from a file, and the report of how it was read."""

    network: Network
    report: Report


@dataclass(frozen=True)
class Preview:
    """What `preview_network` found. Exactly one of the last three attributes is not None.

    Attributes:
        outline: What the file holds, as far as it was read.
        loaded: The network and its report.
        question: The question that must be answered first.
        error: Why the file cannot be read.
    """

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
    r"""Read a network file into a sparse matrix, with a report of what was merged or ignored.

    An edge from i to j means that i listens to j. An undirected edge becomes two directed edges.

    >>> _ = Path("advice.csv").write_text("from,to,weight\nAnn,Bo,2\nBo,Ann,1\nAnn,Bo,3\n")
    >>> loaded = load_network("advice.csv")
    >>> loaded.network.nodes, loaded.network.adjacency.toarray().tolist()
    (('Ann', 'Bo'), [[0.0, 5.0], [1.0, 0.0]])
    >>> loaded.report.notes
    ['Merged 1 repeated edge, and added up their weights.']

    Args:
        path: The file. Its format is recognised from its content, and it may be compressed with
            gzip or bzip2.
        warn: Whether a file without edges gives a `NetworkFileWarning`.
        max_agents, max_edges, max_bytes: A larger file is refused. Lower them for files that you
            do not trust. Bytes are counted after decompression.
        options: The fields of `ReadOptions`.

    Raises:
        Question: If the file could mean more than one network. It names the option that answers.
        InputError: If the file cannot be read. It names the line.

    Formats:
        Edge lists are directed, unless a comment says `# Undirected graph`, or a `Type` column or
        KONECT's first line says otherwise. In a survey, each respondent listens to those that she
        names. In a matrix, the row listens to the column. These tables may be text or workbooks.
        GraphML, GEXF, GML, Pajek, UCINET's DL and Matrix Market have the direction that they
        declare. Of a workbook's visible sheets, the one that is read is called Edges, Ties, Links,
        Network or Matrix, or is the only one that holds a network.

    Columns:
        A table is read without a question if its header names the two agents of an edge, as
        `source` and `target` do; or if only two columns could hold agents; or if the answers to one
        question are the names of the respondents. Comments and a title above it are skipped.

    Weights:
        They are in the column `weight`, or one with a name such as `value`, `count` or `trust`.
        Other numbers raise a question, unless they are called ids, times, ranks or ages. Without a
        header, the weights are in column 3. That raises a question if it could hold times: whole
        numbers that are all 1,000 or more, that rise down the rows, or that distinguish the rows of
        one pair. Small day numbers in no order look exactly like counts, and are read as weights;
        give `unweighted` for those. Zero, an empty cell and `NA` mean no edge, and `yes`, `true`
        and `x` mean 1. The weights of a repeated edge are added up, unless all weights are 1.

    Relations:
        Several kinds of edge are merged only if you ask for it. They are a survey's questions or
        waves, the values of a column such as `type` or `wave`, a few words that recur in another
        column, or the relations of a graph format. A column of years or dates is taken for waves
        only if over a tenth of the rows repeat a pair. Otherwise all rows are read; to choose among
        them, call the column `wave`.

    Labels:
        If all are whole numbers, the nodes are integers. Otherwise all are text, so `007` stays
        `007`. Anyone who has a row is an agent, and `Dana,` is an agent without edges. A last row
        that looks like a note raises a question. Answers such as `none` and `-` name nobody. Graph
        formats give labels instead of ids, and two nodes with one label become `Ann (1)` and
        `Ann (2)`.

    Limits:
        A table has at most 250,000,000 cells, and a list at most 1,000 columns. Declared sizes are
        checked before memory is allocated. XML that defines entities is refused. A workbook is
        unpacked in a separate process, whose memory is limited on Linux.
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
    r"""Read a network file into a directed networkx graph, whose edges have a `weight`.

    An edge from i to j means that i listens to j. `graph.graph["report"]` says what was read.
    The formats and options are those of `load_network`, which is faster for a large file.

    >>> _ = Path("advice.csv").write_text("from,to\nAnn,Bo\nBo,Cy\n")
    >>> list(read_network("advice.csv").edges)
    [('Ann', 'Bo'), ('Bo', 'Cy')]
    >>> read_network("advice.csv", mutual=True).number_of_edges()
    4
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
    r"""Read as `load_network` does, but return a question or an error instead of raising it.

    To answer a question, call it again with the `options` of one of the choices added.

    >>> _ = Path("class.csv").write_text("from,to,type\nAnn,Bo,likes\nBo,Ann,avoids\n")
    >>> question = preview_network("class.csv").question
    >>> [choice.options for choice in question.choices]
    [{'relation': 'likes'}, {'relation': 'avoids'}, {'relation': 'all'}]
    >>> preview_network("class.csv", relation="likes").loaded.report.n_edges
    1
    """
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

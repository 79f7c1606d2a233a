"""UCINET's DL: keywords and labels, then `data:` as matrices, pairs or lists of neighbours."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Integers
from ....common.errors import InputError
from ....common.words import counted, quote
from ..assembling import ROWS_LISTEN, Ties, declared_direction
from ..cells import Grid, Lines, Texts, mask, texts
from ..labels import choose_labels
from ..missing_codes import ask_about_codes
from ..reading import Reading
from .numbered import node_indices

_WORD = re.compile(r'"([^"\n]*)"|([^\s,]+)')
_KEYWORD = re.compile(
    r'"[^"\n]*"|\b(?:(?P<size>n[rcm]?)\s*(?:=\s*|[ \t](?=\d))(?P<count>\d{1,18})\b'
    r"|format\s*=?\s*(?P<format>\w+)|diagonal\s*=?\s*(?P<diagonal>present|absent)"
    r"|(?:(?P<side>row|col|matrix|level)(?:umn)?\s+)?labels?\s*(?:=?\s*(?P<embedded>embedded):?|:))",
    re.I,
)
_LAYOUTS = {
    "fullmatrix|full|fm": "full",
    "upperhalf|uh": "upper",
    "lowerhalf|lh": "lower",
    "edgelist1?|el1": "pairs",
    "nodelist1?|nl1": "lists",
}
_UCINET_MISSING = 1e37  # it writes a missing value as 1E38


@dataclass
class _Preamble:
    size: int = 0
    n_relations: int = 1
    layout: str = "full"
    diagonal: bool = True
    embedded: set[str] = field(default_factory=set)  # of "row" and "col"
    labels: dict[str, list[str]] = field(default_factory=dict)  # by "row", "col" and "matrix"


def read_ucinet(text: str, reading: Reading) -> Ties:
    if not (data := re.search(r"\bdata\s*:", text, re.I)):
        raise InputError("a DL file must have the line 'data:' above its data. Add that line.")
    about = _read_preamble(text[: data.start()], reading)
    lines = Lines.of("\n" * text.count("\n", 0, data.end()) + text[data.end() :])
    if '"' in text[data.end() :]:
        tabbed = texts(["\t".join(_words(line)) for line in lines])
        grid = Grid.split(Lines(tabbed, lines.numbers), "\t")
    else:
        grid = Grid.split(Lines(pc.replace_substring(lines.texts, ",", " "), lines.numbers))
    is_break = mask(pc.equal(grid.column(0), "!"))
    in_lists = about.layout in ("pairs", "lists")
    relations, grid = np.cumsum(is_break)[~is_break], grid[~is_break]
    labels = about.labels.get("row") or about.labels.get("col", [])
    if in_lists:
        ties, relations = _read_lists(grid, relations, labels, about, reading)
    else:
        ties, relations = _read_matrices(grid, labels, about, reading)
    n_relations = max(about.n_relations, int(relations.max(initial=0)) + 1)
    if n_relations > len(text):
        raise InputError(
            f"the file declares {n_relations:,} relations, but is too short to hold so many. "
            "Correct NM."
        )
    names = about.labels.get("matrix", [])
    if names or n_relations > 1:
        names += [str(k + 1) for k in range(len(names), n_relations)]
        ties = ties.where(reading.choose_relations(names)[relations])
    ids = [str(k + 1) for k in range(about.size)]
    ties.nodes = choose_labels(ids, labels + [""] * (about.size - len(labels)), reading.report)
    if not in_lists:
        ask_about_codes(ties, reading)
    reading.report.format = "UCINET DL"
    reading.report.direction = ROWS_LISTEN
    if in_lists:
        reading.report.direction = (
            "not stated in the file, so read as directed: the first agent of a row listens to the "
            "others"
        )
    elif about.layout != "full":
        reading.report.direction = declared_direction(True, "its half matrix")
    return ties


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _read_preamble(text: str, reading: Reading) -> _Preamble:
    about, sizes, listed = _Preamble(), dict[str, int](), dict[str, str]()
    keywords = [found for found in _KEYWORD.finditer(text) if found[0][0] != '"']
    for found, end in zip(
        keywords, [*(it.start() for it in keywords[1:]), len(text)], strict=False
    ):
        side = (found["side"] or "").lower().replace("level", "matrix")
        sides = [side] if side else ["row", "col"]
        if found["size"]:
            sizes[found["size"].lower()] = int(found["count"])
        elif found["format"]:
            known = (
                it for name, it in _LAYOUTS.items() if re.fullmatch(name, found["format"], re.I)
            )
            if not (layout := next(known, None)):
                raise InputError(
                    f"the DL format {quote(found['format'])} cannot be read. Export the network "
                    "as fullmatrix, edgelist1 or nodelist1."
                )
            about.layout = layout
        elif found["diagonal"]:
            about.diagonal = found["diagonal"].lower() == "present"
        elif found["embedded"]:
            about.embedded.update(sides)
        else:
            listed |= dict.fromkeys(sides, text[found.end() : end])
    counts = {sizes[name] for name in ("n", "nr", "nc") if name in sizes}
    if len(counts) != 1:
        raise InputError(
            "a DL file must give one number of agents for both rows and columns, such as N=5."
        )
    about.size, about.n_relations = counts.pop(), sizes.get("nm", 1)
    reading.caps.check(agents=about.size)
    for side, written in listed.items():
        labels, wanted = _words(written), about.n_relations if side == "matrix" else about.size
        if len(labels) > wanted:  # names with spaces, and no quotes
            labels = [name for part in re.split("[,\n]", written) if (name := part.strip(' \t"'))]
        if len(labels) != wanted and side != "matrix":
            raise InputError(
                f"the file declares {wanted:,} agents but has {counted(len(labels), 'label')}. "
                "Give one label for each agent."
            )
        about.labels[side] = labels
    return about


def _find_agents(cells: Texts, lines: Integers, labels: list[str], size: int) -> Integers:
    """The positions of some names, in any case. New names are added to `labels`."""
    encoded = cells.dictionary_encode()
    position = {label.casefold(): index for index, label in enumerate(labels)}
    found = []
    for code, name in enumerate(encoded.dictionary.to_pylist()):
        found.append(position.setdefault(name.casefold(), len(labels)))
        if found[-1] == size:
            line = lines[(encoded.indices.to_numpy() == code).argmax()]
            raise InputError(
                f"line {line}: {quote(name)} is not one of the {size:,} agents that the file "
                "declares. Correct the name, or N."
            )
        if found[-1] == len(labels):
            labels.append(name)
    return np.array(found, dtype=np.int64).take(np.asarray(encoded.indices))


def _read_lists(
    grid: Grid, relations: Integers, labels: list[str], about: _Preamble, reading: Reading
) -> tuple[Ties, Integers]:
    cells, rows, columns = grid.flat()
    weights, is_agent = np.ones(len(grid)), np.ones(len(cells), dtype=bool)
    if about.layout == "pairs":
        grid.refuse(grid.widths > 3, "holds more than two agents and a weight.")
        is_agent, weighted = columns < 2, grid[grid.widths == 3]
        weights[grid.widths == 3] = reading.weights(weighted.column(2), weighted.lines.__getitem__)
    elif codes := reading.codes + ["0"] * (not about.embedded):  # rows may be padded with zeros
        is_agent = (columns == 0) | ~mask(pc.is_in(cells, texts(codes)))
    cells, rows, named = cells.filter(is_agent), rows[is_agent], columns[is_agent] > 0
    if about.embedded:
        agents = _find_agents(cells, grid.lines[rows], labels, about.size)
    else:
        agents = node_indices(cells, grid.lines[rows], about.size)
    rows = rows[named]
    weights[weights >= _UCINET_MISSING] = np.nan
    ties = Ties((), agents[~named][rows], agents[named], grid.lines[rows], weights[rows])
    return ties, relations[rows]


def _read_matrices(
    grid: Grid, labels: list[str], about: _Preamble, reading: Reading
) -> tuple[Ties, Integers]:
    """Line ends mean nothing: each matrix is its columns' labels, then its rows, each labelled."""
    cells, in_row, _ = grid.flat()
    size, lines, agents = about.size, grid.lines[in_row], np.arange(about.size)
    widths = {"full": np.full(size, size), "upper": size - agents, "lower": agents + 1}[
        about.layout
    ]
    widths -= not about.diagonal
    heads, sides = size * ("col" in about.embedded), int("row" in about.embedded)
    each = heads + int((widths + sides).sum())
    if len(cells) != each * about.n_relations or not each:
        raise InputError(
            f"the data has {len(cells):,} entries, but N={size} and NM={about.n_relations} "
            f"require {each * about.n_relations:,}."
        )
    starts = heads + np.cumsum(widths + sides) - widths  # of each row's values, within a matrix
    origins = np.arange(about.n_relations)[:, None] * each
    row_agents = column_agents = np.tile(agents, (about.n_relations, 1))
    is_value = mask(pc.not_equal(cells, "0"))

    def labelled(places: Integers) -> Integers:
        at = (origins + places).ravel()
        is_value[at] = False
        return _find_agents(cells.take(at), lines[at], labels, size).reshape(-1, size)

    if sides:
        row_agents = column_agents = labelled(starts - 1)
    if heads:
        column_agents = labelled(agents)
        row_agents = row_agents if sides else column_agents
    elif (names := about.labels.get("col")) and names != labels:
        found = _find_agents(texts(names), np.full(size, 1), labels, size)
        column_agents = np.tile(found, (about.n_relations, 1))
    at = np.flatnonzero(is_value)
    weights = reading.weights(cells.take(at), lines[at].__getitem__)
    weights[weights >= _UCINET_MISSING] = np.nan
    at, weights = at[weights != 0], weights[weights != 0]
    relations, place = np.divmod(at, each)
    rows = np.searchsorted(starts, place, side="right") - 1
    columns = place - starts[rows] + (rows if about.layout == "upper" else 0)
    if not about.diagonal:
        columns += columns >= rows
    ends = row_agents[relations, rows], column_agents[relations, columns]
    return Ties((), *ends, lines[at], weights, about.layout != "full"), relations

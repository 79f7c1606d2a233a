"""Pajek: *Vertices, then any mix of *Arcs, *Edges, *Arcslist, *Edgeslist and *Matrix."""

import html
import re

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Flags, Floats, Integers
from ....common.errors import InputError
from ....common.words import quote
from ..assembling import Ties, declared_direction
from ..cells import Grid, Lines, mask, matches, texts
from ..labels import choose_labels
from ..missing_codes import ask_about_codes
from ..reading import Reading
from .numbered import node_indices

type Part = tuple[Integers, Integers, Integers, Floats]  # listeners, speakers, lines, weights

_SECTIONS = ("", "vertices", "arcs", "edges", "arcslist", "edgeslist", "matrix")
_VERTEX = re.compile(r'(\S+)\s*(?:"((?:[^"\\]++|\\.)*+|[^"]*)"|(\S*))')
_ESCAPE = re.compile(r'\\(["\\])|&#\d{1,7};|&quot;')
_RELATION = re.compile(r'\*\w+\s*(?::\s*(\d{1,9}))?\s*"?([^"]*)')


def read_pajek(text: str, reading: Reading) -> Ties:
    lines = Lines.of(text)
    lines = Lines(pc.utf8_trim_whitespace(lines.texts), lines.numbers)
    lines = lines.where(~mask(pc.starts_with(lines.texts, "%")))
    lines = _choose_network(lines, reading)
    section, size, first_mode = _find_sections(lines, reading)
    reading.caps.check(agents=size)

    vertices = lines.where(section == _SECTIONS.index("vertices"))
    found = [match.groups("") for match in map(_VERTEX.match, vertices) if match]
    numbers = texts([number for number, _, _ in found])
    first = 0 if found and found[0][0] == "0" else 1
    labels = [""] * size
    indices = node_indices(numbers, vertices.numbers, size, first).tolist()
    for index, (_, quoted, bare) in zip(indices, found, strict=True):
        labels[index] = quoted or bare
    if "\\" in text or "&" in text:
        labels = [_ESCAPE.sub(lambda it: it[1] or html.unescape(it[0]), name) for name in labels]
    nodes = choose_labels([str(k + first) for k in range(size)], labels, reading.report)

    lines, wanted = _choose_relations(lines, section, reading) if ":" in text else (lines, True)
    parts, undirected = [], []
    for kind in _SECTIONS[2:]:
        grid = Grid.split(lines.where(wanted & (section == _SECTIONS.index(kind))))
        if kind == "matrix":
            parts.append(_read_matrix(grid, size, first_mode, reading))
            ask_about_codes(Ties(nodes, *parts[-1]), reading)
        elif kind.endswith("list"):
            parts.append(_read_lists(grid, size, first))
        else:
            parts.append(_read_pairs(grid, size, first, reading))
        mutual = kind.startswith("edges") or (kind == "matrix" and first_mode > 0)
        undirected.append(np.full(len(parts[-1][0]), mutual))
    listeners, speakers, at, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
    ties = Ties(nodes, listeners, speakers, at, weights, np.concatenate(undirected))
    reading.report.format = "Pajek"
    reading.report.direction = declared_direction(ties.undirected)
    return ties


def _choose_network(lines: Lines, reading: Reading) -> Lines:
    """A project holds one network after another, each with its own vertices."""
    starts = mask(pc.starts_with(lines.texts, "*"))
    starts[starts] = matches(lines.texts.filter(starts), r"^\*network\b")
    if starts.sum() < 2 or starts.argmax() > 0:
        return lines
    titles = [head[len("*network") :].strip(' \t"') for head in lines.where(starts)]
    chosen = reading.choose_relations(
        [title or str(k + 1) for k, title in enumerate(titles)], False
    )
    return lines.where(chosen[np.cumsum(starts) - 1])


def _choose_relations(lines: Lines, section: Integers, reading: Reading) -> tuple[Lines, Flags]:
    """`*Arcs :2 "dislikes"` names a relation, and a line that starts with `2:` belongs to it."""
    starred, is_tie = mask(pc.starts_with(lines.texts, "*")), section > 1
    titles, numbers = {}, [0]
    for head in lines.where(starred):
        found = _RELATION.match(head) if head[1:].lower().startswith(_SECTIONS[2:]) else None
        numbers.append(int(found[1]) if found and found[1] else 0)
        if found and found[1] and found[2].strip():
            titles[numbers[-1]] = found[2].strip()
    relation = np.array(numbers)[np.cumsum(starred)]
    marked = is_tie & mask(pc.match_substring(lines.texts, ":"))
    if marked.any():
        marked &= matches(lines.texts, r"^\d{1,9}:")
        own = pc.replace_substring_regex(lines.texts.filter(marked), ":.*", "")
        relation[marked] = pc.cast(own, "int64").to_numpy()
        lines = Lines(pc.replace_substring_regex(lines.texts, r"^\d{1,9}:\s*", ""), lines.numbers)
    if not relation.any():
        return lines, is_tie
    used = np.unique(relation[is_tie])
    names = [titles.get(number, str(number or "unnamed")) for number in used.tolist()]
    is_project = bool(reading.outline.relations)
    if is_project and len(names) > 1:
        raise InputError(
            "the file is a Pajek project, and the chosen network has several relations. Save that "
            "network in a file of its own."
        )
    chosen = used if is_project else used[reading.choose_relations(names)]
    return lines, is_tie & np.isin(relation, chosen)


def _find_sections(lines: Lines, reading: Reading) -> tuple[Integers, int, int]:
    """Each line's section, the number of nodes, and how many form the first of two modes."""
    starred = mask(pc.starts_with(lines.texts, "*"))
    heads = lines.where(starred)
    kinds, sizes, beyond = [0], None, False
    for head, line in zip(heads, heads.numbers.tolist(), strict=True):
        word, *rest = head[1:].lower().split() or [""]
        word = word.partition(":")[0]
        if beyond or (word in ("network", "description") and sizes is None):
            kinds.append(0)
        elif word == "vertices" and sizes is None:
            sizes = [int(number) for number in rest[:2] if re.fullmatch("[0-9]{1,18}", number)]
            if not sizes or sizes[-1] > sizes[0]:
                raise InputError(f"line {line}: *Vertices must give the number of nodes.")
            kinds.append(1)
        elif word in _SECTIONS[2:]:
            kinds.append(_SECTIONS.index(word))
        elif word in ("partition", "vector", "permutation", "cluster"):
            reading.report.notes.append(
                f"Ignored {quote(head)} on line {line}, and everything after it."
            )
            kinds.append(0)
            beyond = True
        elif word in ("network", "vertices"):
            raise InputError(f"line {line} starts a second network. Keep one in each file.")
        else:
            raise InputError(f"line {line}: {quote(head)} is not a section of a Pajek network.")
    if sizes is None:
        raise InputError("a Pajek network must start with the line '*Vertices N'. Add that line.")
    section = np.where(starred, 0, np.array(kinds)[np.cumsum(starred)])
    return section, sizes[0], sizes[1] if len(sizes) > 1 else 0


def _read_pairs(grid: Grid, size: int, first: int, reading: Reading) -> Part:
    grid.refuse(grid.widths < 2, "has one number, but an edge needs two.")
    listeners, speakers = (node_indices(grid.column(k), grid.lines, size, first) for k in (0, 1))
    third = grid.column(2)
    # Drawing instructions, such as `c Blue` or a time `[1-3]`, may stand in place of a weight.
    stated = grid.widths > 2
    stated &= ~(matches(third, r"^\[") | ((grid.widths > 3) & matches(third, "^[a-z]")))
    weights = np.ones(len(grid))
    at = grid.lines[stated]
    weights[stated] = reading.weights(third.filter(stated), at.__getitem__)
    return listeners, speakers, grid.lines, weights


def _read_lists(grid: Grid, size: int, first: int) -> Part:
    cells, rows, columns = grid.flat()
    indices, named = node_indices(cells, grid.lines[rows], size, first), columns > 0
    rows = rows[named]
    return indices[~named][rows], indices[named], grid.lines[rows], np.ones(len(rows))


def _read_matrix(grid: Grid, size: int, first_mode: int, reading: Reading) -> Part:
    """Rows may wrap over several lines, and several matrices may follow one another."""
    cells, rows, _ = grid.flat()
    height, width = max(first_mode or size, 1), max(size - first_mode, 1)
    if len(cells) % (height * width):
        raise InputError(
            f"the *Matrix from line {grid.lines[0]} holds {len(cells):,} numbers, "
            f"not {height:,} rows of {width:,}."
        )
    values = reading.weights(cells, lambda index: grid.lines[rows[index]])
    kept = np.flatnonzero(values)
    return kept // width % height, kept % width + first_mode, grid.lines[rows[kept]], values[kept]

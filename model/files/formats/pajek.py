"""Pajek: *Vertices, then any mix of *Arcs, *Edges, *Arcslist, *Edgeslist and *Matrix."""

import re

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Floats, Integers
from ....common.errors import InputError
from ....common.words import quote, some_of
from ..assembling import Reading, Ties, declared_direction
from ..cells import Grid, Lines, mask, matches, texts
from ..labels import choose_labels
from ..values import read_numbers
from .numbered import node_indices

type Part = tuple[Integers, Integers, Integers, Floats]  # listeners, speakers, lines, weights

_SECTIONS = ("", "vertices", "arcs", "edges", "arcslist", "edgeslist", "matrix")
_VERTEX = re.compile(r'(\S+)\s*(?:"([^"]*)"|(\S*))')


def read_pajek(text: str, reading: Reading) -> Ties:
    lines = Lines.of(text)
    lines = Lines(pc.utf8_trim_whitespace(lines.texts), lines.numbers)
    lines = lines.where(~mask(pc.starts_with(lines.texts, "%")))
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
    nodes = choose_labels([str(k + first) for k in range(size)], labels, reading.report)

    parts, undirected = [], []
    for kind in _SECTIONS[2:]:
        rows = lines.where(section == _SECTIONS.index(kind))
        if ":" in text:  # a line may start with the number of its relation
            rows = Lines(pc.replace_substring_regex(rows.texts, r"^\d+:\s*", ""), rows.numbers)
        grid = Grid.split(rows)
        if kind == "matrix":
            parts.append(_read_matrix(grid, size, first_mode, reading))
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


def _find_sections(lines: Lines, reading: Reading) -> tuple[Integers, int, int]:
    """Each line's section, the number of nodes, and how many form the first of two modes."""
    starred = mask(pc.starts_with(lines.texts, "*"))
    heads = lines.where(starred)
    kinds, sizes, relations, beyond = [0], None, set(), False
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
            relations.update(re.findall('"(.*)"', head[:200]))
        elif word in ("network", "vertices", "partition", "vector", "permutation", "cluster"):
            reading.report.cautions.append(f"Ignored all from {quote(head)} on line {line}.")
            kinds.append(0)
            beyond = True
        else:
            raise InputError(f"line {line}: {quote(head)} is not a section of a Pajek network.")
    if sizes is None:
        raise InputError("it lacks the line '*Vertices N' that a Pajek network starts with.")
    if len(relations) > 1:
        reading.report.cautions.append(
            f"Merged the relations {some_of(sorted(relations))} into one."
        )
    section = np.where(starred, 0, np.array(kinds)[np.cumsum(starred)])
    return section, sizes[0], sizes[1] if len(sizes) > 1 else 0


def _read_pairs(grid: Grid, size: int, first: int, reading: Reading) -> Part:
    grid.refuse(grid.widths < 2, "has one number, but a tie needs two.")
    listeners, speakers = (node_indices(grid.column(k), grid.lines, size, first) for k in (0, 1))
    third = grid.column(2)
    # Drawing instructions, such as `c Blue` or a time `[1-3]`, may stand in place of a weight.
    stated = grid.widths > 2
    stated &= ~(matches(third, r"^\[") | ((grid.widths > 3) & matches(third, "^[a-z]")))
    weights = np.ones(len(grid))
    at = grid.lines[stated]
    weights[stated] = read_numbers(third.filter(stated), at.__getitem__, reading.options.decimal)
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
    values = read_numbers(cells, lambda index: grid.lines[rows[index]], reading.options.decimal)
    kept = np.flatnonzero(values)
    return kept // width % height, kept % width + first_mode, grid.lines[rows[kept]], values[kept]

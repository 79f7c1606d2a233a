"""Decide whether a table is a matrix or a list, and obey what its comments declare."""

import re
from dataclasses import replace

import numpy as np

from ....common.errors import InputError
from ....common.words import counted, quote, some_of
from ..assembling import Reading, Ties, declared_direction
from ..cells import Grid
from ..options import option
from ..report import Report
from .column_names import plain
from .edge_list import read_list
from .header import infer_header, known_header
from .matrix import find_matrix, read_matrix, refuse_broken_matrix
from .splitting import Table, read_table

_KONECT = r"%\s*(sym|asym|bip)\b"
_DECLARED = r"[#%]\s*(?:(?:graph |network )?type:\s*)?(un)?directed(?:\s*$|[,:]| graph| network)"
_SHEET_NAMES = ("edges", "edgelist", "ties", "links", "network", "matrix", "adjacency")


def read_ties(table: Table, reading: Reading) -> Ties:
    grid, options, report = table.grid, reading.options, reading.report
    konect = _first_match(_KONECT, table.comments)
    declared = _first_match(_DECLARED, table.comments)
    header = known_header(table, options) if options.layout != "matrix" else None
    columns_given = any(given is not None for given in (options.source, options.target))
    is_list = konect or columns_given or options.layout in ("edges", "lists")
    matrix = None if is_list else find_matrix(grid, options.header)
    if matrix and (not header or matrix.outweighs(header.first_row)):
        if not matrix.sure and options.layout is None:
            raise InputError(
                f"its {len(matrix.body)} rows of {len(matrix.body)} numbers could be a matrix or a "
                f"list of ties. Say {option('layout', 'matrix')} or {option('layout', 'edges')}."
            )
        ties, first_row = read_matrix(matrix, reading), matrix.first_row
    else:
        if not is_list and not header:
            refuse_broken_matrix(grid)
        if options.layout == "matrix":
            raise InputError(
                f"its {counted(len(grid), 'row')} and {counted(int(grid.used.max()), 'column')} "
                "make no square matrix of numbers, with or without labels."
            )
        header = header or infer_header(grid, reading)
        ties, first_row = read_list(header, reading, bool(konect)), header.first_row

    report.format += f" ({table.origin})"
    _mention_skipped(grid, first_row, table.n_comments, report)
    if konect:
        _obey_konect(konect[1].lower(), table.comments, ties, reading)
    elif declared and not np.any(ties.undirected):
        ties.undirected = bool(declared[1])
        report.direction = declared_direction(ties.undirected)
    return ties


def read_workbook(sheets: dict[str, str], reading: Reading) -> Ties:
    """Read the sheet with a telling name, or the only one that holds a network."""
    names = [name for name in sheets if plain(name) in _SHEET_NAMES] or list(sheets)
    found, failures = {}, []
    for name in names[:50]:
        attempt = replace(reading, report=Report(reading.report.name))
        try:
            table = read_table(sheets[name], reading.options, is_sheet=True)
            found[name] = read_ties(table, attempt), attempt.report
        except InputError as error:
            failures.append((len(sheets[name]), f"sheet {quote(name)}, {error}"))
    # A sheet of notes can pass as a list, so a larger sheet's failure is not hushed up.
    largest = max((len(sheets[name]) for name in found), default=-1)
    if failures and max(failures)[0] > largest:
        others = f" For another sheet, say {option('sheet', ...)}." if len(sheets) > 1 else ""
        raise InputError(re.sub(r"\bline (?=\d)", "row ", max(failures)[1]) + others)
    if len(found) > 1:
        raise InputError(
            f"sheets {some_of(found)} could each hold a network. Choose one, as in "
            f"{option('sheet', next(iter(found)))}."
        )
    [(name, (ties, report))] = found.items()
    vars(reading.report).update(vars(report))
    if len(sheets) > 1:
        rest = some_of([other for other in sheets if other != name])
        reading.report.notes.insert(0, f"Read sheet {quote(name)} and ignored {rest}.")
    return ties


def _first_match(pattern: str, comments: list[str]) -> re.Match[str] | None:
    found = (re.match(pattern, comment.strip(), re.I) for comment in comments[:100])
    return next(filter(None, found), None)


def _mention_skipped(grid: Grid, n_titles: int, n_comments: int, report: Report) -> None:
    if n_titles:
        first = quote(grid.text(0))
        report.notes.append(f"Skipped {counted(n_titles, 'line')} above the table, from {first}.")
    if n_comments:
        report.notes.append(f"Skipped {counted(n_comments, 'comment line')}.")


def _obey_konect(kind: str, comments: list[str], ties: Ties, reading: Reading) -> None:
    """KONECT declares `% sym|asym|bip`, and then `% edges nodes nodes`. It numbers from 1."""
    report = reading.report
    report.format = "KONECT edge list"
    ties.undirected = kind != "asym"
    report.direction = declared_direction(ties.undirected, f"'% {kind}'")
    sizes = _first_match(r"%\s*(\d{1,18})\s+(\d{1,18})\s+\d+$", comments)
    if sizes and len(ties.listeners) < int(sizes[1]):
        report.cautions.append(
            f"It declares {int(sizes[1]):,} ties but lists {len(ties.listeners):,}. "
            "It may be cut short."
        )
    if kind == "bip":
        left, ties.listeners = np.unique(ties.listeners, return_inverse=True)
        right, speakers = np.unique(ties.speakers, return_inverse=True)
        ties.speakers = speakers + len(left)
        ties.nodes = tuple(
            f"{side}{ties.nodes[k]}"
            for side, members in (("L", left), ("R", right))
            for k in members.tolist()
        )
        report.notes.append("The two sides are numbered apart, so nodes are called L1 and R1 on.")
    elif sizes and isinstance(ties.nodes[0], int):
        size, numbers = int(sizes[2]), np.array(ties.nodes)
        if numbers[0] >= 1 and numbers[-1] <= size:
            reading.caps.check(agents=size)
            ties.listeners, ties.speakers = numbers[ties.listeners] - 1, numbers[ties.speakers] - 1
            ties.nodes = tuple(range(1, size + 1))

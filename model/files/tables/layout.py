"""Decide whether a table is a matrix or a list, and obey what its comments declare."""

import numpy as np

from ....common.errors import InputError
from ....common.words import counted, quote
from ..assembling import Ties, declared_direction
from ..questions import ask
from ..reading import Reading
from ..report import ROWS_SHOWN
from .edge_list import read_list
from .header import find_columns, with_one_header
from .matrix import find_matrix, read_matrix
from .splitting import Table

_DECLARED = r"[#%]\s*(?:(?:graph |network )?type:\s*)?(un)?directed(?:\s*$|[,:]| graph| network)"


def read_ties(table: Table, reading: Reading) -> Ties:
    options, report = reading.options, reading.report
    reading.outline.show([table.grid.row(k) for k in range(min(len(table.grid), ROWS_SHOWN))])
    grid, _ = with_one_header(table.grid)
    is_list = options.source or options.target or options.layout in ("edges", "lists")
    if matrix := None if is_list else find_matrix(grid, options.header):
        if not matrix.sure and options.layout is None:
            text = f"its {len(matrix.body)} rows of numbers could be a matrix or a list. Which?"
            raise ask(text, "layout", {"A matrix": "matrix", "A list of ties": "edges"}, False)
        ties = read_matrix(matrix, reading)
        n_titles = len(grid) - len(matrix.body) - bool(matrix.columns)
    elif options.layout == "matrix":
        size = f"{counted(len(grid), 'row')} and {counted(grid.used.max(), 'column')}"
        raise InputError(f"its {size} make no square matrix of numbers, with or without labels.")
    else:
        columns = find_columns(table.grid, table.comments, options)
        ties, n_titles = read_list(columns, reading), columns.n_titles

    report.format += f" ({table.origin})"
    if n_titles:
        first = quote(grid.text(0))
        report.notes.append(f"Skipped {counted(n_titles, 'line')} above the table, from {first}.")
    if table.n_comments:
        report.notes.append(f"Skipped {counted(table.n_comments, 'comment line')}.")
    if (declared := table.comment(_DECLARED)) and not np.any(ties.undirected):
        ties.undirected = bool(declared[1])
        report.direction = declared_direction(ties.undirected)
    return ties

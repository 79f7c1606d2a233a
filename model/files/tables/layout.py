"""Decide whether a table is a matrix or a list, and obey what its comments declare."""

import numpy as np

from ....common.errors import InputError
from ....common.words import counted, quote
from ..assembling import ROWS_LISTEN, Ties, declared_direction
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
    grid, codes = with_one_header(table.grid)
    is_list = options.source or options.target or options.layout in ("edges", "lists")
    if matrix := None if is_list else find_matrix(grid, reading):
        ties, n_titles = (
            read_matrix(matrix, reading),
            len(grid) - len(matrix.body) - bool(matrix.columns),
        )
        report.format = "adjacency matrix" + " with labels" * bool(matrix.rows or matrix.columns)
        report.direction = ROWS_LISTEN
    elif options.layout == "matrix":
        size = f"{counted(len(grid), 'row')} and {counted(grid.used.max(), 'column')}"
        raise InputError(
            f"the table has {size}, which do not form a square matrix of numbers, with or without "
            "labels. Correct the table, or choose another layout."
        )
    else:
        columns = find_columns(grid, codes, table.comments, options)
        ties, n_titles = read_list(columns, reading), len(grid) - len(columns.body) - columns.named
        n_titles = max(n_titles, 0)

    report.format += f" ({table.origin})"
    if n_titles:
        first = quote(grid.text(0))
        report.notes.append(
            f"Skipped {counted(n_titles, 'line')} above the table, starting with {first}."
        )
    if table.n_comments:
        report.notes.append(f"Skipped {counted(table.n_comments, 'comment line')}.")
    if (declared := table.comment(_DECLARED)) and not np.any(ties.undirected):
        ties.undirected = bool(declared[1])
        report.direction = declared_direction(ties.undirected)
    return ties

"""From the cells of an adjacency matrix to ties. Row listens to column."""

from collections import Counter
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import counted, quote, some_of
from ..assembling import Ties
from ..cells import SPACE, is_filled, mask, texts
from ..codes import ask_about_codes
from ..labels import as_labels
from ..questions import ask_if_nobody
from ..reading import Reading
from ..values import is_missing, is_value
from .column_names import plain
from .matrix_shapes import Matrix, same_by_position


def read_matrix(matrix: Matrix, reading: Reading) -> Ties:
    body, report = matrix.body, reading.report
    rows, columns = _match_labels(matrix, reading)
    names = list(dict.fromkeys([*rows, *filter(None, columns)]))
    position = {name: index for index, name in enumerate(names)}
    column_nodes = np.array([position.get(name, -1) for name in columns])
    width = int(np.flatnonzero(column_nodes >= 0)[-1]) + 1
    short = (body.widths < width) & ((body.widths > 0) | (body.separator == SPACE))
    odd = short | (body.used > len(columns))
    body.refuse(odd, f"does not hold {counted(len(columns), 'value')}, one for each column.")
    cells = np.flatnonzero(is_filled(body.cells) & mask(pc.not_equal(body.cells, "0")))
    listeners = np.searchsorted(body.starts, cells, side="right") - 1
    inside = (listeners >= 0) & (cells < (body.starts + body.widths)[listeners])
    cells, listeners = cells[inside], listeners[inside]
    speakers = column_nodes[cells - body.starts[listeners]]
    ties = Ties(as_labels(names), listeners, speakers, body.lines[listeners]).where(speakers >= 0)
    written = body.cells.take(cells[speakers >= 0])
    if matrix.questions:  # a ticked box may hold the name beside it
        written = pc.if_else(pc.is_in(written, texts(names)), texts(["1"])[0], written)
    ties.weights = reading.weights(written, ties.lines.__getitem__, body.separator)
    ask_about_codes(ties, reading)
    report.format = "adjacency matrix" + (" with labels" if matrix.rows or matrix.columns else "")
    report.direction = "each row listens to the columns that it marks"
    return ties.where(ties.weights != 0)


def _match_labels(matrix: Matrix, reading: Reading) -> tuple[list[str], list[str]]:
    """The agent of each row, and of each column. A column that is no agent's has no name."""
    rows = matrix.rows or matrix.columns or [str(k) for k in range(len(matrix.body))]
    columns, notes = matrix.columns or rows, reading.report.notes
    matrix.body.refuse(np.array([not name for name in rows]), "has no label.")
    for side, names in (("row", rows), ("column", [] if matrix.questions else columns)):
        if repeated := [name for name, uses in Counter(names).items() if name and uses > 1]:
            raise InputError(f"more than one {side} of the matrix is called {some_of(repeated)}.")
        if names and plain(names[-1]) in ("total", "totals", "sum", "grandtotal"):
            raise InputError(f"the last {side}, {names[-1]!r}, is no agent. Delete it.")
    if matrix.questions:
        asked = list(dict.fromkeys(filter(None, matrix.questions)))
        chosen = set(compress(asked, reading.choose_relations(asked)))
        columns = [name * (q in chosen) for name, q in zip(columns, matrix.questions, strict=True)]
    in_rows = set(rows)
    if in_rows != set(columns) and len(rows) == len(columns) and same_by_position(rows, columns):
        notes.append("Matched columns to rows by position; their labels differ.")
        return rows, rows
    strays = {name: k for k, name in enumerate(columns) if name and name not in in_rows}
    if ignored := [n for n, k in strays.items() if n in reading.codes or _holds_text(matrix, k)]:
        notes.append(f"Ignored the columns {some_of(ignored)}.")
        columns = ["" if name in ignored else name for name in columns]
    only_columns, in_columns = [name for name in strays if name not in ignored], set(columns)
    only_rows = [name for name in rows if name not in in_columns]
    if only_rows and (only_columns or not any(columns)):
        raise InputError(
            f"the matrix has rows without a column ({some_of(only_rows)}) and columns without "
            f"a row ({some_of(strays)}). Give each agent the same label on both sides."
        )
    for name, line, used in zip(rows, matrix.body.lines, matrix.body.used, strict=True):
        if name not in in_columns and not used:
            raise InputError(f"line {line}: {quote(name)} has no column and no ties. Delete it.")
    is_told = matrix.questions or reading.options.layout or reading.options.missing is not None
    if only_columns and not is_told:
        raise ask_if_nobody(only_columns, "some columns have no row", likely=False)
    if only_rows or only_columns:
        lacking = "row, and so listen to nobody" if only_columns else "column"
        notes.append(f"Some agents have no {lacking}: {some_of(only_rows or only_columns)}.")
    return rows, columns


def _holds_text(matrix: Matrix, index: int) -> bool:
    cells = matrix.body.column(index)
    return bool((~is_value(cells)).sum() > (~is_missing(cells)).sum() / 2)

"""Adjacency matrices, with labels on both sides, on one or on neither. Row listens to column."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import counted, quote, some_of
from ..assembling import Reading, Ties
from ..cells import SPACE, Grid, Texts, is_filled, mask, matches, texts
from ..labels import as_labels, tidy
from ..options import option
from ..values import is_absent, is_binary, is_missing, is_number, is_value, read_numbers
from .column_names import bookkeeping_columns, is_total, plain
from .splitting import SAMPLE

_PEEK = 30
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Matrix:
    """`body` holds only values. `sure` is false if the table would also pass as a list."""

    body: Grid
    rows: list[str] | None
    columns: list[str] | None
    first_row: int
    sure: bool = True
    remarks: tuple[str, ...] = ()  # columns of text on the right, which are ignored

    def outweighs(self, header_row: int) -> bool:
        """Whether it is a matrix even though that row has names such as V1 and V2, or u and v."""
        if not self.columns:
            return False
        if self.rows and set(self.rows) == set(self.columns):
            return True
        numbered = _counts_up([re.sub(r"^\D*", "", name) for name in self.columns])
        return self.sure and self.first_row <= header_row and bool(self.rows or numbered)


def find_matrix(grid: Grid, header: bool | None) -> Matrix | None:
    """The matrix that a table holds, perhaps below a title."""
    height, width = len(grid), np.median(grid.widths[_TITLE_ROWS:][:SAMPLE].tolist() or grid.widths)
    if height > 4 * width + _TITLE_ROWS or grid.used[: _TITLE_ROWS + 1].max() > 4 * height + _PEEK:
        return None
    for top in range(min(len(grid), _TITLE_ROWS)):
        rest = grid[top:]
        found = None if header is False else _with_header(rest, top, header)
        cells = rest.row(0)
        if not found and header is not False and cells[0]:
            # A form's export puts the time and the respondent's address before her name.
            skipped = set(bookkeeping_columns(cells[:4]))
            if margin := next(k for k in range(5) if k not in skipped):
                found = _with_header(rest.without_columns(margin), top, header)
                found = found if found and found.rows else None
        below_header = (
            top and grid.separator != SPACE and grid.n_filled[top - 1] >= len(cells) - 1 > 1
        )
        if not found and not header and not below_header:
            found = _without_header(rest, top)
        if found and (found.sure or not (top and header)):
            return found
        has_values = len(cells) > 1 and is_number(texts(cells[1:])).mean() > 0.5
        if has_values and (len(cells) > 2 or is_number(texts(cells)).all()):
            break
    return None


def _corner(grid: Grid) -> Grid:
    """The first rows and columns, which are enough to tell a layout."""
    top = grid[:_PEEK]
    return Grid(top.cells, top.starts, np.minimum(top.widths, _PEEK), top.lines)


def _holds_values(grid: Grid) -> bool:
    """A stray word is allowed, so that the message for it can give its line."""
    cells, _, _ = _corner(grid).flat()
    return len(cells) > 0 and bool((~is_value(cells)).sum() <= len(cells) // 9)


def _only_binary(grid: Grid) -> bool:
    return bool(is_binary(_corner(grid).flat()[0]).all())


def _with_header(grid: Grid, top: int, header: bool | None) -> Matrix | None:
    head, below = [tidy(cell) for cell in grid.row(0)], grid[1:]
    if not len(below) or not head:
        return None
    if len(head) > 2 and all(name.endswith("]") and "[" in name for name in head[1:]):
        head[1:] = [name[name.rindex("[") + 1 : -1] for name in head[1:]]  # Question [Ann]
    rows, values = [tidy(cell) for cell in below.column(0).to_pylist()], below.without_columns(1)
    numeric_head = bool(is_value(texts(head)).all() and is_number(texts(head[:1])).all())
    # R and space-separated files leave out the corner cell.
    no_corner = bool(head[0]) and len(head) < np.median(below.used)
    columns = head if no_corner or (head[0] and set(head) == set(rows)) else head[1:]
    remarks = _text_columns(columns, rows, values)
    if remarks:
        columns = columns[: -len(remarks)]
        values = replace(values, widths=np.minimum(values.widths, len(columns)))
    fits = len(columns) < np.median(below.widths)
    if not header and columns and is_value(texts(columns)).all():
        # Numbers that repeat, or match no row, are a first row whose diagonal cell is empty.
        fits &= len(set(columns)) == len(columns)
        fits &= bool(set(columns) & set(rows)) or _counts_up(columns)
        fits &= rows == columns or not is_missing(_diagonal(grid)).all()
    if fits and columns and all(columns) and _holds_values(values):
        shared, square = len(set(rows) & set(columns)), len(rows) == len(columns)
        alike = 2 * shared > min(len(rows), len(columns)) and len(columns) > 1
        alike &= 2 * min(len(rows), len(columns)) > max(len(rows), len(columns))
        # pandas heads a list of ties with 0, 1 and 2, and numbers its rows likewise.
        alike &= square or len(columns) > 4 or not is_number(texts(columns)).all()
        if numeric_head and not no_corner and not header:
            if square and rows == columns and len(set(rows)) == len(rows) > 1:
                named = _only_binary(values) or _counts_up(rows)
                if named and len(rows) > 3:
                    return Matrix(values, rows, columns, top)
        elif alike or (square and not head[0] and len(rows) > 2):
            return Matrix(values, rows, columns, top, remarks=remarks)
        elif square and len(rows) > 1 and _same_by_position(rows, columns):
            return Matrix(values, rows, columns, top, sure=len(rows) > 2)
    if len(head) == len(below) > 1 and all(head) and _holds_values(below):
        if header or not is_value(texts(head)).all():
            return Matrix(below, None, head, top, not _passes_as_list(below))
        if _counts_up(head) and (len(head) > 3 or (len(head) == 3 and _only_binary(below))):
            return Matrix(below, None, head, top, len(head) > 3 and not _passes_as_list(below))
    return None


def _text_columns(columns: list[str], rows: list[str], values: Grid) -> tuple[str, ...]:
    size = len(rows)
    extra = range(size, min(len(columns), size + _PEEK))
    if set(columns[:size]) != set(rows) or any(is_number(values.column(k)).any() for k in extra):
        return ()
    return (
        tuple(columns[size:]) if all(is_value(values.column(k)).mean() < 1 for k in extra) else ()
    )


def _without_header(grid: Grid, top: int) -> Matrix | None:
    size, width = len(grid), int(grid.used.max())
    ends_blank = 2 < width < size <= np.median(grid.widths) and _only_binary(grid)
    if (width == size > 1 or ends_blank) and _holds_values(grid):
        return Matrix(grid, None, None, top, not _passes_as_list(grid))
    values, names = grid.without_columns(1), grid.column(0)
    if size == width - 1 > 2 and not is_number(names).any() and _holds_values(values):
        return Matrix(values, [tidy(name) for name in names.to_pylist()], None, top)
    return None


def _counts_up(names: list[str]) -> bool:
    return any(names == [str(k + start) for k in range(len(names))] for start in (0, 1))


def _passes_as_list(body: Grid) -> bool:
    """Whether a square of numbers could be a few ties with a weight and a time."""
    if len(body) > 4:
        return False
    ends = body.column(0).to_pylist() + body.column(1).to_pylist()
    if not all(end.isdecimal() for end in ends):
        return False
    if len(body) < 4:
        return True
    return not (_only_binary(body) or is_absent(_diagonal(body)).all())


def _diagonal(grid: Grid) -> Texts:
    top = grid[:_PEEK]
    return texts([top.column(k)[k].as_py() for k in range(len(top))])


def _same_by_position(rows: list[str], columns: list[str]) -> bool:
    """R renames columns (X1, Ann.Lee), and calls them V1, V2 when they have no names."""
    numbered = [re.sub("^[VX]", "", column) for column in columns]
    return _counts_up(numbered) or all(
        plain(column) in (plain(row), "x" + plain(row))
        for row, column in zip(rows, columns, strict=True)
    )


def refuse_broken_matrix(grid: Grid) -> None:
    """Stop at a block of values that is no list of ties, yet is not square either."""
    _refuse_stray_column(grid)
    body = grid[1:] if len(grid) > 2 else grid
    width, values = int(np.median(body.used)), body.without_columns(1)
    if width < 3 or not _holds_values(values):
        return
    # The second column of a list holds agents, so it is not all ones, zeros or fractions.
    seconds = body[:SAMPLE].column(1)
    like_agents = matches(seconds, r"^\d+(\.0+)?$|e\+") & ~is_binary(seconds)
    mostly_values = like_agents.mean() < 0.5 if width > 4 else not like_agents.any()
    marks = body if is_number(body[:SAMPLE].column(0)).any() else values
    if not mostly_values or len(body) < 3 or (width < 5 and not _only_binary(marks)):
        return
    body.refuse(body.widths != np.median(body.widths), "is not as long as the matrix's other rows.")
    raise InputError(
        f"it looks like a matrix, but its {counted(len(grid), 'row')} and {width:,} columns make "
        "no square, and no labels match rows to columns. A network needs the same agents on both "
        f"sides. If it is a list of ties, say {option('layout', 'edges')}."
    )


def _refuse_stray_column(grid: Grid) -> None:
    """A row of the same names as the first column, above numbers, heads a matrix."""
    corner = _corner(grid)
    for top in range(min(len(grid) - 2, _TITLE_ROWS)):
        head, below = corner.row(top), corner[top + 1 :]
        rows = set(below.column(0).to_pylist()) - {""}
        agents = [k for k, name in enumerate(head) if k and name in rows]
        if len(agents) < 2 or is_number(texts([head[k] for k in agents])).any():
            continue
        if all(is_value(below.column(k)).mean() > 0.5 for k in agents):
            strays = [name for name in grid.row(top)[1:] if name not in rows][-5:]
            raise InputError(
                f"line {grid.lines[top]} heads a matrix, but not all the cells below it are "
                f"numbers in columns of agents. Delete any other column{': ' * bool(strays)}"
                f"{some_of(strays)}."
            )


def read_matrix(matrix: Matrix, reading: Reading) -> Ties:
    body, report = matrix.body, reading.report
    width = len(matrix.columns) if matrix.columns else len(body)
    wrong_length = f"does not hold {counted(width, 'value')}, one for each column of the matrix."
    body.refuse((body.used > width) | ((body.widths < width) & (body.widths > 0)), wrong_length)
    if body.separator == SPACE:
        body.refuse(body.widths == 0, wrong_length)
    nodes, row_nodes, column_nodes = _match_labels(matrix, reading)
    listeners, speakers, weights = matrix_entries(body, reading)
    if matrix.remarks:
        report.notes.append(f"Ignored the text under {some_of(matrix.remarks)}.")
    report.format = "adjacency matrix" + (" with labels" if matrix.rows or matrix.columns else "")
    report.direction = "each row listens to the columns that it marks"
    return Ties(nodes, row_nodes[listeners], column_nodes[speakers], body.lines[listeners], weights)


def matrix_entries(body: Grid, reading: Reading) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Row, column and value of each cell that is neither zero nor empty."""
    written = is_filled(body.cells) & mask(pc.not_equal(body.cells, "0"))
    positions = np.flatnonzero(written)
    rows = np.searchsorted(body.starts, positions, side="right") - 1
    inside = (rows >= 0) & (positions < (body.starts + body.widths)[rows])
    positions, rows = positions[inside], rows[inside]
    values = read_numbers(
        body.cells.take(positions),
        lambda index: body.lines[rows[index]],
        reading.options.decimal,
        body.separator,
    )
    kept = values != 0
    return rows[kept], (positions - body.starts[rows])[kept], values[kept]


def _match_labels(
    matrix: Matrix, reading: Reading
) -> tuple[tuple[Hashable, ...], np.ndarray, np.ndarray]:
    rows, columns, size = matrix.rows, matrix.columns, len(matrix.body)
    if not rows and not columns:
        return tuple(range(size)), np.arange(size), np.arange(size)
    rows, columns = rows or columns or [], columns or rows or []
    if matrix.rows:
        matrix.body.refuse(np.array([not name for name in rows]), "has no label.")
    for side, names in (("row", rows), ("column", columns)):
        if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
            raise InputError(f"more than one {side} of the matrix is called {some_of(repeated)}.")
        if is_total(names[-1]):
            raise InputError(f"the last {side}, {names[-1]!r}, is no agent. Delete it.")
    in_rows, in_columns = set(rows), set(columns)
    only_rows = [name for name in rows if name not in in_columns]
    only_columns = [name for name in columns if name not in in_rows]
    if only_rows and not only_columns:
        stray = np.isin(rows, only_rows) & (matrix.body.used == 0)
        if stray.any():
            line, text = matrix.body.lines[stray][0], quote(rows[stray.argmax()])
            raise InputError(f"line {line}: {text} has no column and no ties. Delete the line.")
    if only_rows and only_columns:
        if len(rows) != len(columns) or not _same_by_position(rows, columns):
            raise InputError(
                f"the matrix has rows without a column ({some_of(only_rows)}) and columns without "
                f"a row ({some_of(only_columns)}). Give each agent the same label on both sides."
            )
        reading.report.notes.append("Matched columns to rows by position; their labels differ.")
        columns, only_columns = rows, []
    elif only_rows or only_columns:
        lacking = "row, and so listen to nobody" if only_columns else "column"
        reading.report.cautions.append(
            f"Some agents have no {lacking}: {some_of(only_rows or only_columns)}."
        )
    names = rows + only_columns
    position = {name: index for index, name in enumerate(names)}
    return as_labels(names), np.arange(size), np.array([position[name] for name in columns])

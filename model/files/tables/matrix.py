"""Adjacency matrices, with labels on both sides, on one or on neither. Row listens to column."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from operator import eq

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import counted, quote, some_of
from ..assembling import Ties
from ..cells import SPACE, Grid, Texts, is_filled, mask, texts
from ..codes import ask_about_codes
from ..labels import as_labels, tidy
from ..questions import ask_if_nobody
from ..reading import Reading
from ..values import is_absent, is_binary, is_missing, is_number, is_value
from .column_names import heads_a_list, plain

_PEEK = 30
_TITLE_ROWS = 10
_IN_A_FORM = re.compile(r"(.*?) ?(?:\[| - )([^\[]+?)\]?")  # Whom? [Ann], or Whom? - Ann


@dataclass(frozen=True)
class Matrix:
    """`body` lacks the labels. `sure` is false if the table would also pass as a list."""

    body: Grid
    rows: list[str] | None
    columns: list[str] | None
    sure: bool = True
    questions: tuple[str, ...] = ()  # in a form, the one that each column belongs to


def find_matrix(grid: Grid, header: bool | None) -> Matrix | None:
    """The matrix that a table holds, perhaps below a title."""
    width = np.median(grid.widths[_TITLE_ROWS:] if len(grid) > _TITLE_ROWS else grid.widths)
    if len(grid) > 4 * width + _TITLE_ROWS or grid.used.max() > 20 * len(grid) + _PEEK:
        return None
    for top in range(min(len(grid) - 1, _TITLE_ROWS)):
        head, below = [tidy(cell) for cell in grid.row(top)], grid[top + 1 :]
        found = None if header is False else _named_after_rows(head, below, header)
        # Below a row as wide as the table, only a full match shows that row to be a title.
        if grid.separator != SPACE and grid.n_filled[:top].max(initial=0) >= max(width - 1, 2):
            return found if found and {*(found.rows or ())} == {*(found.columns or ())} else None
        names = head[not head[0] :]
        if found or (len(head) > width - 2 and heads_a_list(names) and not _numbered(names)):
            return found
        found = None if header is False else _under_header(head, below, header and not top)
        found = found or (None if header else _without_header(grid[top:]))
        numbers = is_number(texts(head))
        if found or (len(head) > 1 and numbers[1:].mean() > 0.5 and (len(head) > 2 or numbers[0])):
            return found
    return None


def _named_after_rows(head: list[str], below: Grid, header: bool | None) -> Matrix | None:
    """A form puts the time and the like before the respondent's name."""
    n_words = int(np.append(is_number(texts(head[1:_PEEK])), True).argmax())
    for k in range(min(len(head) - 1, n_words + 1)):
        rows = [tidy(cell) for cell in below.column(k).to_pylist()]
        people, values, names = set(rows) - {""}, below.without_columns(1), head[1:]
        if k:
            values, names = below, [n * (j > k or n in people) for j, n in enumerate(head)]
        elif _lacks_corner(head, rows, below):
            names = head
        parts = [None if name in people else _IN_A_FORM.fullmatch(name[:1000]) for name in names]
        asked = {part[1] for part in parts if part and part[2] in people}
        questions = tuple(part[1] if part and part[1] in asked else "" for part in parts)
        names = [part[2] if part and asked else n for part, n in zip(parts, names, strict=True)]
        shared = [j for j, name in enumerate(names) if name in people]
        if len(shared) < 2 or 2 * len(shared) <= len(rows):
            continue
        if not (asked or header) and is_value(texts([names[j] for j in shared])).all():
            # These may be a first row of values, or the 0, 1 and 2 that pandas heads a list with.
            fits = not k and len(set(names)) == len(names) > min(4, len(rows) - 1)
            fits &= rows == names or not is_missing(_diagonal(values[1:], 1)).all()
            if len(names) < len(head) and is_number(texts(head[:1]))[0]:
                fits &= rows == names and len(rows) > 3 and (_numbered(rows) or _binary(values))
            if not fits:
                continue
        if asked or _holds_values(values.with_columns([*map(values.column, shared[:_PEEK])])):
            return Matrix(values, rows, names, True, questions if asked else ())
    return None


def _lacks_corner(head: list[str], rows: list[str], below: Grid) -> bool:
    """R and space-separated files leave out the corner cell."""
    return bool(head[0] and (len(head) < np.median(below.used) or set(head) == set(rows)))


def _under_header(head: list[str], below: Grid, header: bool | None) -> Matrix | None:
    rows, values = [tidy(cell) for cell in below.column(0).to_pylist()], below.without_columns(1)
    names = head if _lacks_corner(head, rows, below) else head[1:]
    is_words = header or not is_value(texts(head)).all()
    if len(names) == len(rows) > 1 and all(names) and _holds_values(values):
        if _same_by_position(rows, names) and (is_words or not head[0]):
            return Matrix(values, rows, names, len(rows) > 2)
        if is_words and not head[0] and len(rows) > 2:
            return Matrix(values, rows, names)
    if len(head) == len(below) > 1 and all(head) and _holds_values(below):
        counts = _numbered(head) and (len(head) > 3 or (len(head) == 3 and _binary(below)))
        if is_words or counts:
            return Matrix(below, None, head, not _passes_as_list(below))
    return None


def _without_header(grid: Grid) -> Matrix | None:
    size, width = len(grid), int(grid.used.max())
    ends_blank = 2 < width < size <= np.median(grid.widths) and _binary(grid)
    if (width == size or ends_blank) and _holds_values(grid):
        return Matrix(grid, None, None, not _passes_as_list(grid))
    values, names = grid.without_columns(1), grid.column(0)
    if size == width - 1 > 2 and not is_number(names).any() and _holds_values(values):
        return Matrix(values, [tidy(name) for name in names.to_pylist()], None)
    return None


def _passes_as_list(body: Grid) -> bool:
    """Whether a square of numbers could be ties: two numbered agents, and more about them."""
    first, second = body.column(0).to_pylist(), body.column(1).to_pylist()
    if not all(end.isdecimal() for end in first + second):
        return False
    if len(body) > 4 and ("0" in first or any(map(eq, first, second)) or body.row(0) == first):
        return False
    return len(body) < 4 or not (_binary(body) or is_absent(_diagonal(body)).all())


def _same_by_position(rows: list[str], columns: list[str]) -> bool:
    """R renames columns (X1, Ann.Lee), and calls them V1, V2 when they have no names."""
    pairs = zip(map(plain, rows), map(plain, columns), strict=True)
    return _numbered(columns, "[VX]?") or all(column in (row, "x" + row) for row, column in pairs)


def _numbered(names: list[str], prefix: str = r"\D*") -> bool:
    numbers = [re.sub(f"^{prefix}", "", name) for name in names]
    counts = ([str(k + start) for k in range(len(names))] for start in (0, 1))
    return len(names) > 1 and numbers in counts


def _corner(grid: Grid) -> Texts:
    """The first rows and columns, which are enough to tell a layout."""
    top = grid[:_PEEK]
    return Grid(top.cells, top.starts, np.minimum(top.widths, _PEEK), top.lines).flat()[0]


def _holds_values(grid: Grid) -> bool:
    """A stray word is allowed, so that the message for it can give its line."""
    return len(cells := _corner(grid)) > 0 and bool((~is_value(cells)).sum() <= len(cells) // 9)


def _binary(grid: Grid) -> bool:
    return bool(is_binary(_corner(grid)).all())


def _diagonal(grid: Grid, offset: int = 0) -> Texts:
    return texts([grid[k : k + 1].column(k + offset)[0].as_py() for k in range(len(grid[:_PEEK]))])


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
    if in_rows != set(columns) and len(rows) == len(columns) and _same_by_position(rows, columns):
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

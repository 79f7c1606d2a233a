"""Adjacency matrices, with labels on both sides, on one or on neither. Row listens to column."""

import re
from collections import Counter
from itertools import compress
from operator import eq
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import some_of
from ..assembling import Ties
from ..cells import SPACE, Grid, Texts, is_filled, mask, texts
from ..labels import as_labels, tidy
from ..missing_codes import ask_about_codes
from ..questions import ask, ask_if_nobody
from ..reading import Reading
from ..values import is_absent, is_binary, is_missing, is_number, is_value
from .column_names import BOOKKEEPING, heads_a_list, named_columns, plain

_PEEK = 30
_TITLE_ROWS = 10
_IN_A_FORM = re.compile(r"(.*?) ?(?:\[| - )([^\[]+?)\]?")  # Whom? [Ann], or Whom? - Ann


class Matrix(NamedTuple):
    """`body` lacks the labels. A column that is no agent's has an empty one."""

    body: Grid
    rows: list[str] | None
    columns: list[str] | None
    is_form: bool = False


def find_matrix(grid: Grid, reading: Reading) -> Matrix | None:
    """The matrix that a table holds, perhaps below a title."""
    width = np.median(grid.widths[_TITLE_ROWS:] if len(grid) > _TITLE_ROWS else grid.widths)
    if len(grid) > 4 * width + _TITLE_ROWS or grid.used.max() > 20 * len(grid) + _PEEK:
        return None
    for top in range(min(len(grid) - 1, _TITLE_ROWS)):
        head = [tidy(cell) for cell in grid.row(top)]
        found = None if reading.options.header is False else _by_labels(head, grid[top:], reading)
        if found or (len(head) > width - 2 and heads_a_list(head) and not _numbered(head)):
            return found
        found, numbers = _by_shape(head, grid[top:], reading), is_number(texts(head))
        is_wide = grid.separator != SPACE and grid.n_filled[top] >= max(width - 1, 2)
        if found or (is_wide and grid.row(top + 1)[0]) or 2 * numbers.sum() > len(head) > 1:
            return found
    return None


def _by_labels(head: list[str], grid: Grid, reading: Reading) -> Matrix | None:
    """Columns named after those who have rows. A form puts the time and the like first."""
    below, n_words = grid[1:], int(np.append(is_number(texts(head[1:_PEEK])), True).argmax())
    for k in range(min(len(head), n_words + 1)):
        rows = [tidy(cell) for cell in below.column(k).to_pylist()]
        people = set(rows) - {""}
        names = [n * (j > k or (j < k and (n in people or "[" in n))) for j, n in enumerate(head)]
        if not k and head[0] and (len(head) < np.median(below.used) or {*head} == people):
            names = ["", *head]  # R and space-separated files leave out the corner cell
        is_header = not k and (not head[0] or not is_value(texts(head[:_PEEK])).all())
        if is_header and _is_renamed(rows, names[1:]) and _are_values(_corner(below, 1)):
            reading.report.notes.append(
                "Matched the columns to the rows by position, because their labels differ."
            )
            return Matrix(below, rows, ["", *rows])
        parts = [None if name in people else _IN_A_FORM.fullmatch(name[:1000]) for name in names]
        asked = list(dict.fromkeys(part[1] for part in parts if part and part[2] in people))
        names = [part[2] if part else "" for part in parts] if asked else names
        shared = [j for j, name in enumerate(names) if name in people]
        if len(shared) < 2 or 2 * len(shared) <= len(rows):
            continue
        if asked:
            chosen = set(compress(asked, reading.choose_relations(asked)))
            return Matrix(below, rows, [p[2] if p and p[1] in chosen else "" for p in parts], True)
        cells = _corner(below.with_columns([*map(below.column, shared[:_PEEK])]))
        is_words = reading.options.header or not is_value(texts([names[j] for j in shared])).all()
        is_ticked = people <= {*names} and people.isdisjoint(cells.to_pylist())
        is_labels = is_words or (not k and _are_labels(names[1:], rows, grid))
        if is_labels and (_are_values(cells) or is_ticked):
            return Matrix(below, rows, names)
    return None


def _are_labels(numbers: list[str], rows: list[str], grid: Grid) -> bool:
    """They may instead be a first row of values, or the 0, 1 and 2 above a list from pandas."""
    is_distinct = len({*numbers}) == len(numbers) > min(4, len(rows) - 1)
    if len(numbers) < grid.used[0] and is_number(grid.column(0))[0]:
        is_plain = _numbered(rows) or bool(is_binary(_corner(grid[1:], 1)).all())
        return is_distinct and rows == numbers and len(rows) > 3 and is_plain
    return is_distinct and (rows == numbers or not is_missing(_diagonal(grid)).all())


def _by_shape(head: list[str], grid: Grid, reading: Reading) -> Matrix | None:
    """A square of values, with labels on one side or on neither."""
    size, width, side = len(grid), int(grid.used.max()), grid.column(0)
    header = reading.options.header
    if size == width - 1 > 2 and not is_number(side).any() and _are_values(_corner(grid, 1)):
        return Matrix(grid.without_columns(1), [*map(tidy, side.to_pylist())], None)
    is_labels = not is_value(texts(head)).all() or (size > 3 and _numbered(head))
    fits = len(head) == size - 1 > 1 and all(head)
    columns = head if fits and (is_labels if header is None else header) else None
    body = grid[1:] if columns else grid
    ends_blank = 2 < width < size <= np.median(grid.widths) and is_binary(_corner(grid)).all()
    is_square = columns or (not header and (width == size or ends_blank))
    if not (is_square and _are_values(_corner(body))):
        return None
    if reading.options.layout is None and _passes_as_list(body):
        text = f"the {len(body)} rows of numbers could be a matrix or a list. Which are they?"
        raise ask(text, "layout", {"A matrix": "matrix", "A list of edges": "edges"}, False)
    return Matrix(body, None, columns)


def _passes_as_list(body: Grid) -> bool:
    """Whether a square of numbers could be ties: two numbered agents, and more about them."""
    first, second = body.column(0).to_pylist(), body.column(1).to_pylist()
    if not all(end.isdecimal() for end in first + second):
        return False
    if len(body) > 4 and ("0" in first or any(map(eq, first, second)) or body.row(0) == first):
        return False
    return len(body) < 4 or not (is_binary(_corner(body)).all() or is_absent(_diagonal(body)).all())


def _is_renamed(rows: list[str], columns: list[str]) -> bool:
    """R renames columns (X1, Ann.Lee), and calls them V1, V2 when they have no names."""
    if not 2 < len(rows) == len(columns) or {*rows} == {*columns}:
        return False
    pairs = zip(map(plain, rows), map(plain, columns), strict=True)
    return _numbered(columns, "[VX]?") or all(column in (row, "x" + row) for row, column in pairs)


def _numbered(names: list[str], prefix: str = r"\D*") -> bool:
    numbers = [re.sub(f"^{prefix}", "", name) for name in names if name]
    return any(numbers == [str(k + start) for k in range(len(numbers))] for start in (0, 1))


def _corner(grid: Grid, skipped: int = 0) -> Texts:
    """The first rows and columns, which are enough to tell a layout."""
    top = grid[:_PEEK].without_columns(skipped)
    return Grid(top.cells, top.starts, np.minimum(top.widths, _PEEK), top.lines).flat()[0]


def _are_values(cells: Texts) -> bool:
    """A stray word is allowed, so that the message for it can give its line."""
    return len(cells) > 0 and bool((~is_value(cells)).sum() <= len(cells) // 9)


def _diagonal(grid: Grid) -> Texts:
    return texts([grid[k : k + 1].column(k)[0].as_py() for k in range(len(grid[:_PEEK]))])


def read_matrix(matrix: Matrix, reading: Reading) -> Ties:
    body, rows, columns = _match_labels(matrix, reading)
    names = list(dict.fromkeys([*rows, *filter(None, columns)]))
    position = {name: index for index, name in enumerate(names)}
    column_nodes = np.array([position.get(name, -1) for name in columns])
    width = int(np.flatnonzero(column_nodes >= 0)[-1]) + 1
    short = (body.widths < width) & ((body.used > (not columns[0])) | (body.separator == SPACE))
    body.refuse(
        short | (body.used > len(columns)),
        "does not hold one value for each column. Correct that row.",
    )
    cells = np.flatnonzero(is_filled(body.cells) & mask(pc.not_equal(body.cells, "0")))
    listeners = np.searchsorted(body.starts, cells, side="right") - 1
    inside = (listeners >= 0) & (cells < (body.starts + body.widths)[listeners])
    cells, listeners = cells[inside], listeners[inside]
    speakers = column_nodes[cells - body.starts[listeners]]
    ties = Ties(as_labels(names), listeners, speakers, body.lines[listeners]).where(speakers >= 0)
    written = body.cells.take(cells[speakers >= 0])
    if matrix.is_form:  # a ticked box may hold the name beside it
        written = pc.if_else(pc.is_in(written, texts(names)), texts(["x"])[0], written)
    if not is_value(written[: _PEEK**2]).all():  # words such as Often and Never, or a tick
        present = ~is_absent(written) & ~mask(pc.is_in(written, texts(reading.codes)))
        if not is_number(words := written.filter(present)).any():
            return ties.where(present).where(reading.of_relations(words))
    ties.weights = reading.weights(written, ties.lines.__getitem__, body.separator)
    ask_about_codes(ties, reading)
    return ties.where(ties.weights != 0)


def _match_labels(matrix: Matrix, reading: Reading) -> tuple[Grid, list[str], list[str]]:
    """The rows of agents, the agent of each, and that of each column."""
    body = matrix.body
    rows = matrix.rows or matrix.columns or [str(k) for k in range(len(body))]
    columns = matrix.columns or rows
    body.refuse(np.array([not name for name in rows]), "has no label. Add the name of its agent.")
    for side, names in (("row", rows), ("column", [] if matrix.is_form else columns)):
        if repeated := [name for name, uses in Counter(names).items() if name and uses > 1]:
            raise InputError(
                f"more than one {side} of the matrix is called {some_of(repeated)}. Give each "
                "agent a different label."
            )
    last, one_sided = [rows[-1], columns[-1]], ({*rows} ^ {*columns}) - {""}
    totals = [last[k] for k in named_columns("(grand)?totals?|sum", last)]
    words = [n for k, n in enumerate(columns) if n in one_sided and not _are_values(body.column(k))]
    ignored = {*totals, *words, *one_sided.intersection(reading.codes)}
    if ignored:
        reading.report.notes.append(f"Ignored the rows or columns {some_of(sorted(ignored))}.")
    body, rows = body[~np.isin(rows, [*ignored])], [name for name in rows if name not in ignored]
    columns = ["" if name in ignored else name for name in columns]
    only_rows, only_columns = ([n for n in it if n in one_sided] for it in (rows, columns))
    if (only_rows and only_columns) or not (rows and any(columns)):
        raise InputError(
            f"the matrix has rows without a column ({some_of(only_rows)}) and columns without "
            f"a row ({some_of(only_columns)}). Give each agent the same label on both sides."
        )
    if odd := only_rows or only_columns:
        why = f"some labels have no {'column' if only_rows else 'row'}"
        if not (matrix.is_form or reading.options.layout or reading.options.missing is not None):
            raise ask_if_nobody(odd, why, likely=bool(named_columns(BOOKKEEPING, odd)))
        reading.report.notes.append(f"{why.capitalize()}: {some_of(odd)}.")
    return body, rows, columns

"""Recognise an adjacency matrix: a square of values, or columns named after the rows."""

import re
from dataclasses import dataclass
from operator import eq

import numpy as np

from ..cells import SPACE, Grid, Texts, texts
from ..labels import tidy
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
        if same_by_position(rows, names) and (is_words or not head[0]):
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


def same_by_position(rows: list[str], columns: list[str]) -> bool:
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

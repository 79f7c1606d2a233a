"""Where a list of ties begins, and what its columns are called."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import quote
from ..assembling import Reading
from ..cells import SPACE, Grid, Lines, is_filled, mask, texts
from ..options import ReadOptions, option
from ..values import is_missing, is_number, is_value
from .column_names import end_columns, nomination_columns, plain, weight_columns
from .splitting import SAMPLE, Table

_TITLE_ROWS = 30
MOST_COLUMNS = 1000


@dataclass(frozen=True)
class Header:
    """`names` is empty if the list has no header. Titles lie above row `first_row`."""

    names: list[str]
    first_row: int
    body: Grid


def known_header(table: Table, options: ReadOptions) -> Header | None:
    """A header that holds the usual names, or the ones that the user gave."""
    if options.header is False:
        return None
    grid = table.grid
    asked = [options.source, options.target, options.weight]
    wanted = {plain(name) for name in asked if isinstance(name, str) and not name.isdecimal()}

    def is_header(names: list[str]) -> bool:
        if len(names) > MOST_COLUMNS:
            return False
        if wanted and wanted <= set(map(plain, names)):
            return True
        has_words = any(character.isalpha() for name in set(names) for character in name[:200])
        return has_words and bool(end_columns(names) or nomination_columns(names))

    for top in range(min(len(grid), _TITLE_ROWS)):
        names, body = grid.row(top), grid[top + 1 :]
        if is_header(names) and (options.header or not _names_agents(names, body)):
            if top and grid.separator == SPACE and _holds_ties(grid[:top], body):
                return None
            return _aligned(names, top, body)
    if table.comments:
        last = Lines.of(table.comments[-1].lstrip("#% \t") or "#")
        for separator in (grid.separator, SPACE):
            split = Grid.split(last, separator)
            names = split.row(0) if len(split) else []
            if len(names) == grid.used[0] and is_header(names):
                return Header(names, 0, grid)
    return None


def _names_agents(names: list[str], body: Grid) -> bool:
    """A row like `u v` or `n1 n2` is a tie when those names turn up again below it."""
    ends = end_columns(names)
    if ends is None or plain(names[ends[0]]) in ("source", "from"):
        return False
    if len(body) and len(names) > 2 and is_number(texts(names[2:])).all():
        return True
    return _recurs([names[end] for end in ends], body)


def _holds_ties(above: Grid, body: Grid) -> bool:
    return len(above) > 2 and _recurs(above.row(0)[:2], body)


def _recurs(names: list[str], body: Grid) -> bool:
    return any(mask(pc.is_in(body.column(k), texts(names))).any() for k in (0, 1))


def _aligned(names: list[str], top: int, body: Grid) -> Header:
    """R's write.table gives its column of row numbers no name at all."""
    numbered = body[:SAMPLE].column(0).to_pylist() == [
        str(k + 1) for k in range(len(body[:SAMPLE]))
    ]
    if len(body) and numbered and names[0] and (body.used == len(names) + 1).all():
        names = ["", *names]
    return Header(names, top, body)


def infer_header(grid: Grid, reading: Reading) -> Header:
    """Tell an unfamiliar header, and titles, from the first ties."""
    top = _count_titles(grid)
    first, below = grid.row(top), grid[top + 1 :]
    has_header = reading.options.header
    if has_header is None:
        has_header = len(below) > 0 and _is_header(first, int(grid.lines[top]), below, reading)
    if has_header:
        return _aligned(first, top, below)
    return Header([], top, grid[top:])


def _count_titles(grid: Grid) -> int:
    """Rows above the table: narrower than it, or words above nothing but numbers."""
    head = grid[: _TITLE_ROWS + SAMPLE]
    width = int(np.median(head.used[len(head) // 2 :]))
    numeric = is_number(head.column(0)) & (is_number(head.column(1)) | (head.used == 1))
    words_end = int(numeric.argmax()) if numeric[numeric.argmax() :].all() else 0
    top = 0
    while top < min(len(head) - 1, _TITLE_ROWS):
        cells, set_apart = head.row(top), head.lines[top + 1] > head.lines[top] + 1
        if top < words_end:
            is_title = top < words_end - 1 or len(cells) not in (width, width - 1) or len(cells) < 2
            is_title |= bool(set_apart and is_number(texts(cells)).any())
        elif head.n_filled[top] == 1:
            bare = head.widths[top] == 1 and grid.separator != SPACE
            above_header = not _recurs(head.row(top + 1)[:2], grid[top + 2 :])
            above_header &= head.n_filled[top + 1] > 1 and grid.separator != SPACE
            is_title = bool(width > 1 and not numeric[top] and (bare or set_apart or above_header))
        else:
            is_title = bool(set_apart and grid.separator == SPACE and not numeric[top])
            is_title &= len(cells) != width and not _recurs(cells[:2], grid[top + 1 :])
        if not is_title:
            break
        top += 1
    return top


def _is_header(first: list[str], line: int, below: Grid, reading: Reading) -> bool:
    cells, sample = texts(first), below[:SAMPLE]
    if is_number(cells[:2]).all() and is_number(sample.column(0)).any():
        _refuse_counts(first, line, below)
        return False
    if list(map(plain, first[:2])) == ["id", "label"]:
        raise InputError("its columns Id and Label list nodes, not ties. Give the table of edges.")
    if not first[0]:
        return True
    words = ~is_value(cells) | np.isin(np.arange(len(first)), weight_columns(first[:MOST_COLUMNS]))
    over_values = [
        bool(words[k]) and _all_values(sample.column(k)) for k in range(min(len(first), 10))
    ]
    if any(over_values[2:]) and not _recurs(first[:2], below):
        return True
    if len(first) > 1 and all(over_values[:2]):
        return True
    remedy = f"{option('header')} if it is not a tie, or {option('header', False)} if it is"
    for k, word in enumerate(first[:2]):
        numbered = len(below) > 2 and all(_all_values(sample.column(end)) for end in (0, 1))
        if numbered and over_values[k] and not _recurs([word], below):
            raise InputError(
                f"line {line} could be a title or a tie: {quote(word)} stands above numbers. "
                f"Say {remedy}."
            )
    if len(first) < 2 or _recurs(first[:2], below) or is_number(cells[2:]).any():
        return False
    if any(re.search(r"\?|\b(name|who)\b", cell, re.I) for cell in first):
        return True

    ends = pa.concat_arrays([below.column(0), below.column(1)])
    if len(ends.unique()) < is_filled(ends).sum():
        raise InputError(
            f"line {line} could be a title, a header or a tie: {quote(first[0])} and "
            f"{quote(first[1])} appear nowhere else. Say {remedy}."
        )
    reading.report.cautions.append(f"Line {line} was read as a tie. Say {remedy}.")
    return False


def _refuse_counts(first: list[str], line: int, below: Grid) -> None:
    """Some lists open with their numbers of nodes and of edges."""
    if len(below) > 3 and first[1:] == [str(len(below))]:
        n_nodes = len(pa.concat_arrays([below.column(0), below.column(1)]).unique())
        if first[0] == str(n_nodes) and n_nodes < len(below):
            raise InputError(
                f"line {line} could be a tie, or the numbers of nodes and edges. Say "
                f"{option('header', False)} for a tie, or {option('header')} for the numbers."
            )


def _all_values(column: object) -> bool:
    return bool(is_value(column).all() and not is_missing(column).all())

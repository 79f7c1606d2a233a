"""Where a list of ties begins, and what its columns are called."""

import re
from typing import NoReturn

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import quote, some_of
from ..cells import SPACE, Grid, Lines, mask, matches, texts
from ..labels import tidy
from ..options import ReadOptions, several
from ..questions import ask
from ..values import DATE, is_missing, is_number, is_value
from .column_names import end_columns, heads_a_list, named_columns, plain, weight_columns
from .columns import MOST_COLUMNS, Columns
from .splitting import SAMPLE

_TITLE_ROWS = 30


def with_one_header(grid: Grid) -> tuple[Grid, list[str]]:
    """Qualtrics writes codes, then questions, then perhaps ids. The codes are returned apart."""
    top = [*map(grid.text, range(min(len(grid), _TITLE_ROWS))), ""]
    for k in range(1, len(top) - 1):
        has_ids = '{"ImportId"' in top[k + 1]
        if has_ids or ("StartDate" in top[k - 1] and "Start Date" in top[k]):
            return grid[k:][np.arange(len(grid) - k) != (1 if has_ids else -1)], grid.row(k - 1)
    return grid, []


def find_columns(grid: Grid, comments: list[str], options: ReadOptions) -> Columns:
    """A header holds usual names or the user's, or else is unlike the rows below it."""
    grid, codes = with_one_header(grid)
    asked = several(options.source) + several(options.target) + several(options.weight)
    wanted = {plain(name) for name in asked if isinstance(name, str) and not name.isdecimal()}

    def is_known(names: list[str]) -> bool:
        if options.header is False or len(names) > MOST_COLUMNS:
            return False
        return heads_a_list(names) or (bool(wanted) and wanted <= set(map(plain, names)))

    for top in range(min(len(grid), _TITLE_ROWS)):
        names, body = grid.row(top), grid[top + 1 :]
        if codes or (is_known(names) and (options.header or not _names_agents(names, body))):
            if top > 2 and grid.separator == SPACE and _recurs(grid.row(0)[:2], body):
                break
            return _under(grid, top, codes)
    for separator in (grid.separator, SPACE) if comments else ():
        split = Grid.split(Lines.of(comments[-1].lstrip("#% \t") or "#"), separator)
        if len(split) and split.used[0] == grid.used[0] and is_known(split.row(0)):
            return Columns(split.row(0), grid)
    top = _count_titles(grid)
    if _is_header(grid[top:]) if options.header is None else options.header:
        return _under(grid, top, [])
    return Columns([""] * min(int(grid[top:].used.max()), MOST_COLUMNS), grid[top:], top)


def _under(grid: Grid, top: int, codes: list[str]) -> Columns:
    names, body = grid.row(top), grid[top + 1 :]
    if len(names) > MOST_COLUMNS:
        raise InputError(f"its header has {len(names):,} columns, too many for a list.")
    if len(body) and "Open-Ended Response" in body.row(0):  # SurveyMonkey names a question once
        names += [""] * (len(body.row(0)[:MOST_COLUMNS]) - len(names))
        names, body = [next(filter(None, names[k::-1]), "") for k in range(len(names))], body[1:]
    if not len(body):
        raise InputError("it has a header but no ties.")
    counts = all(cell.as_py() == str(k) for k, cell in enumerate(body[:SAMPLE].column(0), 1))
    if counts and names[0] and (body.used == len(names) + 1).all():  # R's row numbers have no name
        names = ["", *names]
    edges = named_columns("(shared)?name", names)  # Cytoscape: Ann (asks) Bo
    if edges and named_columns("(shared)?interaction", names) and not end_columns(names, True):
        ends = pc.extract_regex(body.column(edges[0]), r"^(?P<a>.+?) \([^()]+\) (?P<b>.+)$")
        if not ends.null_count:
            body = body.with_columns([*map(body.column, range(len(names))), *ends.flatten()])
            names += ["source", "target"]
    return Columns(list(map(tidy, names)), body, top, codes)


def _names_agents(names: list[str], body: Grid) -> bool:
    """A row like `u v` or `n1 n2` is a tie when those names turn up again below it."""
    ends = end_columns(names)
    if ends and plain(names[ends[0]]) in ("source", "from"):
        return False
    has_numbers = ends and len(body) and len(names) > 2 and is_number(texts(names[2:])).all()
    return bool(has_numbers) or _recurs([names[k] for k in ends] if ends else names[:2], body)


def _recurs(names: list[str], body: Grid) -> bool:
    return any(mask(pc.is_in(body.column(k), texts(names))).any() for k in (0, 1))


def _count_titles(grid: Grid) -> int:
    """Rows above the table: narrower than it, or words above nothing but numbers."""
    head = grid[: _TITLE_ROWS + SAMPLE]
    width, spaced = int(np.median(head.used[len(head) // 2 :])), grid.separator == SPACE
    numeric = is_number(head.column(0)) & (is_number(head.column(1)) | (head.used == 1))
    words_end = int(numeric.argmax()) if numeric[numeric.argmax() :].all() else 0

    def is_title(top: int) -> bool:
        cells, set_apart = head.row(top), bool(head.lines[top + 1] > head.lines[top] + 1)
        if top < words_end:
            fits = max(2, width - 1) <= len(cells) <= max(width, head.widths[top + 1])
            return top < words_end - 1 or not fits or (set_apart and any(is_number(texts(cells))))
        if numeric[top] or width < 2:
            return False
        if head.n_filled[top] > 1:
            is_odd = set_apart and spaced and len(cells) != width
            return is_odd and not _recurs(cells[:2], grid[top + 1 :])
        if set_apart or spaced or head.widths[top] == 1:
            return set_apart or not spaced
        return head.n_filled[top + 1] > 1 and not _recurs(head.row(top + 1)[:2], grid[top + 2 :])

    most = min(len(head) - 1, _TITLE_ROWS)
    return next((top for top in range(most) if not is_title(top)), most)


def _is_header(grid: Grid) -> bool:
    """A header has words above numbers or dates, or asks something. A tie's names recur."""
    first, below = grid.row(0)[:MOST_COLUMNS], grid[1:]
    words = ~is_value(texts(first)) & ~matches(texts(first), f"^{DATE}")
    if not len(below) or len(first) < 2:
        return bool(words.sum() > 2)
    if is_number(texts(first[:2])).all() and is_number(below[:SAMPLE].column(0)).any():
        counts = len(below) > 3 and first[1:] == [str(len(below))]
        n_nodes = len({*below.column(0).unique(), *below.column(1).unique()}) if counts else 0
        counts &= first[0] == str(n_nodes) and n_nodes < len(below)
        return counts and _ask_about(grid, "the numbers of nodes and edges")
    words[weight_columns(first)] = True
    under = [below[:SAMPLE].column(k) for k in range(min(len(first), 10))]
    values = np.array([is_value(cells).all() and not is_missing(cells).all() for cells in under])
    if not first[0] or (words[:2] & values[:2]).all():
        return True
    if len(below) > 2 and words[0] and values[:2].all() and not _recurs(first[:1], below):
        _ask_about(grid, f"a title: {quote(first[0])} stands above numbers")
    if _recurs(first[:2], below):
        return False
    dates = [matches(cells, f"^{DATE}").all() for cells in under]
    if (words[:10] & dates).any() or (words[:10] & values)[2:].any():
        return True
    if is_number(texts(first[2:])).any():
        return False
    asks = any(re.search(r"[?\uff1f]|\b(name|who|id)\b", cell, re.I) for cell in first)
    return asks or _ask_about(grid, f"a header: {some_of(first[:2])} appear nowhere else")


def _ask_about(grid: Grid, other: str) -> NoReturn:
    text = f"line {grid.lines[0]} could be a tie, or {other}. Which is it?"
    raise ask(text, "header", {"It is a heading": True, "It is a tie": False})

"""Where a list of ties begins, and what its columns are called."""

import re
from itertools import zip_longest

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import some_of
from ..cells import SPACE, Grid, Lines, mask, matches, texts
from ..labels import tidy
from ..options import ReadOptions, several
from ..questions import ask
from ..values import DATE, NUMBER, is_missing, is_number
from .column_names import end_columns, heads_a_list, named_columns, plain
from .columns import MOST_COLUMNS, Columns
from .splitting import SAMPLE

_TITLE_ROWS = 30


def with_one_header(grid: Grid) -> tuple[Grid, list[str]]:
    """Survey tools write two or three rows. Qualtrics's first row, of codes, is returned apart."""
    top = [*map(grid.row, range(min(len(grid), _TITLE_ROWS))), [""]]
    for k, (above, row, below) in enumerate(zip(top, top[1:], top[2:], strict=False), 1):
        has_ids = below[0].startswith('{"ImportId"')
        if has_ids or ("StartDate" in above and "Start Date" in row):
            return grid[k:][np.arange(len(grid) - k) != (1 if has_ids else -1)], above
        if not row[0] and {"Response", "Open-Ended Response"} & {*row}:  # SurveyMonkey
            above += [""] * (len(row) - len(above))
            asked = (next(filter(None, above[j::-1]), "") for j in range(len(above[:MOST_COLUMNS])))
            parts = ("" if part.endswith("Response") else part for part in row)
            names = [" - ".join(filter(None, it)) for it in zip_longest(asked, parts)]
            return grid[k:].with_first_row(names), above
    return grid, []


def find_columns(
    grid: Grid, codes: list[str], comments: list[str], options: ReadOptions
) -> Columns:
    """A header holds usual names or the user's, or else is unlike the rows below it."""
    asked = several(options.source) + several(options.target) + several(options.weight)
    wanted = {plain(name) for name in asked if isinstance(name, str) and not name.isdecimal()}

    def is_known(names: list[str]) -> bool:
        if options.header is False or len(names) > MOST_COLUMNS:
            return False
        return heads_a_list(names) or (bool(wanted) and wanted <= set(map(plain, names)))

    for top in range(min(len(grid), _TITLE_ROWS)):
        if codes or (is_known(grid.row(top)) and (options.header or not _is_tie(grid[top:]))):
            if top > 2 and grid.separator == SPACE and _recurs(grid.row(0)[:2], grid[top + 1 :]):
                break
            return _under(grid[top:], codes)
    for separator in (grid.separator, SPACE) if comments else ():
        split = Grid.split(Lines.of(comments[-1].lstrip("#% \t") or "#"), separator)
        if len(split) and split.used[0] == grid.used[0] and is_known(split.row(0)):
            return Columns(split.row(0), grid)
    grid = grid[_count_titles(grid) :]
    if _is_header(grid) if options.header is None else options.header:
        return _under(grid, [])
    return Columns([""] * min(int(grid.used.max()), MOST_COLUMNS), grid)


def _under(grid: Grid, codes: list[str]) -> Columns:
    names, body = grid.row(0), grid[1:]
    if len(names) > MOST_COLUMNS:
        raise InputError(
            f"the header has {len(names):,} columns; the limit for a list of edges is "
            f"{MOST_COLUMNS:,}."
        )
    if not len(body):
        raise InputError("the table has a header but no edges. Add a row for each edge.")
    counts = all(cell.as_py() == str(k) for k, cell in enumerate(body[:SAMPLE].column(0), 1))
    if counts and names[0] and (body.used == len(names) + 1).all():  # R's row numbers have no name
        names = ["", *names]
    edges = named_columns("(shared)?name", names)  # Cytoscape: Ann (asks) Bo
    if edges and named_columns("(shared)?interaction", names) and not end_columns(names, True):
        ends = pc.extract_regex(body.column(edges[0]), r"^(?P<a>.+?) \([^()]+\) (?P<b>.+)$")
        if not ends.null_count:
            body = body.with_columns([*map(body.column, range(len(names))), *ends.flatten()])
            names += ["source", "target"]
    return Columns(list(map(tidy, names)), body, codes)


def _is_tie(grid: Grid) -> bool:
    """A row like `u v` or `n1 n2` is a tie if those names turn up again below it."""
    names = grid.row(0)
    ends = [names[k] for k in end_columns(names) or (0, 1) if k < len(names)]
    has_numbers = len(grid) > 1 and len(names) > 2 and all(is_number(texts(names[2:])))
    return plain(ends[0]) not in ("source", "from") and (has_numbers or _recurs(ends, grid[1:]))


def _recurs(names: list[str], body: Grid) -> bool:
    return any(mask(pc.is_in(body.column(k), texts(names))).any() for k in (0, 1))


def _count_titles(grid: Grid) -> int:
    """Rows above the table: words above nothing but numbers, or else a phrase on its own."""
    head = grid[: _TITLE_ROWS + SAMPLE]
    width, set_apart = np.median(head.used[len(head) // 2 :]), np.diff(head.lines, append=0) > 1
    numeric = is_number(head.column(0)) & (is_number(head.column(1)) | (head.used == 1))
    if (top := int(numeric.argmax())) and numeric[top:].all():
        last = texts(head.row(top - 1))
        fits = max(2, width - 1) <= len(last) <= max(width, head.widths[top])
        return top - bool(fits and not (set_apart[top - 1] and is_number(last).any()))
    for top in range(min(len(head) - 1, _TITLE_ROWS)):
        if grid.separator == SPACE:
            is_title = set_apart[top] and head.used[top] != width
        else:  # `Dana,` is an agent who names nobody, unless a header follows
            is_alone = set_apart[top] or head.widths[top] == 1
            is_title = head.n_filled[top] == 1 and (
                is_alone or not _recurs(head.row(top + 1)[:2], grid[top + 2 :])
            )
        if numeric[top] or width < 2 or not is_title:
            return top
    return min(len(head) - 1, _TITLE_ROWS)


def _is_header(grid: Grid) -> bool:
    """A tie's names recur. A header has words above numbers or dates, or asks something."""
    first, below, data = grid.row(0)[:10], grid[1:], f"^({NUMBER}$|{DATE})"
    words = ~matches(texts(first), data) & ~is_missing(texts(first))
    if not len(below) or len(first) < 2:
        return bool(words.sum() > 2)
    if not words[:2].any() and first[0] and is_number(below[:SAMPLE].column(0)).any():
        is_count = len(below) > 3 and first[1:] == [str(len(below))] and first[0] != first[1]
        if not is_count or first[0] != str(len({*below.column(0), *below.column(1)})):
            return False
        other = "the numbers of nodes and edges"
    else:
        under = [below[:SAMPLE].column(k) for k in range(len(first))]
        heads = words & [0 < matches(it, data).sum() == (~is_missing(it)).sum() for it in under]
        if not first[0] or heads[:2].all():
            return True
        if _recurs(first[:2], below) or is_number(texts(first[2:])).any():
            return False
        if (
            heads[2:].any()
            or matches(under[0], f"^{DATE}").all()
            or re.search(r"[?\uff1f]|\b(name|who|id)\b", " ".join(first), re.I)
        ):
            return True
        other = f"a header, because {some_of(first[:2])} appear nowhere else"
    text = f"line {grid.lines[0]} could be an edge, or {other}. Which is it?"
    raise ask(text, "header", {"It is a heading": True, "It is an edge": False})

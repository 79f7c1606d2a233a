"""From delimited text or a sheet to a grid: comments, separators and quotes."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ..cells import SPACE, Grid, Lines, mask, matches
from ..options import ReadOptions

SAMPLE = 200
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", SPACE: "space"}
_NUMBER = r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?"
_NETWORKX_DATA = r"^\s*\S+\s+\S+\s+\{.*\}\s*$"


@dataclass(frozen=True)
class Table:
    """`comments` are those above the first row; `n_comments` counts them all."""

    grid: Grid
    comments: list[str]
    n_comments: int
    is_sheet: bool = False

    def comment(self, pattern: str) -> re.Match[str] | None:
        found = (re.match(pattern, comment.strip(), re.I) for comment in self.comments[:100])
        return next(filter(None, found), None)

    @property
    def origin(self) -> str:
        if self.is_sheet:
            return "workbook"
        return f"{SEPARATORS.get(self.grid.separator, repr(self.grid.separator))}-separated"


def read_table(text: str, options: ReadOptions, is_sheet: bool = False) -> Table:
    lines = Lines.of(text, options.skip_rows)
    separator = "\t" if is_sheet else _given_separator(options.separator)
    if len(lines) and (declared := re.match(r'"?sep=(.)"?\s*$', lines.head(1)[0], re.I)):
        separator = separator or declared[1]
        lines = lines.where(np.arange(len(lines)) > 0)
    is_comment = _find_comments(lines, text)
    n_leading = len(lines) if is_comment.all() else int(is_comment.argmin())
    comments = lines.head(n_leading)
    lines = lines.where(~is_comment)
    sample = lines.head(SAMPLE)
    if sample and all(re.match(_NETWORKX_DATA, line) for line in sample):
        lines, separator = _networkx_weights(lines), SPACE
    separator = separator or _find_separator(sample)
    if separator == SPACE and " #" in text:
        lines = Lines(pc.replace_substring_regex(lines.texts, r"\s# .*", ""), lines.numbers)
    grid = Grid.split(lines, separator, quoted=not is_sheet and '"' in text)
    if separator == "\t" and not is_sheet and (grid.widths == 1).any():
        grid = _with_typed_rows(grid, lines, '"' in text)
    if not len(grid):
        raise InputError("the file is empty, or holds only comments.")
    return Table(grid, comments, int(is_comment.sum()), is_sheet)


def _with_typed_rows(grid: Grid, lines: Lines, quoted: bool) -> Grid:
    """A row typed among tabs may have spaces instead. Its words are then cells elsewhere."""
    bare = grid[grid.widths == 1]
    words = Grid.split(Lines(bare.column(0), bare.lines))
    known = grid.cells.filter(pc.is_in(grid.cells, words.cells))
    typed = (words.widths > 1) & mask(pc.and_(*(pc.is_in(words.column(k), known) for k in (0, 1))))
    if not typed.any():
        return grid
    tabbed = pc.replace_substring_regex(pc.ascii_trim_whitespace(lines.texts), " +", "\t")
    mended = pc.if_else(np.isin(lines.numbers, words.lines[typed]), tabbed, lines.texts)
    return Grid.split(Lines(mended, lines.numbers), "\t", quoted)


def _given_separator(separator: str | None) -> str | None:
    if separator is None:
        return None
    named = {name: mark for mark, name in SEPARATORS.items()} | {r"\t": "\t"}
    mark = named.get(separator, separator)
    if len(mark) != 1 or mark in '"\r\n':
        raise InputError(f"separator must be one character, tab or space, not {separator!r}.")
    return mark


def _find_comments(lines: Lines, text: str) -> np.ndarray:
    """Lines that start with # or %, and code fences. Among names, #topic is a name."""
    if not any(mark in text for mark in "#%`"):
        return np.zeros(len(lines), dtype=bool)
    trimmed = pc.ascii_ltrim_whitespace(lines.texts)
    marked = mask(pc.starts_with(trimmed, "#")) | mask(pc.starts_with(trimmed, "%"))
    plain = trimmed[: 10 * SAMPLE].filter(~marked[: 10 * SAMPLE])
    if not (len(plain) and matches(plain[1:] or plain, r"^[-+\d\s.,;|eE]*$").all()):
        name = matches(trimmed.filter(marked), r"^#[\pL\pN_][^\s:]*\s*[,;|\t]|^#\pL\S*\s+\S+$")
        marked[np.flatnonzero(marked)[name]] = False
    marked[marked] = ~matches(trimmed.filter(marked), r"^#(n/a|[a-z/0]+!|name\?)")  # Excel's errors
    return np.asarray(marked | mask(pc.starts_with(trimmed, "```")))


def _networkx_weights(lines: Lines) -> Lines:
    """networkx ends each line with a dictionary of attributes. Keep only the weight."""
    weight = r"\{.*'weight': (?:np\.\w+\()?([^,})]+).*"
    plain = pc.replace_substring_regex(lines.texts, weight, r"\1")
    return Lines(pc.replace_substring_regex(plain, r"\{.*\}\s*$", "1"), lines.numbers)


def _find_separator(sample: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "q", line[:10_000]).strip(SPACE) for line in sample]
    uses = {mark: sum(mark in line for line in bare) for mark in SEPARATORS if mark != SPACE}
    # Commas also turn up in titles, decimals and names, so any other common mark beats them.
    common = [mark for mark in uses if 3 * uses[mark] > 2 * max(uses.values())]
    if not common:
        return SPACE
    best = common[0]
    # Where only commas divide the header, another mark divides the answers within a cell.
    if best not in bare[0] and all(re.search(r"\D,|,\D", line) for line in bare):
        return ","
    with_mark = [line for line in bare if best in line]
    spaced = sum(SPACE in line and best not in line for line in bare)
    if spaced > len(with_mark) and best not in bare[-1]:
        return SPACE
    if best == "," and all(_has_decimal_commas(line) for line in with_mark):
        return SPACE
    if best == "\t" and any(re.match(rf"\d+(\t\d+)? +{_NUMBER}(\s|$)", line) for line in bare):
        return SPACE
    return best


def _has_decimal_commas(line: str) -> bool:
    words = line.split()
    return len(words) > 2 and all(re.fullmatch(_NUMBER, word) for word in words if "," in word)

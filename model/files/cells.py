"""Rows of text cells that remember their line, held in Arrow so that millions stay cheap."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.arrays import Flags, Integers
from ...common.errors import InputError
from ...common.limits import MAX_AGENTS, MAX_EDGES

type Texts = Any  # an Arrow array of large strings

MAX_LINES = MAX_EDGES + MAX_AGENTS
MAX_CELLS = 250_000_000
SPACE = " "  # as a separator: any run of spaces and tabs
_BATCH = 65_536


def texts(values: list[str]) -> Texts:
    return pa.array(values, pa.large_string())


def mask(flags: Any) -> Flags:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Texts, pattern: str) -> Flags:
    return mask(pc.match_substring_regex(cells, pattern, ignore_case=True))


def is_filled(cells: Texts) -> Flags:
    return np.asarray(pc.binary_length(cells).to_numpy() > 0)


@dataclass(frozen=True)
class Lines:
    """The lines of a text that are not blank, and their numbers."""

    texts: Texts
    numbers: Integers

    @classmethod
    def of(cls, text: str, skip: int = 0) -> Self:
        if (n_lines := text.count("\n")) > MAX_LINES:
            raise InputError(f"the file has {n_lines:,} lines; the limit is {MAX_EDGES:,} edges.")
        if sum(map(text.count, ",;\t| ")) > MAX_CELLS:
            raise InputError(f"the file has more than the limit of {MAX_CELLS:,} cells.")
        lines = pc.split_pattern(texts([text.rstrip("\n\x1a")]), "\n").flatten()
        every = cls(lines, np.arange(1, len(lines) + 1))
        blank = ~is_filled(lines) | mask(pc.utf8_is_space(lines))
        blank[:skip] = True
        return every.where(~blank)

    def __len__(self) -> int:
        return len(self.numbers)

    def where(self, keep: Flags) -> Self:
        return self if keep.all() else type(self)(self.texts.filter(keep), self.numbers[keep])

    def head(self, n_lines: int) -> list[str]:
        return list(self.texts[:n_lines].to_pylist())

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BATCH):
            yield from self.texts[start : start + _BATCH].to_pylist()


@dataclass(frozen=True)
class Grid:
    """Row r is `cells[starts[r] : starts[r] + widths[r]]`. Rows may differ in width."""

    cells: Texts
    starts: Integers
    widths: Integers
    lines: Integers
    separator: str = SPACE

    @classmethod
    def split(cls, lines: Lines, separator: str = SPACE, quoted: bool = False) -> Self:
        """Cells are trimmed. Empty rows, and empty columns on the left, are dropped."""
        numbers = lines.numbers
        if quoted:
            cells, widths, numbers = _split_quoted(lines, separator)
        else:
            if separator == SPACE:
                rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines.texts))
            else:
                rows = pc.split_pattern(lines.texts, separator)
            cells, widths = rows.flatten(), np.diff(rows.offsets.to_numpy()).astype(np.int64)
        if quoted or separator != SPACE:
            cells = pc.utf8_trim_whitespace(cells)
        grid = cls(cells, np.cumsum(widths) - widths, widths, numbers, separator)
        if grid._all_filled:
            return grid
        grid = grid[grid.n_filled > 0]
        if not len(grid):
            return grid
        filled = np.flatnonzero(is_filled(cells))
        margin = (filled[np.searchsorted(filled, grid.starts)] - grid.starts).min()
        return grid.without_columns(int(margin))

    def with_columns(self, columns: list[Texts]) -> Self:
        """The same rows, holding these columns instead."""
        height, width = len(self), len(columns)
        by_row = np.arange(height * width).reshape(width, height).T.ravel()
        cells, starts = pa.concat_arrays(columns).take(by_row), np.arange(height) * width
        return replace(self, cells=cells, starts=starts, widths=np.full(height, width))

    def with_first_row(self, row: list[str]) -> Self:
        cells, starts = (
            pa.concat_arrays([self.cells, texts(row)]),
            np.r_[len(self.cells), self.starts[1:]],
        )
        return replace(self, cells=cells, starts=starts, widths=np.r_[len(row), self.widths[1:]])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Flags | Integers) -> Self:
        return replace(
            self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows]
        )

    def without_columns(self, n_columns: int) -> Self:
        dropped = np.minimum(self.widths, n_columns)
        return replace(self, starts=self.starts + dropped, widths=self.widths - dropped)

    @cached_property
    def _all_filled(self) -> bool:
        return bool(is_filled(self.cells).all())

    @cached_property
    def n_filled(self) -> Integers:
        """How many cells of each row hold something."""
        if self._all_filled:
            return self.widths
        empty = np.flatnonzero(~is_filled(self.cells))
        before = np.searchsorted(empty, self.starts)
        return self.widths - (np.searchsorted(empty, self.starts + self.widths) - before)

    @cached_property
    def used(self) -> Integers:
        """The width of each row without the empty cells at its end."""
        if self._all_filled:
            return self.widths
        filled = np.append(-1, np.flatnonzero(is_filled(self.cells)))
        last = filled[np.searchsorted(filled, self.starts + self.widths) - 1]
        return np.asarray(np.maximum(last + 1 - self.starts, 0))

    def row(self, index: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def text(self, index: int) -> str:
        return (SPACE if self.separator == "\t" else self.separator).join(self.row(index)[:40])

    def column(self, index: int) -> Texts:
        """Empty where a row is too short."""
        short = self.widths <= index
        if not short.any():
            return self.cells.take(self.starts + index)
        return self.cells.take(pa.array(self.starts + index, mask=short)).fill_null("")

    def flat(self) -> tuple[Texts, Integers, Integers]:
        """Every cell, row by row, with its row and its column."""
        rows = np.repeat(np.arange(len(self)), self.widths)
        columns = np.arange(len(rows)) - (np.cumsum(self.widths) - self.widths)[rows]
        return self.cells.take(self.starts[rows] + columns), rows, columns

    def place(self, rows: Flags) -> str:
        """The first of those rows, for a message."""
        index = int(rows.argmax())
        return f"line {self.lines[index]} ({self.text(index)[:60]!r})"

    def refuse(self, bad: Flags, problem: str) -> None:
        """Stop at the first bad row, if there is one."""
        if bad.any():
            raise InputError(f"{self.place(bad)} {problem}")


def _split_quoted(lines: Lines, separator: str) -> tuple[Texts, Integers, Integers]:
    if separator == SPACE:
        spaced = pc.replace_substring(pc.ascii_trim_whitespace(lines.texts), "\t", SPACE)
        lines = Lines(spaced, lines.numbers)
    # The sentinel becomes part of a quote that is never closed, which reveals that quote.
    feed = (line + "\n" for part in (lines, ["end"]) for line in part)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True)
    chunks, cells, widths, ends = [], [], [], [0]
    try:
        for row in reader:
            cells += row
            widths.append(len(row))
            ends.append(reader.line_num)
            if len(cells) > _BATCH:
                chunks.append(texts(cells))
                cells = []
        unclosed = ends[-2] if ends[-2] < len(lines) else None
    except csv.Error:
        unclosed = min(ends[-1], len(lines) - 1)
    if unclosed is not None:
        raise InputError(
            f"line {lines.numbers[unclosed]} opens a quote that is not closed. Add the closing "
            "quotation mark."
        )
    every = pa.concat_arrays([*chunks, texts(cells)])
    return every[:-1], np.array(widths[:-1], dtype=np.int64), lines.numbers[ends[:-2]]

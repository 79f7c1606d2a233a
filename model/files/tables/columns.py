"""The columns of a list of ties: what they are called, and what they hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow.compute as pc

from ....common.errors import InputError
from ....common.words import quote, shortened, some_of, suggest
from ..cells import Grid, Texts, is_filled, matches, texts
from ..questions import Column
from ..values import DATE, is_binary, is_missing, is_value
from . import column_names as known

MOST_COLUMNS = 1000
_CELLS_SAMPLED = 1000


@dataclass(frozen=True)
class Columns:
    """Without a header, every name is empty. `aliases` are the names in a second header row."""

    names: list[str]
    body: Grid
    aliases: Sequence[str] = ()

    @property
    def named(self) -> bool:
        return any(self.names)

    def called(self, pattern: str) -> list[int]:
        return known.named_columns(pattern, self.names)

    @cached_property
    def sample(self) -> list[Texts]:
        """The cells of each column that hold something, from rows spread over the table."""
        rows = self.body[:: 1 + len(self.body) // max(200, _CELLS_SAMPLED // len(self.names))]
        columns = map(rows.column, range(len(self.names)))
        return [cells.filter(is_filled(cells)) for cells in columns]

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold something in any row."""
        body, filled = self.body, is_filled(self.body.cells)
        somewhere = (
            it or filled[body.starts[body.widths > k] + k].any() for k, it in enumerate(self.sample)
        )
        return [k for k, is_used in enumerate(somewhere) if is_used]

    def holds_dates(self, index: int) -> bool:
        dates = matches(self.sample[index], rf"^({DATE}\d{{0,3}}([ T,]|$)|\d\d?:\d\d)")
        return bool(len(dates) and dates.all())

    @cached_property
    def bookkeeping(self) -> set[int]:
        dates = filter(self.holds_dates, self.filled)
        return {*self.called(known.BOOKKEEPING), *dates} if self.named else set()

    @cached_property
    def numeric(self) -> list[int]:
        """The columns of numbers that could be weights."""
        dull = {*self.bookkeeping, *self.called(known.IDENTIFIER)}
        return [k for k in self.filled if k not in dull and self.holds_values(k)]

    @cached_property
    def could_name_agents(self) -> list[int]:
        weights = {*filter(self.holds_values, known.weight_columns(self.names))}
        free = [k for k in self.filled if k not in self.bookkeeping and k not in weights]
        if len(self.filled) == 2 or not self.named:
            return sorted({self.filled[0], *free})
        return free[:2] + [k for k in free[2:] if not self.holds_marks(k)]

    @cached_property
    def nominations(self) -> set[int]:
        """Under a name such as Friend, ones and zeros say whether a pair are friends, not who."""
        found = self.called(known.NOMINATION)
        return set() if all(map(self.holds_marks, found)) else set(found)

    @cached_property
    def pair(self) -> tuple[int, ...]:
        """The two columns that the header calls the ends of a tie, unless their cells disagree."""
        pair = known.end_columns(self.names) or ()
        marks = any(map(self.holds_marks, pair)) and not known.end_columns(self.names, surely=True)
        return () if marks or any(map(self.holds_dates, pair)) else pair

    @property
    def is_declared(self) -> bool:
        return bool(self.pair and known.end_columns(self.names, surely=True))

    def holds_marks(self, index: int) -> bool:
        cells = self.sample[index]
        return len(self.body) > 2 and bool(is_binary(cells).all()) and len(cells.unique()) > 1

    def holds_values(self, index: int) -> bool:
        """Mostly numbers, so that a typo among them is reported instead of hiding the column."""
        cells = self.sample[index].filter(~is_missing(self.sample[index]))
        return not len(cells) or bool((is_value(cells) & ~matches(cells, f"^{DATE}")).mean() >= 0.5)

    def joined(self, indices: tuple[int, ...]) -> Texts:
        """One column, or several as one: a first name and a last."""
        if len(indices) == 1:
            return self.body.column(indices[0])
        cells = pc.binary_join_element_wise(*map(self.body.column, indices), texts([" "])[0])
        return pc.utf8_trim_whitespace(cells)

    def key(self, index: int) -> str | int:
        name = self.names[index]
        return name if 0 < len(name) <= 60 and self.names.count(name) == 1 else index + 1

    def label(self, *indices: int) -> str:
        shown = some_of(indices, 8, lambda k: quote(self.names[k]) if self.names[k] else str(k + 1))
        return f"column{'s' * (len(indices) > 1)} {shown}"

    @cached_property
    def described(self) -> list[Column]:
        return [
            Column(self.key(k), name, tuple(map(shortened, cells[:50].unique()[:3].to_pylist())))
            for k, (name, cells) in enumerate(zip(self.names, self.sample, strict=True))
        ]

    def find(self, wanted: str | int, argument: str) -> int:
        """The column that an option names, or numbers from 1."""
        for same in (str, known.plain):
            for index, name in (*enumerate(self.names), *enumerate(self.aliases)):
                if isinstance(wanted, str) and same(name) == same(wanted) != "":
                    return index
        if str(wanted).isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        there = some_of(self.names, 12) if self.named else f"numbered 1 to {len(self.names)}"
        hint = suggest(wanted, filter(None, self.names))
        raise InputError(f"{argument} is {wanted!r}, but the columns are {there}.{hint}")

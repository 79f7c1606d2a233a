"""One file being read: what the user said about it, and what has been seen of it so far."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from ...common.arrays import Flags, Floats
from ...common.errors import InputError
from ...common.words import quote, some_of, suggest
from .cells import Texts, texts
from .options import Caps, ReadOptions, several
from .questions import Choice, Column, Question
from .report import Outline, Report
from .values import read_numbers

EVERY_RELATION = "all"
_MOST_OFFERED = 100


@dataclass(frozen=True)
class Reading:
    options: ReadOptions
    caps: Caps
    report: Report
    outline: Outline = field(default_factory=Outline)

    @property
    def codes(self) -> list[str]:
        """What the user says stands for nobody, or for no answer. `9,10` is two codes."""
        given = [str(code) for code in several(self.options.missing)]
        parts = [part.strip() for code in given for part in code.split(",")]
        return [code for code in dict.fromkeys(given + parts) if code]

    def weights(self, cells: Texts, line_of: Callable[[int], object], mark: str = "") -> Floats:
        """The cells as numbers, with NaN for a gap or a code. `mark` separated them."""
        if codes := self.codes:
            cells = pc.if_else(pc.is_in(cells, texts(codes)), texts([""])[0], cells)
        values = read_numbers(cells, line_of, self.options.decimal, mark)
        for code in codes:
            with suppress(ValueError):
                values[values == float(code)] = np.nan
        return values

    def choose_relations(
        self, names: list[str], merge: bool = True, columns: Sequence[Column] = ()
    ) -> Flags:
        """Which of the file's kinds of tie to read. Several are never merged unasked."""
        self.outline.relations = names
        wanted = [str(name) for name in several(self.options.relation)]
        if not wanted and len(names) > 1:
            choices = [Choice(quote(name), {"relation": name}) for name in names[:_MOST_OFFERED]]
            merged = [Choice("All of them, merged", {"relation": EVERY_RELATION})] * merge
            text = f"it holds several relations: {some_of(names)}. Which one is the network?"
            raise Question(text, choices[:20] + merged + choices[20:], choices[0], columns)
        if not wanted or (wanted == [EVERY_RELATION] and EVERY_RELATION not in names):
            chosen = np.ones(len(names), dtype=bool)
        else:
            chosen = np.isin(np.arange(len(names)), [_position(name, names) for name in wanted])
        if not merge and chosen.sum() > 1:
            raise InputError(f"{some_of(names)} each have their own agents, and cannot be merged.")
        if len(names) > 1:
            read = some_of([name for name, kept in zip(names, chosen, strict=True) if kept])
            self.report.notes.append(f"Of its {len(names):,} relations, read {read}.")
        return chosen

    def of_relations(self, kinds: Texts) -> Flags:
        """Which ties to read, given the kind of each."""
        encoded = pc.if_else(pc.equal(kinds, ""), texts(["unnamed"])[0], kinds).dictionary_encode()
        chosen = self.choose_relations(encoded.dictionary.to_pylist())
        return np.asarray(chosen[encoded.indices.to_numpy()])


def _position(wanted: str, names: list[str]) -> int:
    for same in (str, lambda name: re.sub(r"[\W_]", "", name.casefold())):
        if same(wanted) in (spellings := [same(name) for name in names]):
            return spellings.index(same(wanted))
    by_number = [str(k + 1) for k in range(len(names))]
    if wanted in by_number and not any(name.isdecimal() for name in names):
        return by_number.index(wanted)
    raise InputError(
        f"it has no relation {quote(wanted)}, only {some_of(names)}."
        + suggest(wanted, names[:_MOST_OFFERED])
    )

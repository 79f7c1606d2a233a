"""One file being read: what the user said about it, and what has been seen of it so far."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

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
_UNLIKELY = re.compile(r"\b(never|no[nt]?\b|nein|dislik|avoid|enem|least|worst|unnamed)|^-", re.I)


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
        self,
        names: list[str],
        merge: bool = True,
        columns: Sequence[Column] = (),
        holder: str = "the file",
        or_else: Sequence[Choice] = (),
    ) -> Flags:
        """Which of some kinds of tie to read. Several are never merged unasked.

        A file may need this more than once, as for a survey's questions and then for its waves.
        """
        earlier, wanted = self.outline.relations, several(self.options.relation)
        every = self.outline.relations = earlier + names
        found = (_position(name, every) for name in wanted)
        chosen = np.isin(len(earlier) + np.arange(len(names)), [k for k in found if k is not None])
        if not chosen.any() and len(names) > 1 and EVERY_RELATION not in wanted:
            settled = [name for name in wanted if _position(name, earlier) is not None]
            offered = sorted(names[:_MOST_OFFERED], key=lambda name: bool(_UNLIKELY.search(name)))
            choices = [
                Choice(quote(name), {"relation": [*settled, name] if settled else name})
                for name in offered
            ]
            everything = [*settled, EVERY_RELATION] if settled else EVERY_RELATION
            choices[20:20] = [Choice("All of them, merged", {"relation": everything})] * merge
            hint = "".join(suggest(name, offered) for name in wanted if name not in settled)
            text = f"{holder} holds several relations: {some_of(names)}. Which one is the network?"
            raise Question(text + hint, [*choices, *or_else], choices[0], columns)
        chosen |= not chosen.any()
        if not merge and chosen.sum() > 1:
            raise InputError(
                f"{some_of(names)} each have their own agents, so they cannot be merged. Choose "
                "one of them."
            )
        if len(names) > 1:
            read = some_of([name for name, kept in zip(names, chosen, strict=True) if kept])
            self.report.notes.append(f"The file has {len(names):,} relations. Read {read}.")
        return chosen

    def of_relations(self, kinds: Texts, name: str = "", **question: Any) -> Flags:
        """Which ties to read, given the kind of each in the column or attribute `name`."""
        encoded = pc.if_else(pc.equal(kinds, ""), texts(["unnamed"])[0], kinds).dictionary_encode()
        names, earlier = encoded.dictionary.to_pylist(), set(self.outline.relations)
        if earlier & {*names} and len(names) > 1:
            names = [f"{name} {kind}".strip() for kind in names]
        chosen = self.choose_relations(names, **question)
        return np.asarray(chosen[encoded.indices.to_numpy()])

    def check_relations(self) -> None:
        """Every relation that the user named must have turned up."""
        names = self.outline.relations
        for wanted in several(self.options.relation):
            if wanted != EVERY_RELATION and _position(wanted, names) is None:
                there = (
                    f"Its relations are {some_of(names)}."
                    if names
                    else "It names no relations, so leave out the option relation."
                )
                hint = suggest(wanted, names[:_MOST_OFFERED])
                raise InputError(f"the file has no relation {quote(wanted)}. {there}{hint}")


def _position(wanted: str | int, names: list[str]) -> int | None:
    for same in (str, lambda name: re.sub(r"[\W_]", "", name.casefold()) or name):
        if same(str(wanted)) in (spellings := [same(name) for name in names]):
            return spellings.index(same(str(wanted)))
    by_number = [str(k + 1) for k in range(len(names))]
    if str(wanted) in by_number and not any(name.isdecimal() for name in names):
        return by_number.index(str(wanted))
    return None

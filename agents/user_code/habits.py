"""What follows from what a rule reads: what it sends, what it can do without, whether it leaps."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..kernel.minds import CHANGING
from .reading import Reads

type Sends = Literal["nothing", "a sample", "a belief"]

SENDS: tuple[Sends, ...] = ("nothing", "a sample", "a belief")
BITS_PER_NUMBER = 64

BELIEFS = {"belief", "log_belief"}
COUNTS = {"counts", "log_counts"}
PRIVATE = {*BELIEFS, "signal", "log_likelihood", "log_private", "score", "odds"}
# Anything else that changes is of one round alone, so it cannot stand for a block of them.
NOT_TOTALS = {*BELIEFS, "signal", "log_likelihood", "action", "memory", "odds", "scratch", "seeds"}


@dataclass(frozen=True)
class Habits:
    update: Reads
    # None for the stock function.
    declare: Reads | None
    remember: Reads | None
    claims_to_send: Sends | None

    @cached_property
    def _all(self) -> list[Reads]:
        return [reads for reads in (self.update, self.declare, self.remember) if reads]

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset().union(*(reads.fields for reads in self._all))

    @cached_property
    def written(self) -> frozenset[str]:
        return frozenset().union(*(reads.written for reads in self._all))

    def reads(self, fields: Collection[str]) -> bool:
        return not self.fields.isdisjoint(fields)

    def hears(self, fields: Collection[str]) -> bool:
        """Whether she reads any of them in the rows of others."""
        return any(reads.others.intersection(fields) for reads in self._all)

    def races(self) -> Iterator[tuple[str, str]]:
        """Each function and array in which it reads a neighbour's row that may be new or old."""
        for function in ("update", "declare", "remember"):
            if reads := getattr(self, function):
                changing = reads.written | ({"action"} if function == "declare" else set())
                yield from ((function, name) for name in sorted(reads.neighbours & changing))

    @cached_property
    def allows_threads(self) -> bool:
        """Threads meet only before and after the update."""
        later = [reads.others for reads in (self.declare, self.remember) if reads]
        may_race = self.update.others & self.update.written - {"score", "odds"}
        return not may_race and all(others.isdisjoint(CHANGING) for others in later)

    @cached_property
    def needs_told(self) -> Sends:
        """Her memory is as costly to send as what goes into it."""
        is_private_memory = (
            self.remember.fields & PRIVATE if self.remember else self.reads({"memory"})
        )
        # A rule may work in `score` and `odds` with any index, which hears nothing.
        if self.hears(PRIVATE - {"score", "odds"}) or (
            self.hears({"memory"}) and is_private_memory
        ):
            return "a belief"
        return "a sample" if self.hears({*COUNTS, "action", "memory"}) else "nothing"

    @property
    def sends(self) -> Sends:
        return self.claims_to_send or self.needs_told

    def bits(self, n_states: int) -> float:
        """In one message. A belief is all but one of its numbers."""
        if self.sends == "a sample":
            return math.log2(n_states)
        return BITS_PER_NUMBER * (n_states - 1.0) if self.sends == "a belief" else 0.0

    @cached_property
    def rests_on_totals(self) -> bool:
        is_plain = self.declare is None and self.remember is None and not self.update.is_periodic
        return is_plain and not self.reads(NOT_TOTALS) and self.written <= {"score"}

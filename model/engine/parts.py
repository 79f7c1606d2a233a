"""The parts that `play_round` calls, put together for one rule and one way of talking."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ...agents import Minds
from ...agents.hearing import count_more_samples, hear_by_speaker, hear_by_tie, recall
from ...agents.kernel.numerics import compiled
from ...agents.prepared_rule import PreparedRule
from ...agents.speech import fall_silent_or_say_more, sharpen_and_lapse
from ...agents.user_code.guards import guarded
from ...agents.user_code.habits import BELIEFS
from ...agents.user_code.reading import Reads
from ...agents.user_code.snapshots import Function
from .round import Parts
from .rule_checks import checked_declare, checked_update
from .views import on_the_stack, view_of

type PartsOf = Callable[[Minds], Parts]


class Talking(StrEnum):
    """Each is compiled apart, so that an option costs nothing until it is used."""

    PLAIN = "plain"
    SPEECH = "speech"  # samples, sharpness, lapse or silence
    BY_SPEAKER = "by_speaker"  # those, and the same forgetting for all
    BY_TIE = "by_tie"  # those, and loss or differences in forgetting


# Where a rule finds what she has heard.
HEARD: dict[Talking, dict[str, str]] = {
    Talking.BY_SPEAKER: {"counts": "talk.held_counts", "log_counts": "talk.held_logs"},
    Talking.BY_TIE: {name: f"talk.{name}" for name in ("action", "counts", "log_counts")},
}


@compiled
def _nothing(minds: Minds, start: int, stop: int) -> None:
    pass


HEARING = {
    Talking.PLAIN: _nothing,
    Talking.SPEECH: count_more_samples,
    Talking.BY_SPEAKER: hear_by_speaker,
    Talking.BY_TIE: hear_by_tie,
}


class Variant(NamedTuple):
    """What a specialised build is compiled for."""

    prepared: PreparedRule
    talking: Talking
    n_states: int  # 0 for any number
    allocates: bool  # whether the rule creates arrays

    @property
    def name(self) -> str:
        return f"{self.prepared.key}_{self.talking}_{self.n_states}_{self.allocates}"

    def assemble(self, in_a_leap: bool = False) -> PartsOf:
        rule, habits, talking = self.prepared.rule, self.prepared.habits, self.talking
        # A leap's counts are fractions. Its rule reads no beliefs, so their array is free for them.
        moved = {"counts": "belief"} if in_a_leap and habits.reads({"counts"}) else {}
        update = self._usable(rule.update, habits.update, HEARD.get(talking, moved))
        declare = self._usable(rule.declare, habits.declare, {})
        remember = self._usable(rule.remember, habits.remember, {})
        if self.prepared.is_built_in:
            update = _in_registers(update, "score", "odds")
        else:
            update = checked_update(update, rule.in_probabilities)
            if "score" not in habits.update.others:
                update = _in_registers(update, "score")
        if talking == Talking.BY_TIE:
            update = _after_recalling(update, habits.update)
        if habits.declare:
            declare = checked_declare(declare)
        sharpen = _nothing if talking == Talking.PLAIN else sharpen_and_lapse
        say = _nothing if talking == Talking.PLAIN else fall_silent_or_say_more
        hear, flags = HEARING[talking], flags_of(self.prepared)

        @compiled
        def parts_of(minds: Minds) -> Parts:
            return Parts(update, declare, remember, sharpen, say, hear, *flags)

        return parts_of

    def _usable(
        self, function: Function, reads: Reads | None, moved: Mapping[str, str]
    ) -> Function:
        if reads is None or (self.prepared.is_built_in and not moved):
            return compiled(function)
        view = view_of(reads, self.prepared.own_parameters, moved)
        inner = guarded(function, self.allocates, self.prepared.key)

        @compiled
        def through_view(minds: Minds, i: int) -> Any:
            return inner(view(minds), np.int64(i))

        return through_view


def flags_of(prepared: PreparedRule) -> tuple[bool, bool, bool]:
    """The last three fields of `Parts`."""
    habits = prepared.habits
    return prepared.rule.in_probabilities, habits.reads({"signal"}), habits.reads(BELIEFS)


def _in_registers(update: Function, *names: str) -> Function:
    """For an update that touches only her row of those arrays, and writes before it reads."""
    with_local_rows = on_the_stack(*names)

    @compiled
    def update_and_store(minds: Minds, i: int) -> None:
        local = with_local_rows(minds, i)
        update(local, i)
        for state in range(minds.n_states):
            minds.score[i, state] = local.score[i, state]

    return update_and_store


def _after_recalling(update: Function, reads: Reads) -> Function:
    actions, counts, logs = (name in reads.fields for name in HEARD[Talking.BY_TIE])

    @compiled
    def recall_and_update(minds: Minds, i: int) -> None:
        recall(minds, i, actions, counts, logs)
        update(minds, i)

    return recall_and_update

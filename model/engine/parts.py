"""The parts that `play_round` calls, put together for one rule and one way of talking."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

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
from .views import view_of, with_score_on_the_stack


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


@compiled
def _hear_by_speaker(minds: Minds, start: int, stop: int) -> None:
    count_more_samples(minds, start, stop)
    hear_by_speaker(minds, start, stop)


@compiled
def _hear_by_tie(minds: Minds, start: int, stop: int) -> None:
    count_more_samples(minds, start, stop)
    hear_by_tie(minds, start, stop)


_HEARING = {
    Talking.PLAIN: _nothing,
    Talking.SPEECH: count_more_samples,
    Talking.BY_SPEAKER: _hear_by_speaker,
    Talking.BY_TIE: _hear_by_tie,
}


def assemble(
    prepared: PreparedRule, talking: Talking, allocates: bool, moved: Mapping[str, str] = {}
) -> Parts:
    """`moved` is for a leap, which keeps the counts that the rule reads in a place of its own."""
    rule, habits = prepared.rule, prepared.habits

    def usable(function: Function, reads: Reads | None, moved: Mapping[str, str]) -> Function:
        if reads is None or (prepared.is_built_in and not moved):
            return compiled(function)
        view = view_of(reads, prepared.own_parameters, moved)
        inner = guarded(function, allocates, prepared.key)

        @compiled
        def through_view(minds: Minds, i: int) -> Any:
            return inner(view(minds), np.int64(i))

        return through_view

    update = usable(rule.update, habits.update, HEARD.get(talking, moved))
    declare = usable(rule.declare, habits.declare, {})
    if not prepared.is_built_in:
        update = checked_update(update, rule.in_probabilities)
        if "score" not in habits.update.others:
            update = _in_registers(update)
    if talking == Talking.BY_TIE:
        update = _after_recalling(update, habits.update)
    has_speech = talking != Talking.PLAIN
    return Parts(
        update=update,
        declare=checked_declare(declare) if habits.declare else declare,
        remember=usable(rule.remember, habits.remember, {}),
        sharpen=sharpen_and_lapse if has_speech else _nothing,
        say_more_or_less=fall_silent_or_say_more if has_speech else _nothing,
        hear=_HEARING[talking],
        in_probabilities=rule.in_probabilities,
        reads_signals=habits.reads({"signal"}),
        reads_beliefs=habits.reads(BELIEFS),
    )


def _in_registers(update: Function) -> Function:
    """For an update that touches no other row of `score`."""

    @compiled
    def update_and_store(minds: Minds, i: int) -> None:
        local = with_score_on_the_stack(minds, i)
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

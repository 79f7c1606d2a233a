"""The parts for every built-in rule and option at once, chosen while the round is played."""

from typing import Any

from ...agents import RULES, Minds
from ...agents.hearing import count_more_samples, hear_by_speaker, hear_by_tie, recall
from ...agents.kernel.numerics import compiled, compiled_later
from ...agents.kernel.stages import sample
from ...agents.prepared_rule import prepare
from ...agents.rule import remember_nothing
from ...agents.speech import fall_silent_or_say_more, sharpen_and_lapse
from .parts import PartsOf, flags_of
from .round import Parts
from .views import chosen_by_rule

_BEFORE_ACTION = Minds._fields.index("action")


class General:
    """It stands wherever a `Variant` does. It is slower, and gives the same bits."""

    name, n_states = "general", 0

    def assemble(self, in_a_leap: bool = False) -> PartsOf:
        parts_of: PartsOf = compiled_later(lambda: _assemble(in_a_leap))
        return parts_of


GENERAL = General()


def _assemble(in_a_leap: bool) -> PartsOf:
    every = [prepare(rule) for rule in RULES.values()]
    flags = tuple(map(flags_of, every))
    served = [each for each in every if each.habits.rests_on_totals or not in_a_leap]
    rule_update = chosen_by_rule({each.number: compiled(each.rule.update) for each in served})
    declare, remember = compiled(sample), compiled(remember_nothing)

    @compiled
    def update(minds: Minds, i: int) -> None:
        if is_heard_by_tie(minds):
            recall(minds, i, True, False, True)
        rule_update(_as_heard(minds), i)

    def parts_of(minds: Minds) -> Parts:
        speech = sharpen_and_lapse, fall_silent_or_say_more
        return Parts(update, declare, remember, *speech, _hear, *flags[minds.rule])

    return parts_of


@compiled
def is_heard_by_tie(minds: Minds) -> bool:
    return len(minds.talk.action) > 0


@compiled
def _as_heard(minds: Minds) -> Minds:
    """As `parts.HEARD`. No built-in rule reads `counts`, whose type differs from place to place."""
    talk = minds.talk
    action, logs = minds.action, talk.held_logs if len(talk.held_logs) else minds.log_counts
    if is_heard_by_tie(minds):
        action, logs = talk.action, talk.log_counts
    fields: Any = *minds[:_BEFORE_ACTION], action, minds.counts, logs, minds.memory
    return Minds(*fields)


@compiled
def _hear(minds: Minds, start: int, stop: int) -> None:
    if is_heard_by_tie(minds):
        hear_by_tie(minds, start, stop)
    elif len(minds.talk.held_counts):
        hear_by_speaker(minds, start, stop)
    else:
        count_more_samples(minds, start, stop)

"""One round. Every exact driver plays it through `play_round`, whole or a stage at a time."""

from collections.abc import Callable, Container
from typing import Any, NamedTuple

from ...agents import Minds
from ...agents.kernel.numerics import compiled
from ...agents.kernel.small_probabilities import scale_beliefs, scores_to_logs
from ...agents.kernel.stages import adopt_beliefs, count, observe, span

OBSERVE, UPDATE_BELIEF, ADOPT, DECLARE, LISTEN = STAGES = range(5)


class Parts(NamedTuple):
    """The rule's functions for one agent, and those of the options for a span of agents."""

    update: Callable[[Minds, int], None]
    declare: Callable[[Minds, int], int]
    remember: Callable[[Minds, int], None]
    # These three do nothing unless an option is set.
    sharpen: Callable[[Minds, int, int], None]
    say_more_or_less: Callable[[Minds, int, int], None]
    hear: Callable[[Minds, int, int], None]
    in_probabilities: bool
    # Whether these must be worked out in every round, and not only in one that a user may read.
    reads_signals: bool
    reads_beliefs: bool


@compiled
def play_round(
    minds: Minds, parts: Parts, stages: Container[int], start: int, stop: int, report: bool
) -> None:
    """Play `stages` for the agents from `start` up to `stop`."""
    if OBSERVE in stages:  # she draws a signal, and Bayes' rule gives her private belief (eq. 2)
        observe(minds, start, stop, report or parts.reads_signals)
    if UPDATE_BELIEF in stages:  # the rule pools that with what she has heard (eq. 3)
        for i in span(start, stop):
            parts.update(minds, i)
        if parts.in_probabilities:
            scores_to_logs(minds, start, stop)
    if ADOPT in stages:  # the new beliefs replace the old, all at once
        adopt_beliefs(minds, start, stop, report or parts.reads_beliefs)
        if parts.in_probabilities:
            scale_beliefs(minds, start, stop)
        parts.sharpen(minds, start, stop)
    if DECLARE in stages:  # she says one sample of her belief
        for i in span(start, stop):
            minds.action[i] = parts.declare(minds, i)
        parts.say_more_or_less(minds, start, stop)
    if LISTEN in stages:  # her listeners count it (eq. 1)
        count(minds, start, stop)
        parts.hear(minds, start, stop)
        for i in span(start, stop):
            parts.remember(minds, i)


def _order_of_play() -> tuple[int, ...]:
    """Found by watching `play_round` ask for each stage, so that no driver can disagree with it."""
    asked: list[Any] = []

    class NoStage:
        def __contains__(self, stage: object) -> bool:
            asked.append(stage)
            return False

    unused: Any = None
    play_round(unused, unused, NoStage(), 0, 0, False)
    return tuple(asked)


ORDER = _order_of_play()

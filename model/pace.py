"""How long exact rounds take, so that nobody starts days of them by mistake."""

import copy
import time

from ..common.errors import InputError
from .social_learning import SocialLearningModel

# Agents written in Python take about this many times as long.
PYTHON_COST = 200
MOMENTS_WORTH_TIMING = 1_000
MOST_GAIN_BY_SPECIALISING = 4


def rounds_in_a_moment(model: SocialLearningModel) -> int:
    """About as many as take some tens of milliseconds."""
    return max(1, model.engine.rounds_per_call // (PYTHON_COST if model.has_custom_agents else 1))


def refuse_if_slow(model: SocialLearningModel, rounds: int, remedy: str) -> None:
    """Raise if so many rounds would take over an hour, judging by a trial on a copy."""
    batch = rounds_in_a_moment(model)
    if rounds < MOMENTS_WORTH_TIMING * batch:
        return
    trial = copy.deepcopy(model if model.has_custom_agents else model.engine)
    trial.advance(1)

    def estimate() -> float:
        start = time.perf_counter()
        trial.advance(batch)
        return (time.perf_counter() - start) * rounds / batch / 3600

    if 1 < (hours := estimate()) < MOST_GAIN_BY_SPECIALISING:
        model.engine.specialise()
        hours = estimate()
    if hours > 1:
        raise InputError(f"{rounds:,} exact rounds would take about {hours:,.1f} hours. {remedy}")

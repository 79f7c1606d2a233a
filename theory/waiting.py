"""An estimate of the round from which every agent who learns believes the truth at 99%.

The exponents alone leave out constants worth several powers of ten. So we follow the paper's rule
with each random draw replaced by its mean, in steps that grow with the round, up to the last
round that a model can play. Beyond it, the odds are carried on at the forecast's exponents. They
approach those slopes from below, so such an estimate errs on the early side.
"""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp, softmax

from ..common.arrays import Floats, Integers
from ..common.limits import MAX_ROUND
from ..common.probabilities import TARGET
from ..model import Society
from .power_laws import Exponents
from .rates import expert_rates
from .walks import log

LOG_ODDS = math.log((1 - TARGET) / TARGET)
STEP_SHARE = 0.25
# Below this exponent, the wait has so many digits that the first rounds do not matter.
NEGLIGIBLE_START = 1e-3
LOG_LARGEST = math.log(np.finfo(float).max) - 1


def log10_rounds_to_learn(
    society: Society, forecast: Exponents, now: int, counts: Integers, log_private: Floats
) -> float:
    """log10 of that round, for a run that has these counts and private beliefs at round `now`.

    Someone must learn. The result is inf where even the logarithm is too large for a float.
    """
    truth, wrong = society.true_state, society.wrong_states
    stubborn = np.flatnonzero(society.stubborn >= 0)
    learners = forecast.learns & (society.stubborn < 0)
    watched = np.ix_(learners, wrong)
    rates, log_exponents = expert_rates(society), forecast.log_size[watched]
    private = society.self_confidence[:, None] * (log_private - log_private[:, [truth]])

    def look(expected_counts: Floats, round_: float) -> tuple[Floats, Floats, float]:
        """The scores, the beliefs, and the log of how far the worst error is over the target."""
        # In column order, so that sums over a few states are quick.
        scores = np.asfortranarray(
            private - (round_ - now) * rates + society.trust @ np.log(expected_counts)
        )
        belief = softmax(scores, axis=1)
        belief[stubborn] = np.arange(society.n_states) == society.stubborn[stubborn, None]
        error = 1 - belief[learners, truth].min()
        return scores, np.ascontiguousarray(belief), math.log(max(error, 1e-16) / (1 - TARGET))

    totals, start, time = counts.astype(float), float(now), max(now, 1.0)
    scores, belief, shortfall = look(totals, now)
    reached = time
    can_be_followed = shortfall <= 0 or log_exponents.min() > math.log(NEGLIGIBLE_START)
    # To the very end, because a belief that is over the target may yet fall below it.
    while start < MAX_ROUND and can_be_followed:
        length = max(1.0, STEP_SHARE * start)
        earlier, short_earlier = time, shortfall
        time = max(1.0, start + length / 2)
        scores, belief, shortfall = look(totals + belief * (length / 2), time)
        if shortfall <= 0 < short_earlier:
            reached = earlier + short_earlier / (short_earlier - shortfall) * (time - earlier)
        totals += belief * length
        start += length
    if shortfall <= 0:
        return math.log10(reached)
    return _carry_on((scores - scores[:, [truth]])[watched], log_exponents, rates[watched], time)


def _carry_on(log_odds: Floats, log_exponents: Floats, rates: Floats, time: float) -> float:
    """Find x, where log(round) = log(time) + exp(x), since the round itself may not fit a float."""
    is_expert, log_rates = rates > 0, log(rates * time)

    def shortfall(x: float) -> float:
        log_fall = np.where(is_expert, log_rates + min(math.exp(x), LOG_LARGEST), log_exponents + x)
        later = log_odds - np.exp(np.minimum(log_fall, 100))
        return float(logsumexp(later, axis=1).max()) - LOG_ODDS

    if shortfall(LOG_LARGEST) > 0:
        return math.inf
    x = brentq(shortfall, -10, LOG_LARGEST, xtol=1e-3) if shortfall(-10) > 0 else -10
    return (math.log(time) + math.exp(x)) / math.log(10)

"""The agents' random numbers. Each is fixed by the seed, the stream, the round and the agent."""

import math

import numpy as np

from .minds import Minds
from .numerics import compiled, scramble, uniform

SIGNALS, SIGNAL_ANGLES, SAMPLES, USERS, SILENCES, LOSSES, MORE_SAMPLES = STREAMS = range(7)

# Up to this many trials are drawn one by one.
FEW_TRIALS = 128
# Up to this mean, a binomial is found by walking up its distribution from 0.
SMALL_MEAN = 10


@compiled
def draw(minds: Minds, seed: np.uint64, i: int) -> float:
    """Agent i's uniform draw of this round, from the stream with that seed."""
    seed ^= scramble(np.uint64(minds.attempt))
    return uniform(seed, np.uint64(minds.round * len(minds.stubborn) + i))


@compiled
def as_seed(chance: float) -> np.uint64:
    """For a stream of its own, where one draw is not enough."""
    return np.uint64(chance * 2.0**64)


@compiled
def random_number(minds: Minds, i: int, which: int = 0) -> float:
    """For a user's rule: agent i's uniform number `which` of this round, fixed by the seed."""
    return draw(minds, as_seed(uniform(minds.seeds[USERS], np.uint64(which))), i)


@compiled
def binomial(seed: np.uint64, trials: int, chance: float) -> int:
    """A draw from the stream with that seed, at a cost that does not grow with `trials`."""
    rare = min(chance, 1 - chance)
    successes = 0
    if trials <= FEW_TRIALS:
        for trial in range(trials):
            successes += uniform(seed, np.uint64(trial + 1)) < rare
    elif trials * rare < SMALL_MEAN:
        successes = _by_inversion(seed, trials, rare)
    else:
        successes = _by_rejection(seed, trials, rare)
    return successes if chance <= 0.5 else trials - successes


@compiled
def _by_inversion(seed: np.uint64, trials: int, chance: float) -> int:
    left, odds = uniform(seed, np.uint64(1)), chance / (1 - chance)
    successes, mass = 0, math.exp(trials * math.log1p(-chance))
    while left >= mass > 0 and successes < trials:
        left -= mass
        successes += 1
        mass *= odds * (trials - successes + 1) / successes
    return successes


@compiled
def _by_rejection(seed: np.uint64, trials: int, chance: float) -> int:
    """Transformed rejection with a squeeze: algorithm BTRS of Hörmann (1993)."""
    deviation = math.sqrt(trials * chance * (1 - chance))
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * chance
    position = 0
    while True:
        position += 2
        u = uniform(seed, np.uint64(position)) - 0.5
        v = uniform(seed, np.uint64(position + 1))
        margin = 0.5 - abs(u)
        proposed = (2 * a / margin + b) * u + trials * chance + 0.5
        if (margin >= 0.07) & (v * b <= 0.92 * b - 4.2):
            return int(proposed)
        if 0 <= proposed < trials + 1:
            height = v * (2.83 * b + 5.1) * deviation * margin**2 / (b * (a + b * margin**2))
            if _is_under_the_mass(math.log(height), int(proposed), trials, chance):
                return int(proposed)


@compiled
def _is_under_the_mass(log_height: float, k: int, trials: int, chance: float) -> bool:
    """Whether it is at most log(P(k) / P(mode)). Bounds about a normal curve settle most cases."""
    mode, variance = int((trials + 1) * chance), trials * chance * (1 - chance)
    gap, inverse = abs(k - mode), 1 / variance
    normal = -0.5 * gap * gap * inverse
    slack = gap * inverse * (((gap / 3 + 0.625) * gap + 1 / 6) * inverse + 0.5)
    if gap < variance / 2 - 1 and abs(log_height - normal) > slack:
        return log_height < normal
    at_mode = math.lgamma(mode + 1) + math.lgamma(trials - mode + 1)
    at_k = math.lgamma(k + 1) + math.lgamma(trials - k + 1)
    return log_height <= at_mode - at_k + (k - mode) * math.log(chance / (1 - chance))

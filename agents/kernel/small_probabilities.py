"""For rules that work in probabilities: keeping those that are too small for a float.

Such a probability is a float times e ^ level. Levels are far apart, so neighbours nearly always
share one, and their beliefs can then be added as they are.
"""

import numpy as np

from .minds import Minds
from .numerics import LOG_ZERO, compiled, exp, log

LEVEL_STEP = 512.0


@compiled
def level_of(log_probability: float) -> float:
    """The multiple of LEVEL_STEP that is next above it."""
    return float(LEVEL_STEP * np.ceil(log_probability / LEVEL_STEP))


@compiled
def scale_beliefs(minds: Minds, start: int, stop: int) -> None:
    logs, scaled = minds.log_belief[start:stop].flat, minds.scaled_belief[start:stop].flat
    entries, small = range((stop - start) * minds.n_states), 0
    for entry in entries:
        small += int(logs[entry] <= -LEVEL_STEP)
    for entry in entries if small else range(0):
        scaled[entry] = exp(logs[entry] - level_of(logs[entry]))


@compiled
def scores_to_logs(minds: Minds, start: int, stop: int) -> None:
    scores, levels = minds.score[start:stop].flat, minds.score_level[start:stop].flat
    for entry in range((stop - start) * minds.n_states):
        score, level = scores[entry], levels[entry]
        # An entry that is negative or not a number stays as it is.
        scores[entry] = log(score) + level if score > 0 else LOG_ZERO if score == 0 else score
        levels[entry] = 0.0

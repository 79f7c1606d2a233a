"""Multinomial draws that stay right for 10^16 trials and for chances of 10^-16."""

import numpy as np
from numba.extending import register_jitable

from ...common.arrays import Floats, Integers

# The binomial sampler works with 1 - chance, which loses a small chance to rounding. Under this
# one we draw a Poisson, whose distribution differs from the binomial's by less than the chance.
RARE = 1e-6


@register_jitable(error_model="numpy", forceinline=True)
def binomial(rng: np.random.Generator, trials: int, chance: float) -> int:
    return (
        min(trials, rng.poisson(trials * chance)) if chance < RARE else rng.binomial(trials, chance)
    )


@register_jitable(error_model="numpy")
def multinomial(rng: np.random.Generator, trials: int, weights: Floats, counts: Integers) -> None:
    """Fill the start of `counts`. The likeliest outcome goes last, and takes what is left."""
    likeliest, weight_left = 0, 0.0
    for outcome in range(len(weights)):
        weight_left += weights[outcome]
        if weights[outcome] > weights[likeliest]:
            likeliest = outcome
    for outcome in range(len(weights)):
        if outcome != likeliest:
            counts[outcome] = binomial(rng, trials, weights[outcome] / weight_left)
            trials -= counts[outcome]
            weight_left -= weights[outcome]
    counts[likeliest] = trials

"""One seed, and the separate random streams that follow from it."""

import secrets
from enum import IntEnum
from numbers import Real
from typing import Any

import numpy as np

from ...common.errors import InputError, whole_number

# A seed that we choose survives a float column or a spreadsheet, which keeps 15 digits.
CHOSEN_SEED_BITS = 48


class Stream(IntEnum):
    NETWORK = 0
    EXPERTS = 1
    ROUNDS = 2
    LEAP_SIGNALS = 3
    LEAP_SAMPLES = 4


def choose_seed(rng: Any) -> int:
    """The whole number that, passed as `rng`, gives this run again."""
    if rng is None:
        return secrets.randbits(CHOSEN_SEED_BITS)
    if isinstance(rng, Real):
        return whole_number(rng, "rng", 0, 2**128)
    try:
        return int(np.random.default_rng(rng).integers(2**CHOSEN_SEED_BITS))
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a whole number, a NumPy generator or None, not {rng!r:.60}."
        ) from None


def sequence(seed: int, stream: Stream, from_round: int = 0) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(stream, from_round))


def generator(seed: int, stream: Stream, from_round: int = 0) -> np.random.Generator:
    return np.random.default_rng(sequence(seed, stream, from_round))

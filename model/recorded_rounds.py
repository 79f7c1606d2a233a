"""The rounds at which to record a run."""

import math

from ..common.errors import InputError, whole_number
from ..common.limits import MAX_RECORDED, MAX_ROUND


def log_spaced_rounds(last: int, per_decade: int = 10) -> list[int]:
    """Rounds from 1, evenly spaced in log time, that take in every power of ten and `last`."""
    last = whole_number(last, "rounds", 1, MAX_ROUND)
    per_decade = whole_number(per_decade, "per_decade", 1, 10_000)
    steps = (divmod(k, per_decade) for k in range(math.ceil(per_decade * math.log10(last))))
    rounds = {round(10**decade * 10 ** (step / per_decade)) for decade, step in steps}
    return [*sorted(number for number in rounds if number < last), last]


def evenly_spaced_rounds(last: int, every: int) -> list[int]:
    """The multiples of `every` up to `last`, and `last`."""
    last = whole_number(last, "rounds", 1, MAX_ROUND)
    every = whole_number(every, "every", 1, MAX_ROUND)
    if last // every > MAX_RECORDED:
        raise InputError(
            f"every = {every:,} gives {last // every:,} rows; the limit is {MAX_RECORDED:,}."
        )
    return [*range(every, last, every), last]


def next_leap(now: int, at_least: int, factor: float) -> int:
    """`factor` times the round, but `at_least` so many rounds on, and never past the limit."""
    numerator, denominator = float(factor).as_integer_ratio()
    return min(MAX_ROUND, max(now + at_least, (now * numerator + denominator // 2) // denominator))

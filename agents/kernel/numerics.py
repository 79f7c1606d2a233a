"""The arithmetic under the rules: compilation, random numbers, exp and log.

A loop over this `exp` or `log` vectorises, which one over the C library's does not. Both are
right to the last bit or two, and give the same bits on every processor.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload, register_jitable

from .compilers import FragmentCompiler

# The log of probability zero, kept finite so that sums and differences of logs stay numbers.
LOG_ZERO = -1e100
# Below this, `exp` gives 0.
LEAST_EXPONENT = -707.0
# Numbers that agree to this share of their size differ only by rounding.
TIE = 1e-12


# Without `_nrt=False` every call would count references to each of the model's arrays.
_OPTIONS: Any = {
    "_nrt": False,
    "forceinline": True,
    "error_model": "numpy",
    "pipeline_class": FragmentCompiler,
}


@functools.cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(**_OPTIONS)(function)


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Let compiled code call `function`, which may use numbers and arrays but create no array."""
    _register(function)
    return function


def compiled_later(make: Callable[[], Callable[..., Any]]) -> Any:
    """As `compiled(make())`, but `make` is not called if the caller's code is already on disk."""

    def name_only() -> None:
        pass

    overload(name_only, jit_options=_OPTIONS, strict=False)(lambda *argument_types: make())
    return name_only


@compiled
def scramble(z: np.uint64) -> np.uint64:
    """SplitMix64's mixing of bits, which leaves 0 as it is."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@compiled
def uniform(seed: np.uint64, position: np.uint64) -> float:
    """Output `position` of SplitMix64 (Steele, Lea and Flood 2014), scaled to [0, 1).

    Any output can be had directly, so a draw does not depend on which others came first.
    """
    z = scramble(seed + position * np.uint64(0x9E3779B97F4A7C15))
    return float(np.int64(z >> np.uint64(11))) * 2.0**-53


_LOG2_HIGH = math.floor(math.log(2) * 2**32) / 2**32
_LOG2_LOW = 1.9082149292705877e-10  # log 2 - _LOG2_HIGH
_ROUNDER = 1.5 * 2.0**52  # adding this leaves the nearest whole number in the lowest bits
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_COSH = tuple(1 / math.factorial(power) for power in range(12, -1, -2))
_SINH = tuple(1 / math.factorial(power) for power in range(11, 0, -2))
_ARTANH = tuple(1 / power for power in range(19, 0, -2))


@compiled
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


@compiled
def exp(x: float) -> float:
    """e^x for x <= 0, as 2^k (cosh r + sinh r) with r small. Results under 1e-307 are 0."""
    shifted = x * (1 / math.log(2)) + _ROUNDER
    k = shifted - _ROUNDER
    r = x - k * _LOG2_HIGH - k * _LOG2_LOW
    series = _polynomial(_COSH, r * r) + r * _polynomial(_SINH, r * r)
    two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return 0.0 if x < LEAST_EXPONENT else float(series * two_to_k)


@compiled
def log(x: float) -> float:
    """log x for x >= 1e-307, as k log 2 + 2 artanh((f - 1) / (f + 1)) with f near 1."""
    bits = np.float64(x).view(np.int64)
    k = (bits - _ROOT_HALF_BITS) >> 52
    f = np.int64(bits - (k << 52)).view(np.float64)
    ratio = (f - 1) / (f + 1)
    return float(np.int32(k) * math.log(2) + 2 * ratio * _polynomial(_ARTANH, ratio * ratio))

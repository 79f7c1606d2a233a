import numba
import numpy as np

from belief_samples.agents.kernel.numerics import exp, log, uniform


def elementwise(function):
    return numba.njit(lambda values: np.array([function(value) for value in values]))


def test_uniform_is_splitmix64():
    # The generator's published first outputs for seed 1234567.
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    draw = numba.njit(lambda position: uniform(np.uint64(1234567), np.uint64(position)))
    assert [draw(k) for k in (1, 2, 3)] == [(word >> 11) / 2**53 for word in published]


def test_exp_is_right_to_the_last_bits():
    x = -np.concatenate([np.geomspace(1e-20, 707, 20_000), np.linspace(0, 707, 20_000)])
    compiled_exp = elementwise(exp)
    np.testing.assert_allclose(compiled_exp(x), np.exp(x), rtol=1e-15)
    assert compiled_exp(np.array([0, -708, -1e100, -np.inf])).tolist() == [1, 0, 0, 0]


def test_log_is_right_to_the_last_bits():
    x = np.concatenate([np.geomspace(1e-307, 1e300, 20_000), np.linspace(0.5, 2, 20_001), [1]])
    np.testing.assert_allclose(elementwise(log)(x), np.log(x), rtol=1e-15)

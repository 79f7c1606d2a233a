import math

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.linalg import spsolve

from belief_samples.model import SocialLearningModel
from belief_samples.theory import exponents, forecast

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

EXPERT = [[0.7, 0.3], [0.3, 0.7]]


def society(network, n_agents, own, expert=0):
    return SocialLearningModel(
        network, n_agents, likelihoods={expert: EXPERT}, self_confidence=own, rng=1
    ).society


def log_exponents(society):
    return exponents(society).log_size[:, 1]


def by_elimination(society):
    """Remove one agent at a time, in logs and with no subtraction, which loses no digits."""
    n = society.n_agents
    with np.errstate(divide="ignore"):
        moves = np.log(np.column_stack([society.trust.toarray(), society.self_confidence]))
    for k in range(n - 1, 0, -1):
        moves[k, k] = -np.inf
        moves[k] -= np.logaddexp.reduce(moves[k])
        moves[:k] = np.logaddexp(moves[:k], moves[:k, [k]] + moves[k])
        moves[:k, k] = -np.inf
    logs = np.zeros(n)
    for k in range(1, n):
        logs[k] = np.logaddexp.reduce(moves[k, :k] + logs[:k])
    return logs


def test_a_long_ring_keeps_exponents_that_no_float_can_hold():
    model = SocialLearningModel("ring", 5_000, likelihoods={0: EXPERT}, self_confidence=0.5)
    assert log_exponents(model.society) == pytest.approx(np.arange(5_000) * math.log(0.5), abs=1e-8)
    table = forecast(model)
    assert table.exponent[1_000] == pytest.approx(0.5**1_000, rel=1e-9, abs=0)
    assert (table.exponent > 0).all()
    assert (table.guaranteed_exponent > 0).all()


@pytest.mark.parametrize("own", [0.5, 0.1, 1e-4, 1e-9])
@pytest.mark.parametrize("n", [50, 5_000])
def test_a_line_follows_the_hyperbolic_cosine(n, own):
    decay = 2 * math.asinh(math.sqrt(own / (1 - own) / 2))
    to_end = decay * np.arange(n)[::-1]
    log_cosh = np.logaddexp(to_end, -to_end)
    assert log_exponents(society("line", n, own)) == pytest.approx(log_cosh - log_cosh[0], abs=1e-7)


@pytest.mark.parametrize("own", [0.1, 1e-6])
def test_a_star_whose_expert_is_a_leaf(own):
    n, heard = 3_000, 1 - own
    hub = heard / (n - 1 - (n - 2) * heard**2)
    assert np.exp(log_exponents(society("star", n, own, expert=1)))[:3] == pytest.approx(
        [hub, 1, heard * hub], rel=1e-8
    )


@pytest.mark.parametrize("own", [0.1, 1e-6])
@pytest.mark.parametrize("network", ["grid", "random", "small-world", "scale-free"])
def test_the_iterative_solver_agrees_with_a_direct_one(network, own):
    large = society(network, 1_200, own)
    rest = large.trust[1:]
    direct = spsolve((sp.eye_array(1_199) - rest[:, 1:]).tocsc(), rest[:, [0]].toarray())
    assert np.exp(log_exponents(large))[1:] == pytest.approx(direct, rel=1e-8, abs=0)


def test_a_thick_chain_on_which_the_iteration_stalls():
    n, own = 20_000, 1e-3
    chain = sp.diags_array([1.0] * 6, offsets=[-3, -2, -1, 1, 2, 3], shape=(n, n))
    logs = log_exponents(society(chain, n, own))
    decay = (logs[5_000] - logs[15_000]) / 10_000
    assert (1 - own) * np.cosh(decay * np.arange(1, 4)).mean() == pytest.approx(1, abs=1e-11)
    assert decay > 0


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(2, 40), st.sampled_from([1, 3, 7]))
def test_any_digraph_agrees_with_elimination(seed, n, decades):
    rng = np.random.default_rng(seed)
    weights = (rng.random((n, n)) < 2.5 / n) * 10 ** (-5 * decades * rng.random((n, n)))
    own = dict(enumerate(10 ** (-decades * rng.random(n))))
    digraph = society(sp.csr_array(weights), n, own)
    assert log_exponents(digraph) == pytest.approx(by_elimination(digraph), abs=1e-6)


@pytest.mark.parametrize("network", ["karate", "line", "ring", "star"])
def test_with_next_to_no_self_confidence_every_walk_meets_the_expert(network):
    assert log_exponents(
        society(network, 34 if network == "karate" else 600, 1e-300)
    ) == pytest.approx(0, abs=1e-6)

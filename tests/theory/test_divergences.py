import math

import numpy as np
import pytest
from scipy import stats

from belief_samples.agents import Gaussian, InputError
from belief_samples.model import SocialLearningModel
from belief_samples.theory import (
    collectively_distinguishable,
    experts,
    gamma,
    identifiable_states,
    kl_divergence,
    renyi_divergence,
)

P, Q = TABLE = np.array([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]])


def test_kl_is_scipys_relative_entropy():
    assert kl_divergence(TABLE, 0, 1) == pytest.approx(stats.entropy(P, Q))
    assert kl_divergence(TABLE, 1, 0) == pytest.approx(stats.entropy(Q, P))


@pytest.mark.parametrize("order", [0, 0.3, 0.5, 0.999, 2, 50])
@pytest.mark.parametrize("table", [TABLE, np.array([[0.5, 0.5], [0.6, 0.4]])])
def test_renyi_is_definition_3(table, order):
    expected = math.log((table[0] ** order * table[1] ** (1 - order)).sum()) / (order - 1)
    assert renyi_divergence(table, 0, 1, order) == pytest.approx(expected, abs=1e-11)


def test_renyi_of_order_one_is_kl():
    assert renyi_divergence(TABLE, 0, 1, 1) == pytest.approx(stats.entropy(P, Q))


def test_a_very_weak_expert_keeps_her_digits():
    weak = [[0.5, 0.5], [0.5 + 1e-8, 0.5 - 1e-8]]
    assert renyi_divergence(weak, 0, 1, 0.5) == pytest.approx(1e-16, rel=1e-6, abs=0)
    assert gamma(weak, 0, 1, 0) == pytest.approx(0.5e-16, rel=1e-6, abs=0)


def test_gaussians_have_closed_forms():
    signal, kl = Gaussian([1, 4], spread=2), 9 / 8
    assert kl_divergence(signal, 0, 1) == pytest.approx(kl)
    assert renyi_divergence(signal, 0, 1, 0.3) == pytest.approx(0.3 * kl)
    assert gamma(signal, 0, 1, 0.5) == pytest.approx((kl - 0.5) ** 2 / (4 * kl))


def test_gamma_is_the_exact_rate_of_a_binomial_tail():
    coin, step, beta = [[0.7, 0.3], [0.3, 0.7]], math.log(7 / 3), 0.1
    heads = (1 + beta / step) / 2
    assert gamma(coin, 0, 1, beta) == pytest.approx(stats.entropy([heads, 1 - heads], coin[0]))
    assert gamma(coin, 0, 1, beta=1) == 0


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="state must be from 0 to 1"):
        kl_divergence(TABLE, 0, 2)
    with pytest.raises(InputError, match="order"):
        renyi_divergence(TABLE, 0, 1, -1)
    with pytest.raises(InputError, match="beta"):
        gamma(TABLE, 0, 1, -1)


def test_experts_on_the_truth_need_not_tell_two_wrong_states_apart():
    same, other = [0.5, 0.5], [0.9, 0.1]
    likelihoods = {1: [other, same, same]}
    society = SocialLearningModel("ring", 3, likelihoods=likelihoods, states="a,b,c").society
    assert identifiable_states(society, 1) == ["b", "c"]
    assert identifiable_states(society, 0) == []
    assert experts(society, "c") == [1]
    assert not collectively_distinguishable(society)

    likelihoods[2] = Gaussian([0, 0, 1])
    society = SocialLearningModel("ring", 3, likelihoods=likelihoods, states="a,b,c").society
    assert experts(society, "c") == [1, 2]
    assert collectively_distinguishable(society)

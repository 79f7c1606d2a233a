"""Each rule against what is known of it in closed form."""

import networkx as nx
import numpy as np
import pytest
from scipy.stats import entropy

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel

TABLES = {0: [[0.5, 0.5], [0.2, 0.8], [0.5, 0.5]], 2: [[0.5, 0.5], [0.4, 0.6], [0.9, 0.1]]}
KL = np.array([[entropy([0.5, 0.5], row) for row in TABLES.get(i, [[1, 1]] * 3)] for i in range(4)])
A = np.array([[0.3, 0.7, 0, 0], [0, 0.5, 0.5, 0], [0.4, 0, 0.2, 0.4], [0.6, 0, 0, 0.4]])
CENTRALITY = np.linalg.matrix_power(A, 500)[0]


def run(rule, rounds, **arguments):
    model = SocialLearningModel(nx.DiGraph(A), likelihoods=TABLES, rule=rule, rng=1, **arguments)
    model.advance(rounds)
    return model


def log_ratios(model):
    return model.log_beliefs[:, [0]] - model.log_beliefs


def test_experts_under_the_papers_rule_reject_at_self_confidence_times_kl():
    rates = log_ratios(run("belief-samples", 10**6)) / 10**6
    np.testing.assert_allclose(rates, np.diag(A)[:, None] * KL, rtol=0.03, atol=1e-4)


def test_linear_learns():
    assert run("linear", 50_000).beliefs[:, 0].min() > 1 - 1e-9


@pytest.mark.parametrize(("self_confidence", "locked"), [(0.3, 0.43), (0.8, 0)])
def test_sampled_linear_locks_on_a_falsehood_when_self_confidence_is_low(self_confidence, locked):
    wrong = []
    for seed in range(400):
        tables = {0: [[0.5, 0.5], [0.1, 0.9]]}
        model = SocialLearningModel(
            "complete", 5, 2, tables, self_confidence, rule="sampled-linear", rng=seed
        )
        model.advance(3_000)
        wrong.append(model.beliefs[:, 0].max() < 1e-6)
    assert np.mean(wrong) == pytest.approx(locked, abs=0.08 * bool(locked))


def test_log_linear_rate_is_the_centrality_weighted_kl():
    rates = log_ratios(run("log-linear", 10**6)) / 10**6
    np.testing.assert_allclose(rates, np.tile(CENTRALITY @ KL, (4, 1)), rtol=0.01)


def test_adaptive_mean_log_ratio():
    model, samples = run("adaptive", 200, delta=0.2), []
    for _ in range(20_000):
        model.advance(10)
        samples.append(log_ratios(model))
    expected = 0.2 * np.linalg.solve(np.eye(4) - 0.8 * A, A @ KL)
    np.testing.assert_allclose(np.mean(samples, axis=0), expected, rtol=0.04)


def test_adaptive_follows_a_new_truth_and_log_linear_does_not():
    for rule, follows in [("adaptive", True), ("log-linear", False)]:
        model = run(rule, 50_000, delta=0.01)
        model.true_state = 2
        model.advance(1_000)
        assert model.summary()["share_correct"] == follows


def test_min_rate_is_the_best_kl():
    rates = log_ratios(run("min", 10**6)) / 10**6
    np.testing.assert_allclose(rates, np.tile(KL.max(axis=0), (4, 1)), rtol=0.01)


def test_degroot_reaches_the_centrality_weighted_consensus():
    consensus = CENTRALITY @ run("degroot", 1).beliefs
    np.testing.assert_allclose(run("degroot", 500).beliefs, np.tile(consensus, (4, 1)))


def test_isolated_never_separates_tied_states():
    beliefs = run("isolated", 10_000).beliefs
    np.testing.assert_allclose(beliefs[:2], [[0.5, 0, 0.5], [1 / 3] * 3], atol=1e-12)


def test_gaussian_expert_rejects_at_half_the_squared_gap():
    model = SocialLearningModel(
        "ring", 1, likelihoods={0: Gaussian([1, 2, 4], 2)}, rule="isolated", rng=0
    )
    model.advance(10**6)
    np.testing.assert_allclose(log_ratios(model)[0] / 10**6, [0, 1 / 8, 9 / 8], rtol=0.02)


@pytest.mark.parametrize("rule", RULES)
def test_logs_stay_finite_for_ten_million_rounds_of_extreme_signals(rule):
    tables = {0: [[1, 1e-300], [1e-300, 1], [1, 1e-300]], 1: [[0.5, 0.5], [0.5, 0.5], [1e-300, 1]]}
    model = SocialLearningModel("ring", 3, likelihoods=tables, rule=rule, rng=0)
    model.advance(10**7)
    assert np.isfinite(model.log_beliefs).all()
    np.testing.assert_allclose(model.beliefs.sum(axis=1), 1, rtol=1e-14)


@pytest.mark.parametrize("rule", RULES)
def test_a_stubborn_agent_holds_and_declares_her_state(rule):
    model = run(rule, 2_000, stubborn={0: 2, 3: 1})
    assert model.counts[[0, 3]].tolist() == [[1, 1, 2001], [1, 2001, 1]]
    assert model.beliefs[[0, 3]].tolist() == [[0, 0, 1], [0, 1, 0]]
    assert np.isfinite(model.log_beliefs).all()


def test_bits_sent_to_a_neighbour():
    bits = {name: rule.bits(4) for name, rule in RULES.items()}
    assert (bits["belief-samples"], bits["sampled-linear"]) == (2, 2)
    assert (bits["linear"], bits["isolated"]) == (3 * 64, 0)
    assert run("linear", 10).summary()["bits_sent"] == 10 * 2 * 64

import numpy as np
import pytest
from scipy import stats

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel

N = 20_000


def crowd(likelihood, **arguments):
    return SocialLearningModel(
        "ring", N, likelihoods=dict.fromkeys(range(N), likelihood), rng=1, **arguments
    )


@pytest.mark.parametrize("n_signals", [2, 3, 7, 16])
def test_signals_follow_the_true_states_row(n_signals):
    table = np.random.default_rng(0).dirichlet(np.full(n_signals, 3), 3)
    model = crowd(table, true_state=1)
    for truth in (1, 2):
        model.true_state = truth
        model.step()
        seen = np.bincount(model.signals.astype(int), minlength=n_signals)
        assert stats.chisquare(seen, N * table[truth]).pvalue > 0.001


def test_gaussian_signals_are_normal_about_the_true_mean():
    model = crowd(Gaussian([0, 5, -3], 2), true_state=2)
    model.step()
    assert stats.kstest(model.signals, stats.norm(-3, 2).cdf).pvalue > 0.001
    assert isinstance(model.agents[0].signal, float)


def test_samples_follow_the_belief_and_not_the_signals_draw():
    model = crowd([[0.6, 0.4], [0.3, 0.7], [0.1, 0.9]], self_confidence=0.9)
    model.step()
    for signal in (0, 1):
        alike = model.signals == signal
        expected = model.beliefs[alike].sum(axis=0)
        assert stats.chisquare(np.bincount(model.actions[alike]), expected).pvalue > 0.001


def test_samples_follow_the_belief_round_after_round():
    model = SocialLearningModel("florentine", rng=2)
    expected, variance = np.ones((2, 15, 3))
    for _ in range(5_000):
        model.advance(1)
        expected += model.beliefs
        variance += model.beliefs * (1 - model.beliefs)
    assert np.abs((model.counts - expected) / np.sqrt(variance)).max() < 4


def test_every_rule_sees_the_same_signals():
    models = [SocialLearningModel("random", rule=rule, rng=3) for rule in RULES]
    for model in models:
        model.advance(50)
        np.testing.assert_array_equal(model.signals, models[0].signals)
        np.testing.assert_array_equal(model.private_beliefs, models[0].private_beliefs)

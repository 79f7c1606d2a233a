import numba
import numpy as np
import pytest
from scipy import stats

from belief_samples.agents import Gaussian, InputError, LearningAgent
from belief_samples.model import SocialLearningModel
from belief_samples.model.engine.multinomial import multinomial

EXPERT = {0: [[0.7, 0.3], [0.3, 0.7]]}


@numba.njit
def draws(rng, trials, weights):
    counts = np.empty((20_000, len(weights)), np.int64)
    for row in counts:
        multinomial(rng, trials, weights, row)
    return counts


@pytest.mark.parametrize(
    ("trials", "chance"),
    [(20, 0.3), (10**4, 2e-3), (10**8, 2e-6), (10**13, 1e-14), (10**16, 3e-16), (10**16, 0.2)],
)
def test_multinomial_has_binomial_margins_at_any_scale(trials, chance):
    counts = draws(np.random.default_rng(0), trials, np.array([1 - 2 * chance, chance, chance]))
    assert (counts.sum(axis=1) == trials).all()
    for margin in counts.T[1:]:
        standard = (margin - trials * chance) / np.sqrt(trials * chance * (1 - chance))
        assert standard.mean() == pytest.approx(0, abs=0.025)
        assert standard.var() == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize(
    "society",
    [
        {"likelihoods": EXPERT, "self_confidence": 0.5},
        {"n_states": 5, "self_confidence": 0.05},
        {"likelihoods": {0: [[0.5, 0.5], [0.495, 0.505]]}, "self_confidence": 0.5},
        {"likelihoods": {0: Gaussian([0, 0.02])}, "self_confidence": 0.3, "stubborn": {2: 1}},
    ],
)
def test_leaps_match_exact_runs(society):
    """A leap is exact up to round 1,000, so runs of one seed share most of their noise."""
    exact, leaped = np.empty((2, 1_000, 4))
    for seed in range(1_000):
        one, other = (SocialLearningModel("ring", 4, **society, rng=seed) for _ in range(2))
        one.advance(10_000)
        other.leap(10_000)
        exact[seed], leaped[seed] = one.beliefs[:, 0], other.beliefs[:, 0]
    gap = exact - leaped
    assert (np.abs(gap.mean(axis=0)) <= 0.001 + 3 * gap.std(axis=0) / np.sqrt(1_000)).all()
    assert stats.ks_2samp(exact, leaped, method="asymp").pvalue.min() > 0.01


def test_slopes_on_a_ring_are_powers_of_one_minus_self_confidence():
    model = SocialLearningModel("ring", 6, likelihoods=EXPERT, self_confidence=0.5, rng=0)
    log_odds = []
    for stop in (10**12, 10**15):
        model.leap(stop)
        log_odds.append(-np.diff(model.log_beliefs)[1:, 0])
    slopes = (log_odds[1] - log_odds[0]) / np.log(1_000)
    np.testing.assert_allclose(slopes, 0.5 ** np.arange(1, 6), atol=0.005)


def test_exact_rounds_follow_a_leap_and_counts_add_up():
    model = SocialLearningModel(stubborn={5: 1}, rng=0)
    model.leap(1e18 - 1024)
    before = model.counts
    model.advance(1)
    assert (model.counts.sum(axis=1) == model.round + 3).all()
    assert model.counts[5].tolist() == [1, model.round + 1, 1]
    society = model.society
    logs = society.self_confidence[:, None] * model.log_private_beliefs
    odds = np.exp(logs + society.trust @ np.log(before))
    expected = odds / odds.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(
        np.delete(model.beliefs, 5, 0), np.delete(expected, 5, 0), rtol=1e-12
    )


def test_a_leap_follows_the_seed_and_a_short_one_is_exact():
    one, again, exact = (SocialLearningModel(rng=3) for _ in range(3))
    one.leap(1_010)
    exact.advance(1_010)
    assert not one.leaped
    np.testing.assert_array_equal(one.beliefs, exact.beliefs)
    again.leap(1_010)
    for model in (one, again):
        model.leap(10**9)
    assert one.leaped
    np.testing.assert_array_equal(one.counts, again.counts)


def test_what_cannot_leap_is_told_so():
    class Custom(LearningAgent):
        def declare(self):
            self.action = 0

    with pytest.raises(InputError, match="'linear' cannot leap"):
        SocialLearningModel(rule="linear", leap_factor=2)
    with pytest.raises(InputError, match="Custom agents cannot leap"):
        SocialLearningModel(agent_class=Custom).leap(10**6)
    model = SocialLearningModel()
    model.advance(10)
    for to_round in (9, 10**19):
        with pytest.raises(InputError, match="to_round must be from 10 to"):
            model.leap(to_round)

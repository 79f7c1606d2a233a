import numpy as np
import pytest
from scipy.stats import entropy

from belief_samples.agents import Gaussian
from belief_samples.agents.likelihoods import Likelihoods
from belief_samples.model import SocialLearningModel


def test_kl_of_tables_gaussians_and_the_uninformed():
    table = np.array([[0.2, 0.3, 0.5], [1e-300, 0.5, 0.5]])
    weak = [[0.5, 0.5], [0.5 + 1e-9, 0.5 - 1e-9]]
    stack = Likelihoods.from_mapping({0: table, 1: Gaussian([0, 3], 2), 3: weak}, range(4), None)
    np.testing.assert_allclose(stack.kl(0)[:, 1], [entropy(*table), 9 / 8, 0, 2e-18], rtol=1e-6)
    assert stack.kl(1)[0, 0] == pytest.approx(entropy(table[1], table[0]))
    assert stack.tells_apart(0).tolist() == [[0, 1], [0, 1], [0, 0], [0, 1]]


def test_rows_that_differ_by_rounding_stay_exactly_tied():
    table = [[0.3, 0.7], [0.9, 0.1], [0.1 + 0.2, 1 - (0.1 + 0.2) + 1e-13]]
    other = [[0.5, 0.5], [0.5, 0.5], [0.1, 0.9]]
    model = SocialLearningModel("ring", 2, likelihoods={0: table, 1: other}, rng=0)
    model.leap(10**15)
    assert model.private_beliefs[0].tolist() == [0.5, 0, 0.5]


def test_a_prior_between_tied_states_survives_a_long_leap():
    tables = {0: [[0.3, 0.7], [0.9, 0.1], [0.3, 0.7]], 1: [[0.5, 0.5], [0.5, 0.5], [0.1, 0.9]]}
    model = SocialLearningModel("ring", 2, likelihoods=tables, priors={0: [0.1, 0.6, 0.3]}, rng=0)
    model.leap(10**15)
    np.testing.assert_allclose(model.private_beliefs[0], [0.25, 0, 0.75], rtol=1e-12)


def test_an_array_and_a_dict_of_the_same_tables_give_one_run():
    tables = np.random.default_rng(0).dirichlet([3, 3, 3], (2, 3))[[0, 1, 1, 0, 1]]
    runs = [
        SocialLearningModel("line", 5, likelihoods=given, rng=0)
        for given in (tables, dict(enumerate(tables)))
    ]
    for model in runs:
        model.advance(100)
        np.testing.assert_array_equal([agent.likelihood for agent in model.agents], tables)
    np.testing.assert_array_equal(runs[0].beliefs, runs[1].beliefs)

"""Each rule against its printed equation, on the signals and samples that a run recorded."""

import networkx as nx
import numpy as np
import pytest
from scipy.special import log_softmax, logsumexp
from scipy.stats import norm

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel

N, DELTA = 6, 0.3


def normalised(rows):
    return rows / rows.sum(axis=1, keepdims=True)


def likeliest(rows):
    return 1.0 * (rows == rows.max(axis=1, keepdims=True))


def mixed_society(n_states):
    """Weighted ties, alphabets of several sizes, a Gaussian, priors and one uninformed agent."""
    rng = np.random.default_rng(n_states)
    ties = rng.random((N, N)) * (rng.random((N, N)) < 0.5) + np.roll(np.eye(N), 1, axis=1)
    np.fill_diagonal(ties, 0)
    own = rng.uniform(0.1, 0.9, N)
    likelihoods = {i: rng.dirichlet(np.full(2 + 2 * i, 9), n_states) for i in range(4)}
    likelihoods[4] = Gaussian(rng.normal(size=n_states), 2.0)
    priors = rng.dirichlet(np.full(n_states, 5), N)
    arguments = {
        "network": nx.DiGraph(ties),
        "likelihoods": likelihoods,
        "self_confidence": dict(enumerate(own)),
        "priors": dict(enumerate(priors)),
        "delta": DELTA,
    }
    return arguments, own[:, None], normalised(ties) * (1 - own[:, None]), priors


def likelihood_of_signal(agent, given, n_states):
    table = given.get(agent.node)
    if isinstance(table, Gaussian):
        return norm.pdf(agent.signal, table.means, table.spread)
    return np.ones(n_states) if table is None else table[:, agent.signal]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the others' formulas, on majority's zeros
@pytest.mark.parametrize(
    ("rule", "n_states"), [*((rule, 3) for rule in RULES), ("belief-samples", 14), ("linear", 14)]
)
def test_beliefs_follow_the_printed_equations(rule, n_states):
    arguments, own, others, priors = mixed_society(n_states)
    model = SocialLearningModel(**arguments, rule=rule, rng=5)
    whole = others + np.diag(own[:, 0])
    private = belief = declared = priors
    counts = np.ones((N, n_states))
    for t in range(1, 61):
        if t == 30:
            model.true_state = 2
        model.step()
        seen = np.array(
            [likelihood_of_signal(a, arguments["likelihoods"], n_states) for a in model.agents]
        )
        private = normalised(private * seen)
        bayes = normalised(belief * seen)
        frequencies = counts / (t - 1 + n_states)
        least_heard = np.array([belief[row > 0].min(axis=0) for row in whole])
        by_rule = {
            "belief-samples": private**own * np.prod(frequencies ** others[:, :, None], axis=1),
            "linear": own * bayes + others @ belief,
            "sampled-linear": own * bayes + others @ declared,
            "log-linear": np.exp(whole @ np.log(bayes)),
            "adaptive": np.exp(whole @ np.log(normalised(seen**DELTA * belief ** (1 - DELTA)))),
            "min": np.minimum(private, least_heard),
            "degroot": bayes if t == 1 else whole @ belief,
            "isolated": private,
            "min-samples": np.minimum(
                private / private.max(axis=1, keepdims=True),
                [
                    (counts / counts.max(axis=1, keepdims=True))[row > 0].min(axis=0)
                    for row in others
                ],
            ),
            "majority": likeliest(private if t == 1 else whole @ declared),
        }
        belief = normalised(by_rule[rule])
        declared = np.eye(n_states)[[agent.action for agent in model.agents]]
        counts += declared
        np.testing.assert_allclose(model.beliefs, belief, rtol=1e-12)
        np.testing.assert_allclose(
            model.log_beliefs[belief > 0], np.log(belief[belief > 0]), atol=1e-12
        )
        np.testing.assert_allclose([a.private_belief for a in model.agents], private, rtol=1e-12)
        np.testing.assert_array_equal(model.counts, counts)


def test_linear_rule_stays_right_where_probabilities_underflow():
    table = np.array([[1.0, 1e-300], [1e-300, 1.0]])
    model = SocialLearningModel(
        "ring", 3, likelihoods=np.array([table] * 3), self_confidence=1 - 1e-9, rule="linear", rng=0
    )
    log_own, log_other = np.log(1 - 1e-9), np.log(1 - (1 - 1e-9))
    wrong = np.log(0.5)
    for _ in range(100):
        model.step()
        updated = wrong + np.log(1e-300) - np.log1p(-np.exp(wrong))
        wrong = np.logaddexp(log_own + updated, log_other + wrong)
    assert wrong < -2_000
    np.testing.assert_allclose(model.log_beliefs[:, 1], wrong, rtol=1e-12)


def test_linear_rule_stays_right_as_neighbours_cross_levels_of_underflow(tmp_path):
    table = np.array([[0.9, 0.1], [1e-30, 1.0], [1e-9, 1 - 1e-9]])
    model = SocialLearningModel(
        "line", 12, likelihoods={...: table}, self_confidence=1 - 1e-7, rule="linear", rng=0
    )
    weights = model.society.trust.toarray() + np.diag(model.self_confidence)
    for _ in range(300):
        before = model.log_beliefs
        model.advance(1)
        own = log_softmax(before + np.log(table[:, model.signals.astype(int)].T), axis=1)
        terms = np.where(np.eye(12, dtype=bool)[..., None], own[:, None], before)
        expected = logsumexp(terms, b=weights[..., None], axis=1)
        np.testing.assert_allclose(model.log_beliefs, expected, rtol=1e-14, atol=1e-14)
    assert model.log_beliefs[:, 1:].max() < -3_000

    model.save(tmp_path / "run.npz")
    loaded = SocialLearningModel.load(tmp_path / "run.npz")
    for each in (model, loaded):
        each.advance(5)
    np.testing.assert_array_equal(loaded.log_beliefs, model.log_beliefs)

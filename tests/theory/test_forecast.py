import math

import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import RULES, Gaussian, InputError, LearningAgent, Rule
from belief_samples.model import SocialLearningModel
from belief_samples.theory import count_bounds, forecast

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

EXPERT = [[0.7, 0.3], [0.3, 0.7]]
KL = 0.4 * math.log(7 / 3)


def assert_slopes_match(model, tolerance=0.01):
    """The forecast against a leap's slopes between rounds 10^15 and 10^18."""
    table, truth = forecast(model), model.true_state

    def log_odds(round_):
        model.leap(round_)
        return np.delete(model.log_beliefs - model.log_beliefs[:, [truth]], truth, axis=1).ravel()

    slopes = (log_odds(10**15) - log_odds(10**18)) / math.log(1_000)
    listening = ~table.expert & np.repeat(model.society.stubborn < 0, len(model.states) - 1)
    assert slopes[listening] == pytest.approx(table.exponent[listening], abs=tolerance)
    return table


def test_the_ring_in_closed_form():
    table = forecast(SocialLearningModel("ring", 6, likelihoods={0: EXPERT}, self_confidence=0.5))
    hops = np.arange(6)
    assert list(table) == [
        *("node", "state", "expert", "distance"),
        *("rate", "exponent", "guaranteed_exponent"),
    ]
    assert table.distance.tolist() == hops.tolist()
    assert table.expert.tolist() == (hops == 0).tolist()
    assert table.rate.tolist() == pytest.approx([KL / 2, 0, 0, 0, 0, 0])
    assert table.exponent.tolist() == pytest.approx(0.5**hops)
    assert table.guaranteed_exponent.tolist() == pytest.approx([1, *0.5 ** hops[1:] / 4])


@pytest.mark.parametrize("nodes", [["007", "NA", 3], [(0, 1), (1, 1), (2, 0)], [1, 2.5, 3]])
def test_rows_keep_the_labels_and_skip_the_truth(nodes):
    model = SocialLearningModel(nx.path_graph(nodes), states="rain,sun,fog", true_state="sun")
    table = forecast(model)
    assert list(map(repr, table.node)) == [repr(node) for node in nodes for _ in range(2)]
    assert table.state.tolist() == ["rain", "fog"] * 3


def test_lemma_7_takes_the_heaviest_shortest_path_and_the_weakest_agent():
    graph = nx.DiGraph()
    graph.add_nodes_from("EFabc")
    graph.add_weighted_edges_from(
        [("a", "E", 1), ("a", "F", 3), ("b", "E", 1), ("b", "c", 1), ("c", "a", 1), ("c", "b", 4)]
    )
    model = SocialLearningModel(graph, likelihoods=dict.fromkeys("EF", EXPERT), self_confidence=0.2)
    slack = [1 / 4, 0.4 / 4, 0.64 * 0.4 / 4]
    assert 1 - count_bounds(model.society, 1) == pytest.approx(slack)
    assert forecast(model).guaranteed_exponent.tolist()[2:] == pytest.approx(
        [0.8 * slack[0], 0.4 * slack[0] + 0.4 * slack[2], 0.8 * slack[1]]
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_guarantee_is_below_the_forecast_and_both_need_a_path(seed):
    graph = nx.gnp_random_graph(40, 0.05, seed, directed=True)
    table = forecast(SocialLearningModel(graph, n_experts=2, rng=seed))
    has_path = np.isfinite(table.distance)
    assert not has_path.all()
    assert ((table.exponent > 0) == has_path).all()
    assert ((table.guaranteed_exponent > 0) == has_path).all()
    assert (table.guaranteed_exponent <= table.exponent).all()


def test_slopes_on_the_karate_club():
    assert_slopes_match(SocialLearningModel("karate", self_confidence=0.2, n_experts=2, rng=1))


def test_gaussian_experts_have_a_rate_and_priors_change_no_slope():
    likelihoods = {0: Gaussian([0, 1, 0], spread=2), 8: Gaussian([0, 0, 3])}
    priors = {4: [1e-6, 0.5, 0.499999]}
    model = SocialLearningModel(
        "grid", 9, likelihoods=likelihoods, priors=priors, self_confidence=0.3, rng=1
    )
    table = assert_slopes_match(model)
    measured = -model.log_beliefs[[0, 8], [1, 2]] / model.round
    assert table.rate[table.expert].tolist() == pytest.approx([0.3 / 8, 0.3 * 4.5])
    assert measured == pytest.approx(table.rate[table.expert], rel=1e-6)


def test_the_forecast_follows_a_changed_truth():
    model = SocialLearningModel("line", 6, self_confidence=0.3, n_experts=2, rng=1)
    before = forecast(model)
    model.advance(1_000)
    model.true_state = 2
    after = assert_slopes_match(model)
    assert set(after.state) == {"0", "1"}
    assert after.expert.sum() == before.expert.sum() + 1


def test_a_stubborn_agent_splits_the_line():
    model = SocialLearningModel(
        "line", 7, likelihoods={0: EXPERT}, self_confidence=0.2, stubborn={6: 1}, rng=1
    )
    table = assert_slopes_match(model)
    assert table.exponent.tolist() == pytest.approx(np.array([21, 10, 4, 0, -4, -10, -21]) / 21)
    assert table.exponent[3] == 0
    assert table.guaranteed_exponent.isna().all()


def test_a_stubborn_expert_ignores_her_signals_and_a_truthful_zealot_teaches():
    model = SocialLearningModel(
        "line", 4, likelihoods={0: EXPERT}, self_confidence=0.2, stubborn={0: 1, 3: 0}, rng=1
    )
    table = assert_slopes_match(model)
    assert np.sign(table.exponent).tolist() == [-1, -1, 1, 1]
    assert (table.rate == 0).all()


def test_an_expert_who_is_misled_about_another_state_counts_for_less():
    on_state_2 = [[0.7, 0.3], [0.7, 0.3], [0.3, 0.7]]
    chain = nx.DiGraph([("expert", "liar"), ("pupil", "expert")])
    model = SocialLearningModel(
        chain, likelihoods={"expert": on_state_2}, self_confidence=0.2, stubborn={"liar": 1}, rng=1
    )
    pupil = assert_slopes_match(model).query("node == 'pupil'")
    assert pupil.exponent.tolist() == pytest.approx([-0.64, 0.8 * 0.2])


@pytest.mark.parametrize("seed", range(3))
def test_stubborn_agents_on_several_states(seed):
    model = SocialLearningModel(
        "karate", self_confidence=0.3, stubborn={0: 1, 33: 2, 5: 0, 24: 2}, rng=seed
    )
    assert_slopes_match(model, tolerance=0.02)


class Contrarian(LearningAgent):
    def declare(self):
        return 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"rule": "linear"}, "exact rate is not known"),
        ({"rule": "sampled-linear"}, "sure of a wrong state"),
        ({"rule": "degroot"}, "round 1"),
        ({"rule": Rule("belief-samples", RULES["isolated"].update)}, "custom rule"),
        ({"agent_class": {3: Contrarian}}, "custom agents"),
        ({"rule": "min", "stubborn": {0: 1}}, "stubborn agents under the rule 'min'"),
    ],
)
def test_where_nothing_is_known_it_refuses(arguments, reason):
    with pytest.raises(InputError, match=reason):
        forecast(SocialLearningModel(**arguments))

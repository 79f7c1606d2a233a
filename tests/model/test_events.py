import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import InputError
from belief_samples.model import SocialLearningModel
from belief_samples.model.scenario import scenario_text

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

EVENTS = [
    {"round": 5_000, "stubborn": {2: "c"}, "self_confidence": {1: 0.6}},
    {"round": 7, "true_state": "b"},
    {"round": 40, "network": nx.complete_graph([3, 2, 1, 0])},
]


def ring(**arguments):
    return SocialLearningModel("ring", 4, states="a,b,c", rng=1, **arguments)


@pytest.mark.parametrize("leap", [False, True])
def test_events_are_the_changes_made_by_hand_after_those_rounds(leap):
    planned, by_hand = ring(events=EVENTS), ring()
    planned.record([10**5], leap=leap)
    for event in sorted(EVENTS, key=lambda event: event["round"]):
        by_hand.record([event["round"]], leap=leap)
        by_hand.change(**{key: value for key, value in event.items() if key != "round"})
    by_hand.record([10**5], leap=leap)
    np.testing.assert_array_equal(planned.log_beliefs, by_hand.log_beliefs)
    assert (planned.true_state, planned.stubborn[2], planned.self_confidence[1]) == (1, 2, 0.6)


def test_after_a_change_eq_3_holds_on_the_new_network_with_the_old_counts():
    model = SocialLearningModel(nx.DiGraph([(0, 1), (1, 2)]), self_confidence=0.3, rng=1)
    model.advance(50)
    model.change(
        network=nx.DiGraph([(2, 0, {"weight": 3}), (2, 1), (0, 2)]), self_confidence={0: 0.5}
    )
    trust = np.array([[0.5, 0, 0.5], [0, 1, 0], [0.525, 0.175, 0.3]])
    np.testing.assert_allclose(nx.to_numpy_array(model.graph), trust)
    counts = model.counts
    model.advance(1)
    own = np.diag(trust)
    belief = model.private_beliefs ** own[:, None] * np.exp((trust - np.diag(own)) @ np.log(counts))
    np.testing.assert_allclose(model.beliefs, belief / belief.sum(axis=1, keepdims=True))


def test_under_loss_a_kept_tie_keeps_its_counts_and_a_new_one_brings_the_record():
    model = ring(loss=0.5)
    model.advance(100)
    kept = model.learners[1].neighbour_counts[0]
    model.change(network="complete")
    held = model.learners[1].neighbour_counts
    assert (held[0].tolist(), held[2].tolist()) == (kept.tolist(), model.counts[2].tolist())
    model.change(self_confidence=1)
    model.change(self_confidence=0.5)
    model.advance(1)


def test_a_scenario_holds_options_and_events_even_after_they_have_happened(tmp_path):
    law = {0: [[0.6, 0.4]] * 3}
    model = ring(events=EVENTS, sharpness={1: np.inf}, samples=3, loss=0.1, true_likelihoods=law)
    model.advance(6_000)
    (tmp_path / "again.toml").write_text(scenario_text(model))
    again = SocialLearningModel.from_scenario(tmp_path / "again.toml")
    again.advance(6_000)
    np.testing.assert_array_equal(again.log_beliefs, model.log_beliefs)
    reordered = SocialLearningModel.from_scenario(tmp_path / "again.toml", states="c,a,b")
    reordered.advance(6_000)
    assert (reordered.true_state, reordered.stubborn[2]) == (2, 0)


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ({"round": 1, "true_state": 1}, "wrap it in a list"),
        ([{"true_state": 1}], "event 1: it needs a round"),
        ([{"round": 1}], "one or more of"),
        ([{"round": 1, "truestate": 1}], "Did you mean 'true_state'"),
        ([EVENTS[1], {"round": 9, "true_state": "d"}], "event 2: true_state 'd'"),
        ([{"round": 1, "network": nx.path_graph(3)}], "it lacks 3"),
        ([{"round": 1, "network": "karate"}], "no node 4"),
    ],
)
def test_a_slip_in_an_event_shows_at_once(events, message):
    with pytest.raises(InputError, match=message):
        ring(events=events)


def test_a_change_that_fails_changes_nothing():
    model = ring()
    with pytest.raises(InputError, match="self_confidence"):
        model.change(true_state=1, self_confidence=7)
    model.open_round()
    with pytest.raises(InputError, match="round 1 is open"):
        model.change(true_state=1, network="star")
    assert (model.true_state, model.graph.number_of_edges()) == (0, 8)

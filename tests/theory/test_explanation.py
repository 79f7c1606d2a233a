import math

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel, log_spaced_rounds
from belief_samples.theory import explain, forecast, new_expert, waiting
from belief_samples.theory.phrases import from_log, round_from_log10

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

EXPERT = [[0.7, 0.3], [0.3, 0.7]]


def ring(n_agents, own, **more):
    return SocialLearningModel(
        "ring", n_agents, likelihoods={0: EXPERT}, self_confidence=own, **more
    )


def log10_round_reached(model, who):
    for round_ in log_spaced_rounds(10**18):
        if round_ > model.round:
            model.leap(round_)
            if model.beliefs[who, model.true_state].min() >= 0.99:
                return math.log10(round_)
    return math.inf


def test_the_ring_is_explained():
    told = explain(ring(6, 0.5))
    assert told.theorem_applies
    assert not told.cannot_learn.any()
    assert (told.slowest.node, told.slowest.state) == (5, "1")
    assert told.slowest.exponent == pytest.approx(1 / 32)
    assert told.new_expert.node == 3
    assert "5 edges away from an expert" in str(told)
    assert "from 0.0312 to 0.25" in str(told)
    # The odds must fall 99-fold at t^(-1/32), after a start of a few powers of ten.
    assert 0 < told.log10_rounds - 32 * math.log10(99) < 5


def test_a_very_long_ring_is_explained_without_overflow():
    told = explain(ring(4_001, 0.5))
    assert told.slowest.node == 4_000
    assert told.slowest.exponent > 0
    assert told.log10_rounds == math.inf
    assert told.new_expert.node in (2_000, 2_001)
    assert "t^-7.6e-1205" in str(told)


def test_each_reason_not_to_learn_is_given():
    graph = nx.DiGraph([("pupil", "expert"), ("a", "b"), ("b", "a"), ("fan", "hermit")])
    told = explain(SocialLearningModel(graph, likelihoods={"expert": EXPERT}))
    assert not told.theorem_applies
    assert told.cannot_learn.tolist() == [False, False, True, True, True, True]
    text = str(told)
    assert "1 agent with nobody to listen to will never learn: 'hermit'" in text
    assert "lacks an expert on some wrong state will never learn: 'a' and 'b'" in text
    assert "no path to an expert on some wrong state will never learn: 'fan'" in text
    assert "2 more agents would learn" in text


def test_those_whom_the_stubborn_mislead_do_end_up_wrong():
    model = SocialLearningModel("karate", likelihoods={0: EXPERT}, stubborn={33: 1}, rng=1)
    told, far_from_even = explain(model), forecast(model).exponent.abs() > 0.02
    model.leap(10**18)
    assert 1 < told.ends_wrong.sum() < 33
    assert ((model.beliefs[:, 0] < 0.5) == told.ends_wrong)[far_from_even].all()
    assert (told.cannot_learn == told.ends_wrong).all()


@pytest.mark.parametrize(
    "society",
    [
        {"network": "karate", "n_experts": 10},
        {"network": "karate", "self_confidence": 0.001},
        {"network": "star", "n_agents": 10, "likelihoods": {0: [[0.5, 0.5], [0.501, 0.499]]}},
        {"network": "grid", "n_agents": 9, "likelihoods": {4: Gaussian([0, 0.3, 1])}},
        {"network": "line", "n_agents": 7, "likelihoods": {0: EXPERT}, "stubborn": {6: 1}},
        {
            "network": "complete",
            "n_agents": 5,
            "likelihoods": {0: EXPERT},
            "priors": {1: [1e-30, 1]},
        },
    ],
)
def test_the_wait_is_within_a_factor_of_three_of_the_median_leap(society):
    errors = []
    for seed in range(5):
        model = SocialLearningModel(**society, rng=seed)
        told = explain(model)
        errors.append(log10_round_reached(model, ~told.cannot_learn) - told.log10_rounds)
    assert abs(np.median(errors)) < 0.5


def test_the_wait_counts_what_must_be_unlearned_after_the_truth_changes():
    model = ring(4, 0.2, rng=1)
    fresh = explain(model).log10_rounds
    model.leap(10**9)
    assert "already" in str(explain(model))
    model.true_state = 1
    wait = explain(model).log10_rounds
    assert wait > fresh + 5
    assert log10_round_reached(model, slice(None)) == pytest.approx(wait, abs=0.3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("stubborn", [None, {1: 1}])
def test_the_new_expert_is_the_best_by_brute_force(seed, stubborn):
    graph = nx.gnp_random_graph(14, 0.2, seed, directed=True)

    def model(*experts):
        return SocialLearningModel(
            graph, likelihoods=dict.fromkeys(experts, EXPERT), stubborn=stubborn
        )

    def merit(node):
        r = forecast(model(0, node)).exponent
        return (r > 0).sum(), round(r[r > 0].min(), 9)

    assert merit(explain(model(0)).new_expert.node) == max(map(merit, graph))


@pytest.mark.parametrize(("network", "best"), [("star", 0), ("ring", 15), ("line", 20)])
def test_the_shortlist_finds_the_hub_and_the_far_side(monkeypatch, network, best):
    monkeypatch.setattr(new_expert, "MOST_WORK", 0)
    expert = 1 if network == "star" else 0
    told = explain(SocialLearningModel(network, 30, likelihoods={expert: EXPERT}))
    assert abs(told.new_expert.node - best) <= (network != "star")
    assert "on a shortlist" in str(told)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "society",
    [
        {"network": "ring", "n_agents": 1},
        {"n_experts": 0},
        {"n_experts": 34, "n_states": 2},
        {"self_confidence": 1},
        {"network": "ring", "n_agents": 2, "stubborn": {0: 0, 1: 1}},
        {"stubborn": {0: 1, 33: 2}},
        {"stubborn": {0: 0}, "n_experts": 0},
        {"network": nx.gnp_random_graph(30, 0.05, 1, directed=True)},
    ],
)
def test_every_society_gets_whole_sentences(rule, society):
    told = explain(SocialLearningModel(**society, rule=rule, rng=1))
    assert told.sentences()[0].startswith("The theorem")
    assert all(sentence.endswith(".") and "nan" not in sentence for sentence in told.sentences())
    assert told.theorem_applies <= (rule == "belief-samples")


def test_numbers_are_rounded_as_a_reader_would():
    rounds = [round_from_log10(x) for x in (0, 1.5, 4.09, 14.6, 263, 2e7, math.inf)]
    assert rounds == ["1", "32", "12,000", "10^15", "10^260", "10^(10^7)", "10^(10^308)"]
    assert from_log(math.log(2.5) - 1_000 * math.log(10)) == "2.5e-1000"


def test_carrying_on_past_the_last_round_errs_a_little_on_the_early_side(monkeypatch):
    followed = explain(ring(6, 0.3)).log10_rounds
    monkeypatch.setattr(waiting, "MAX_ROUND", 10**8)
    assert 0 < followed - explain(ring(6, 0.3)).log10_rounds < 0.5


def test_no_one_expert_helps_both_ends_of_a_line():
    told = explain(SocialLearningModel("line", 7, likelihoods={3: EXPERT}))
    assert told.new_expert is None
    assert "no single agent" in str(told)


@pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")
def test_the_wait_is_until_beliefs_stay_over_the_target():
    model = SocialLearningModel(
        nx.DiGraph([(0, 1)]),
        likelihoods={0: [[0.5001, 0.4999], [0.5, 0.5]]},
        self_confidence=0.5,
        priors={...: [0.99999, 0.00001]},
        stubborn={1: 1},
    )
    # Her log-odds are (log 99999 + KL t - log t) / 2, and KL is 2e-8.
    crossing = brentq(lambda t: np.log(99999 / t) + 2e-8 * t - 2 * np.log(99), 1e8, 1e10)
    assert explain(model).log10_rounds == pytest.approx(np.log10(crossing), abs=0.02)


@pytest.mark.parametrize(
    ("rule", "stubborn"),
    [("degroot", {0: 0, 3: 1})]
    + [(rule, held) for rule in ("degroot", "adaptive") for held in ({}, {0: 0}, {2: 0, 3: 1})],
)
def test_who_never_becomes_sure_under_the_rules_that_forget(rule, stubborn):
    model = SocialLearningModel("line", 5, rule=rule, stubborn=stubborn, rng=1)
    told = explain(model)
    model.advance(5_000)
    assert told.cannot_learn.tolist() == (model.beliefs[:, 0] < 1 - 1e-9).tolist()


def test_with_no_self_confidence_there_is_no_forecast():
    with pytest.warns(UserWarning, match="Self-confidence is 0"):
        told = explain(SocialLearningModel(self_confidence=0))
    assert told.cannot_learn.all()
    assert "no forecast" in str(told)


@pytest.mark.parametrize(
    "options",
    [
        {"lapse": 0.01},
        {"sharpness": {0: -1}},
        {"forgetting": 0.01},
        {"loss": {0: 1}},
        {"true_likelihoods": {0: [[0.5, 0.5]] * 3}},
        {"rule": "min-samples"},
    ],
)
def test_another_model_is_never_described_as_the_stock_one(options):
    model = SocialLearningModel(rng=1, **options)
    told = explain(model)
    assert not told.theorem_applies
    assert (told.slowest, told.log10_rounds, told.new_expert) == (None, None, None)
    assert "There is no forecast" in str(told)
    with pytest.raises(ValueError, match="no forecast"):
        forecast(model)


def test_the_exponents_hold_under_loss_silence_and_samples_and_after_an_event():
    options = {"loss": 0.3, "silence": {1: 0.6}, "samples": {2: 5}}
    options["events"] = [{"round": 100, "self_confidence": 0.5}]
    model = SocialLearningModel(
        "ring", 4, likelihoods={0: [[0.7, 0.3], [0.3, 0.7]]}, rng=1, **options
    )
    table, told = forecast(model), explain(model)
    assert "after round 100" in str(told)
    assert not told.theorem_applies
    assert table["guaranteed_exponent"].isna().all()
    odds = []
    for stop in (10**13, 10**17):
        model.leap(stop)
        odds.append(model.log_beliefs[1:] @ [1, -1])
    slopes = (odds[1] - odds[0]) / np.log(1e4)
    np.testing.assert_allclose(slopes, table["exponent"][1:], atol=0.002)

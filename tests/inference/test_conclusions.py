"""Intervals cover the truth, rules are recognised, and doubt is admitted."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import Gaussian, Rule, random_number
from belief_samples.common.errors import InputError
from belief_samples.inference import fit, record_declarations
from belief_samples.model import SocialLearningModel

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")
RIVALS = ["belief-samples", "sampled-linear", "majority", "isolated", "min-samples"]


def test_intervals_cover_the_truth(society, play):
    truth, covered = np.array([0.4, 1.0]), []
    for seed in range(150):
        found = fit(play(seed=seed), **society, rules="belief-samples").estimates
        covered.append((found["low"] <= truth) & (truth <= found["high"]))
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


@pytest.mark.parametrize("rule", RIVALS[:3])
def test_the_generating_rule_is_recognised(rule, society, play):
    data = play(60, rule=rule, sharpness=2, lapse=0.1 * (rule == "majority"))
    result = fit(data, **society, rules=RIVALS)
    assert result.best == rule
    assert result.conclusion.startswith(f"The rule '{rule}' is clearly the best of the 5")
    assert result.comparison["held_out_log_likelihood"].idxmax() == 0


def test_nested_rules_cannot_be_told_apart(society, play):
    result = fit(play(rule="isolated"), **society, rules=["belief-samples", "isolated"])
    assert "cannot distinguish it" in result.conclusion
    assert not result.comparison["clearly_worse"].any()


def test_random_guesses_support_no_rule(society, play):
    result = fit(play(lapse=1), **society, rules=RIVALS)
    assert "does not show that any of these rules fits better than guessing" in result.conclusion


def test_lapse_and_forgetting_are_recovered(society, play):
    truth = {"self_confidence": 0.1, "sharpness": 4, "lapse": 0.2, "forgetting": 0.3}
    found = fit(play(200, **truth), **society, rules="belief-samples", free=list(truth)).estimates
    assert (abs(found["estimate"] - list(truth.values())) < 3 * found["std_error"]).all()
    assert (found["std_error"] < 0.3 * found["estimate"]).all()


def notes(result):
    return result.estimates.set_index("parameter")


def test_those_who_never_err_have_only_a_least_sharpness(society, play):
    result = fit(play(rule="isolated", sharpness=math.inf), **society, rules="isolated")
    row = notes(result).loc["sharpness"]
    assert (row["note"], row["high"]) == ("one-sided", math.inf)
    assert row[["estimate", "std_error"]].isna().all()
    assert f"sharpness is at least {row['low']:.2f}" in result.conclusion


def test_without_informative_signals_self_confidence_is_not_determined(society, play):
    data = play(sharpness=3).assign(signal=None)
    found = notes(fit(data, **society, rules="belief-samples"))
    assert found.loc["self_confidence", "note"] == "not determined"
    assert found[["estimate", "std_error"]].isna().all(axis=None)


def test_a_parameter_without_effect_is_not_charged_for(society, play):
    society["network"] = nx.empty_graph(30)
    result = fit(play(), **society, rules=["belief-samples", "isolated"])
    assert result.estimates.loc[0, "note"] == "no effect"
    assert result.comparison["aic"][0] == pytest.approx(result.comparison["aic"][1])


def test_a_majority_has_steps_and_needs_a_lapse(society, play):
    data = play(rule="majority", lapse=0.1, self_confidence=0.25)
    found = notes(fit(data, **society, rules="majority"))
    assert list(found["note"]) == ["acts in steps", "no effect", ""]
    assert found["low"].iloc[0] <= 0.25 <= found["high"].iloc[0] < 0.5
    assert found.loc["lapse", "estimate"] == pytest.approx(0.1, abs=0.04)
    strict = fit(data, **society, rules="majority", free=["self_confidence"])
    assert strict.comparison.loc[0, "log_likelihood"] == -math.inf
    assert "gives probability 0" in strict.conclusion
    assert "impossible without lapse" in str(strict)
    with pytest.raises(InputError, match="no estimates"):
        strict.model()


def test_each_person_gets_her_own_rule(society, play):
    loners = range(0, 30, 3)
    data = play(300, self_confidence={...: 0.1, **dict.fromkeys(loners, 1.0)})
    held = {"self_confidence": 0.1, "sharpness": 1}
    people = fit(data, **society, rules=["belief-samples", "isolated"], **held).people
    assert (people["n"] == 300).all()
    assert people["clear"].sum() > 20
    clear = people[people["clear"]]
    assert ((clear["rule"] == "isolated") == clear["node"].isin(loners)).all()


def test_a_saved_fit_is_the_fitted_society(society, play, tmp_path):
    society |= {"silence": 0.1, "forgetting": 0.2}
    data = play(sharpness=2)
    result = fit(data, **society, rules=["belief-samples", "adaptive"], held_out=False)
    for rule in result.comparison["rule"]:
        result.save(tmp_path / "fitted.toml", rule)
        model = SocialLearningModel.from_scenario(tmp_path / "fitted.toml")
        assert model.rule.name == rule
        assert ("forgetting" in model.society.options) == (rule == "belief-samples")
        again = fit(data, scenario=tmp_path / "fitted.toml", rules=rule, free=[]).comparison
        first = result.comparison.set_index("rule").loc[rule, "log_likelihood"]
        assert again.loc[0, "log_likelihood"] == pytest.approx(first)


def test_reversed_codes_are_pointed_out(society, play):
    for data in (play(), play(lapse=1), play(self_confidence=0.01, sharpness=5)):
        assert "reversed" not in fit(data, **society, rules="belief-samples").conclusion
    for codes in ({"signals": [1, 0]}, {"actions": "B,A"}):
        assert "reversed" in fit(play(), **society, rules="belief-samples", **codes).conclusion


def test_gaussian_signals_favour_the_nearest_mean(society, play):
    society["likelihoods"] = {...: Gaussian([0, 0.5])}
    data = play(true_state="B")
    result = fit(data, **society, rules="isolated")
    assert (result.favoured_states, "reversed" in result.conclusion) == (["B"], False)
    assert "reversed" in fit(data, **society, rules="isolated", actions="B,A").conclusion


def test_fixed_values_are_printed(society, play):
    result = fit(play(), **society, rules="belief-samples", free="forgetting", lapse={0: 0.1})
    assert [line.split() for line in result.table().splitlines()[4:]] == [
        ["self_confidence", "0.1", "fixed"],
        ["sharpness", "1", "fixed"],
        ["lapse", "by", "person", "fixed"],
    ]


def test_too_few_groups_are_named_as_the_cause(society, play):
    society["network"] = nx.disjoint_union(nx.cycle_graph(20), nx.cycle_graph(4))
    data = play(sharpness=2)
    assert "--cluster" not in str(fit(data, **society, rules="belief-samples"))
    result = fit(data, **society, rules="belief-samples", cluster=True)
    assert result.conclusion.startswith("With only 2 groups, the clustered test cannot")


def test_a_node_without_rows_is_named(society, play):
    result = fit(play().query("node != 7"), **society, rules="isolated")
    assert "no rows for node 7." in result.table()


def test_a_record_is_the_models_own_run(society):
    data = record_declarations(SocialLearningModel(**society, silence=0.3, rng=4), 5)
    model = SocialLearningModel(**society, silence=0.3, rng=4)
    model.advance(5)
    last = data[data["round"] == 5]
    assert list(last["signal"]) == list(model.signals)
    assert list(last["action"].cat.codes) == list(model.actions)
    said = pd.crosstab(data["node"], data["action"]).reindex(range(30), fill_value=0)
    assert (said.to_numpy() + 1 == model.counts).all()


def first_state(minds, i):
    return 0


def noisy(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = random_number(minds, i, state)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rules": ["isolate"]}, "Did you mean 'isolated'"),
        ({"rules": []}, "one or more"),
        ({"rule": "isolated"}, "Write rules="),
        ({"rules": Rule("own", declare=first_state)}, "its own declare"),
        ({"rules": Rule("own", noisy)}, "random numbers"),
        ({"free": ["sharpnes"]}, "Did you mean 'sharpness'"),
        ({"free": ["lapse"], "lapse": 0.1}, "both free and given"),
        ({"rules": "isolated", "forgetting": 0.1}, "none of these rules"),
        ({"clusters": True}, "Did you mean 'cluster'"),
        ({"scenario": {"prior": {0: [0.9, 0.1]}}}, "Did you mean 'priors'"),
        ({"rules": "isolated", "code": [Rule("own")]}, "code would have no effect"),
        ({"cluster": True}, "several groups"),
        ({"held_out": "groups"}, "two or more"),
        ({"bounds": {"forgetting": (0, 0.5)}}, "not free"),
        ({"bounds": {"sharpness": (2, 1)}}, "low must be less than high"),
        ({"bounds": {"sharpness": (-1, 1)}}, "both must be from 0"),
        ({"bounds": {"sharpness": (0, 1e20)}}, r"to 1e\+09"),
        ({"bounds": {"self_confidence": (0, 2)}}, "from 0 to 1"),
        ({"actions": "A,A"}, "a different label for each"),
        ({"missing_action": "A"}, "also one of the actions"),
        ({"loss": 0.1}, "who missed"),
        ({"samples": 2}, "one declaration"),
        ({"events": [{"round": 1, "self_confidence": 0.5}]}, "same society in every round"),
        ({"likelihoods": None}, "what the signals mean"),
        ({"network": None}, "who listens"),
        ({"network": "small-world"}, "is random"),
    ],
)
def test_what_cannot_be_fitted_is_refused(arguments, message, society, play):
    with pytest.raises(InputError, match=message):
        fit(play(2), **society | arguments)

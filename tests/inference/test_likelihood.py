"""The replay against the model driven from Python, and the estimates against statsmodels."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import chi2

from belief_samples.agents import RULES, Gaussian, Rule, weighted_average
from belief_samples.inference import fit
from belief_samples.model import SocialLearningModel
from belief_samples.model.engine.replay import Replay

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


def with_gaps(data):
    rng = np.random.default_rng(0)
    data = data.assign(human=(rng.random(len(data)) < 0.8).astype(int))
    for name in ("signal", "action"):
        data[name] = data[name].mask(rng.random(len(data)) < 0.2)
    return data


def turn_by_turn(data, arguments, sharpness, lapse):
    """(round, action, her chance of each state) for each scored row."""
    model, rows = SocialLearningModel(**arguments), []
    for number, played in data.groupby("round"):
        given = played.set_index("node").astype(object)
        given = given.where(given.notna(), None)
        model.open_round(given["signal"].to_dict())
        chances = (1 - lapse) * softmax(sharpness * model.log_beliefs, axis=1)
        for node, row in given.iterrows():
            if row["human"] and row["action"] is not None:
                said = model.states.index(row["action"])
                rows.append((number, said, chances[node] + lapse / len(model.states)))
        model.close_round(given["action"].to_dict())
    return rows


def check_against_turns(data, society, rule, **held):
    result = fit(data, **society, rules=rule, free=[], sharpness=1.7, lapse=0.05, **held)
    rows = turn_by_turn(data, society | held | {"rule": rule}, 1.7, 0.05)
    expected = sum(np.log(chances[said]) for _, said, chances in rows)
    assert result.comparison.loc[0, "n"] == len(rows)
    assert result.comparison.loc[0, "log_likelihood"] == pytest.approx(expected, abs=1e-9)
    last = [(said, chances) for number, said, chances in rows if number == rows[-1][0]]
    shown = result.predictions.query(f"round == {rows[-1][0]}")
    assert shown["predicted"].to_numpy() == pytest.approx(np.mean([it for _, it in last], axis=0))
    variance = sum(it * (1 - it) for _, it in last)
    assert shown["std_dev"].to_numpy() == pytest.approx(variance**0.5 / len(last))
    assert shown["observed"].iloc[0] == pytest.approx(np.mean([said == 0 for said, _ in last]))


@pytest.mark.parametrize("rule", RULES)
def test_the_replay_is_the_models_round(rule, society, play):
    deaf = rule in ("isolated", "min", "min-samples")
    held = {} if deaf else {"self_confidence": 0.3} | ({"delta": 0.3} if rule == "adaptive" else {})
    check_against_turns(with_gaps(play(6)), society | {"priors": {0: [0.8, 0.2]}}, rule, **held)


def test_the_replay_with_gaussians_and_three_states(society, play):
    society |= {"states": ["A", "B", "C"], "likelihoods": {...: Gaussian([0, 0.5, 1])}}
    check_against_turns(with_gaps(play(6)), society, "belief-samples")


def test_the_replay_with_forgetting(society, play):
    check_against_turns(with_gaps(play(6)), society, "belief-samples", forgetting=0.3)


@pytest.fixture
def groups(society):
    """Eight groups of four. In each, one listens to nobody."""
    one = nx.DiGraph([(0, 1), (1, 2), (2, 0), (2, 3), (0, 3)])
    society["network"] = nx.disjoint_union_all([one] * 8)


def features(data, graph):
    wide = data.pivot(index="round", columns="node")
    own = (2 * wide["signal"].astype(float) - 1).fillna(0).cumsum() * np.log(1.5)
    counts = [(wide["action"] == it).cumsum().shift(fill_value=0) + 1 for it in "AB"]
    odds, rows = np.log(counts[1] / counts[0]), []
    for node in graph:
        speakers = list(graph[node])
        heard = odds[speakers].mean(axis=1) if speakers else own[node]
        said = wide["action"][node]
        table = pd.DataFrame({"own": own[node], "heard": heard, "y": said == "B", "node": node})
        rows.append(table[said.notna() & (wide["human"][node] == 1)])
    return pd.concat(rows, ignore_index=True)


@pytest.mark.usefixtures("groups")
@pytest.mark.parametrize("cluster", [False, True])
@pytest.mark.parametrize("rule", ["belief-samples", Rule("the same")], ids=["short cut", "replays"])
def test_estimates_errors_and_held_out_are_those_of_a_logit(rule, cluster, society, play):
    data = with_gaps(play(sharpness=2))
    rows = features(data, society["network"])
    x, y, group = rows[["own", "heard"]], rows["y"].astype(int), rows["node"] // 4
    options = {"cov_type": "cluster", "cov_kwds": {"groups": group, "use_correction": False}}
    logit = sm.Logit(y, x).fit(disp=False, **(options if cluster else {}))
    own, heard = logit.params
    change = np.array([np.array([heard, -own]) / (own + heard) ** 2, [1, 1]])
    variances = np.diag(change @ logit.cov_params().to_numpy() @ change.T) * (8 / 7) ** cluster

    result = fit(data, **society, rules=rule, cluster=cluster, held_out="groups")
    found, row = result.estimates, result.comparison.iloc[0]
    assert list(found["estimate"]) == pytest.approx([own / (own + heard), own + heard], rel=1e-4)
    assert list(found["std_error"]) == pytest.approx(np.sqrt(variances), rel=1e-3)
    assert (row["log_likelihood"], row["aic"]) == pytest.approx((logit.llf, logit.aic))
    held_out = sum(
        sm.Logit(y[out], x[out]).loglike(sm.Logit(y[~out], x[~out]).fit(disp=False).params)
        for out in (group % 5 == k for k in range(5))
    )
    assert row["held_out_log_likelihood"] == pytest.approx(held_out, abs=0.01)

    def excess(weight):
        pooled = weight * x["own"] + (1 - weight) * x["heard"]
        return 2 * (logit.llf - sm.Logit(y, pooled).fit(disp=False).llf) - chi2.ppf(0.95, 1)

    if not cluster:
        ends = [brentq(excess, found["estimate"][0], end) for end in (0, 1)]
        assert list(found.loc[0, ["low", "high"]]) == pytest.approx(ends, abs=2e-3)


def test_the_short_cut_agrees_with_replays_on_three_states_and_much_data(society, play):
    society |= {"network": nx.cycle_graph(1_300), "states": ["A", "B", "C"]}
    society["likelihoods"] = {...: Gaussian([0, 0.2, 0.4])}
    data = play(100)
    short = fit(data, **society, rules="belief-samples")
    # A lapse rules the short cut out.
    long = fit(data, **society, rules="belief-samples", lapse=1e-15)
    pd.testing.assert_frame_equal(short.estimates, long.estimates, rtol=1e-3)
    assert short.estimates["estimate"][0] == pytest.approx(0.4, abs=0.02)


def eager(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
    for state in range(minds.n_states):
        minds.score[i, state] *= minds.power


def test_a_rules_own_parameter_is_estimated_and_a_ridge_is_admitted(society, play):
    rule, data = Rule("eager", eager, parameters={"power": 1.0}), play(sharpness=2)
    stock = fit(data, **society, rules="belief-samples").estimates
    own = fit(data, **society, rules=rule, sharpness=1).estimates
    assert list(own["parameter"]) == ["self_confidence", "power"]
    pd.testing.assert_frame_equal(own.iloc[:, 2:], stock.iloc[:, 2:], rtol=5e-3)
    # Only their product matters.
    both = fit(data, **society, rules=rule).estimates.set_index("parameter")
    assert both.loc[["power", "sharpness"], ["estimate", "std_error"]].isna().all(axis=None)
    narrow = fit(data, **society, rules=rule, sharpness=1, bounds={"power": (0, 1)}).estimates
    assert list(narrow.loc[1, ["estimate", "note"]]) == [1, "on a bound"]


def test_an_interval_lets_another_parameter_leave_its_bound(society, play):
    data, arguments = play(seed=25, lapse=1), society | {"rules": "sampled-linear"}
    result = fit(data, **arguments)
    assert result.model().society.self_confidence[0] == 1
    at_end = fit(data, **arguments, sharpness=result.estimates.loc[1, "high"])
    drop = result.comparison["log_likelihood"][0] - at_end.comparison["log_likelihood"][0]
    assert 2 * drop == pytest.approx(chi2.ppf(0.95, 1), abs=0.05)


@pytest.mark.parametrize("most", [1e7, 1e9])
def test_a_bound_beyond_the_usual_limit_is_used(most, society, play):
    data, wide = play(rule="log-linear", sharpness=2), {"sharpness": (0, most)}
    usual = fit(data, **society, rules="log-linear")
    for rule, delta, unit in (("adaptive", 1e-6, 1e6), ("log-linear", None, 1)):
        found = fit(data, **society, rules=rule, delta=delta, bounds=wide).estimates
        for column in ("estimate", "std_error", "low", "high"):
            assert list(found[column] / [1, unit]) == pytest.approx(usual.estimates[column], 0.02)


def test_what_the_limit_stops_says_so(society, play):
    data = play(rule="log-linear", sharpness=2)
    stopped = fit(data, **society, rules="adaptive", delta=1e-6)
    assert set(stopped.estimates["note"]) == {"stopped by a limit"}
    assert "--bounds" in stopped.table()
    ridge = fit(data, **society, rules="adaptive").estimates
    assert list(ridge["note"]) == ["", "one-sided", "stopped by a limit"]
    assert ridge.loc[2, "low"] == -np.inf
    assert ridge.loc[2, ["estimate", "std_error"]].isna().all()
    bounded = fit(data, **society, rules="adaptive", bounds={"sharpness": (0, 1e6)})
    assert bounded.estimates.loc[2, "note"] == "stopped by a limit"
    assert "e-06 to " in bounded.table()
    widest = fit(data, **society, rules="adaptive", bounds={"sharpness": (0, 1e9)}).estimates
    assert widest.loc[1, "high"] == 1e9
    assert widest.loc[2, "low"] < 1e-8


def test_the_search_follows_the_ridge_on_which_adaptive_becomes_log_linear(
    society, play, monkeypatch
):
    data, replays, chances = play(rule="log-linear", sharpness=2), [], Replay.chances
    monkeypatch.setattr(Replay, "chances", lambda *given: replays.append(1) or chances(*given))
    result = fit(data, **society, rules=["adaptive", "log-linear"])
    heights = result.comparison.set_index("rule")["log_likelihood"]
    assert heights["adaptive"] > heights["log-linear"] - 0.01
    assert len(replays) < 3_000

"""The page's Python side, asked as the browser asks it."""

import pickle
import runpy

import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import InputError, LearningAgent
from belief_samples.model import SocialLearningModel
from belief_samples.visualization.page import show
from belief_samples.visualization.page.building import own_settings
from belief_samples.visualization.page.limits import ALONE
from belief_samples.visualization.page.own_society import Source

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

RING = {"network": "ring", "n_experts": 0, "made_expert": {"0": True}, "self_confidence": 0.5}


def beliefs(frame, side=0):
    return frame["runs"][side]["belief"]


def test_a_glide_is_exact_and_then_leaps_to_the_last_round(page):
    frames = page.play(148)
    assert [frame["round"] for frame in frames[:10]] == [1, 2, 3, 4, 5, 6, 8, 10, 12, 16]
    assert frames[-1]["round"] == 10**15
    assert all(frame["runs"][0]["leaped"] == (frame["round"] > 10**5) for frame in frames)
    model = SocialLearningModel("karate", rng=1)
    model.advance(frames[46]["round"])
    assert np.array_equal(beliefs(frames[46]), model.beliefs)


def test_a_round_is_the_same_whichever_way_it_was_reached(page, asker):
    flips = [{"round": 10**7 + 2, "true_state": 1}]
    page.set_up(events=flips)
    for stop in (10**5, 10**6, 10**7):
        page.go_to(stop)
        page.play(4, "round")
    page.go_to(10**9)
    wandered = page.play(3, "round")[-1]
    direct = asker()
    direct.set_up(events=flips)
    assert np.array_equal(beliefs(direct.go_to(10**9 + 3)), beliefs(wandered))
    # Going back, and a server that has lost the run.
    for session in (direct.session, asker().session):
        direct.session, direct.round = session, 10**9 + 2
        assert np.array_equal(beliefs(direct.play(1, "round")[0]), beliefs(wandered))


def test_two_rules_see_the_same_signals_and_one_stays_behind(page):
    page.set_up(versus="linear")
    frames = page.play(50)
    for frame in frames[:48]:
        assert np.array_equal(*(run["signal"] for run in frame["runs"]))
    assert [frame["runs"][1] for frame in frames[48:]] == [None] * 2


def test_forecast_slopes_on_a_ring_halve_with_each_hop(page):
    outlook = page.set_up(**RING, n_agents=5)["outlook"]
    slopes = {slope["node"]: slope["exponent"] for slope in outlook["slopes"]}
    assert slopes == pytest.approx({1: 1 / 2, 2: 1 / 4, 3: 1 / 8, 4: 1 / 16})
    assert {"agent": 4} in outlook["more"]


def test_a_longer_ring_shows_its_three_steepest_slopes_and_the_slowest(page):
    slopes = page.set_up(**RING, n_agents=8)["outlook"]["slopes"]
    assert [slope["exponent"] for slope in slopes] == pytest.approx([1 / 128, 1 / 8, 1 / 4, 1 / 2])


def test_a_rule_without_a_forecast_is_not_called_sound(page):
    outlook = page.set_up(rule="sampled-linear")["outlook"]
    assert outlook["verdict"][0].startswith("There is no forecast for the rule")
    assert outlook["is_sound"] is None


def test_a_flip_passes_over_a_stopped_rule(page):
    page.set_up(rule="linear", versus="belief-samples", events=[{"round": 10**5, "true_state": 1}])
    flipped = page.go_to(10**5)
    assert [flipped["truth"], *(run["truth"] for run in flipped["runs"])] == [1, 0, 1]


def test_the_script_reproduces_a_run_with_edits_steps_and_a_flip(page, tmp_path):
    edits = {"ties": [[5, 33, True]], "made_stubborn": {"3": 1}}
    page.set_up(versus="linear", **edits, seed=7, events=[{"round": 10**6 + 2, "true_state": 1}])
    shown = beliefs(page.go_to(10**5), 1), beliefs(page.go_to(10**7 + 1))
    text = page.ask("script", round=page.round)["text"]
    first_rule = text[: text.rindex("model = SocialLearningModel")]
    for script, expected in zip([text, first_rule], shown, strict=True):
        (tmp_path / "run.py").write_text(script)
        assert np.array_equal(runpy.run_path(tmp_path / "run.py")["model"].beliefs, expected)


def test_names_stay_text_in_the_script(page, tmp_path):
    names = ['""" + 1/0 + """', "{0}\\", "'''"]
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    rows = [f"{quoted[i]},{quoted[i - 1]}\n" for i in range(3)]
    page.upload("ties.csv", "source,target\n" + "".join(rows))
    (tmp_path / "run.py").write_text(page.ask("script")["text"])
    assert set(runpy.run_path(tmp_path / "run.py")["model"].nodes) == set(names)


def test_a_downloaded_scenario_uploads_to_the_same_document(page):
    chosen = {"made_stubborn": {"2": 1}, "ties": [[0, 8, True]], "versus": "adaptive"}
    chosen |= {"events": [{"round": 50, "true_state": 0}], "parameters": {"delta": 0.3}}
    saved = page.set_up(network="grid", n_agents=9, **chosen, true_state=2, seed=5)
    first = page.go_to(200)
    text = page.ask("scenario", round=200, moved={"4": [0.25, -0.5]})["text"]
    opened = page.upload("scenario.toml", text)
    saved["layout"][4] = 0.25, -0.5
    assert opened["layout"] == pytest.approx(saved["layout"], abs=1e-4)
    again = page.go_to(opened["round"])
    assert all(np.array_equal(beliefs(again, side), beliefs(first, side)) for side in (0, 1))


def test_the_scenario_of_the_largest_upload_can_be_uploaded(page):
    names = [f"Student {i} of the class of 2027" for i in range(1_000)]
    rows = (f"{names[i]},{names[i - k]}\n" for i in range(1_000) for k in range(1, 30))
    page.upload("class.csv", "source,target\n" + "".join(rows))
    text = page.ask("scenario")["text"]
    assert len(text) > page.session.builder.limits.upload_bytes
    assert sorted(page.upload("scenario.toml", text)["names"]) == sorted(names)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"network": __file__}, "must be one of"),
        ({"network": "own"}, "must be one of"),
        ({"network": "ring", "n_agents": 10**9}, "up to 2,000"),
        ({"network": "complete", "n_agents": 2_000}, "up to 40,000"),
        ({"n_states": 10**9}, "up to 12"),
        ({"n_experts": 35}, "^Experts must be from 0 to 34"),
        ({"rule": "guess"}, "unknown"),
        ({"ties": [[0, 99, True]]}, "agent 99"),
        ({"made_stubborn": {"1": 7}}, "state 7"),
        ({"events": [{"round": 5, "true_state": 7}]}, "flip to state"),
        ({"self_confidence": 0}, "Self-confidence"),
        ({"seed": -1}, "Seed"),
        ({"agent_class": "x"}, "agent_class"),
        ({"network": "upload", "file": {"digest": "0", "name": "x.csv"}}, "needs the file x.csv"),
    ],
)
def test_bad_settings_are_refused_and_the_run_goes_on(page, settings, message):
    page.play(3)
    with pytest.raises(InputError, match=message):
        page.set_up(**settings)
    assert page.play(1)[0]["round"] == 4


def test_an_hour_of_single_rounds_leaves_the_session_no_larger(page):
    page.set_up(network="ring", n_agents=5)
    page.play(10, "round")
    size = len(pickle.dumps(page.session))
    page.play(3_600, "round")
    assert len(pickle.dumps(page.session)) < size + 50


class Contrarian(LearningAgent):
    says = 1

    def declare(self):
        self.action = self.says


def test_a_notebooks_model_plays_on_from_where_it_stands_and_is_left_alone(asker):
    model = SocialLearningModel(nx.cycle_graph("abcd"), agent_class={"b": Contrarian}, rng=3)
    next(agent for agent in model.agents if agent.node == "b").says = 2
    model.advance(5)
    source = Source.from_model(model)
    page, settings = asker(source, ALONE), own_settings(source).model_dump()
    page.set_up(**settings)
    page.upload("other.csv", "source,target\nx,y\ny,x\n")
    assert page.set_up(**settings)["round"] == 5
    shown = page.play(2, "round")[-1]
    assert model.round == 5
    model.advance(2)
    assert np.array_equal(beliefs(shown), model.beliefs)

    assert page.change(self_confidence=0.4)["round"] == 0
    assert page.play(1)[0]["runs"][0]["action"][1] == 1


def test_a_widget_answers_any_number_of_views_and_repeats_no_work():
    widget, sent = show(), []
    widget.send = lambda message, buffers=None: sent.append(message)

    def next_round(view, number):
        request = {"do": "frames", "settings": {}, "after": number - 1}
        widget._handle_custom_msg({"view": view, "id": number, "request": request}, [])
        assert sent[-2] == {"view": view, "id": number, "heard": True}
        return sent[-1]

    assert next_round("first", 1) is next_round("first", 1)
    for view in "abcdef":
        next_round(view, 1)
    assert next_round("first", 2)["reply"]["frames"][0]["round"] == 2


def test_a_model_too_large_to_draw_is_refused():
    with pytest.raises(InputError, match="up to 20,000"):
        show(SocialLearningModel("ring", 20_001, rng=1))

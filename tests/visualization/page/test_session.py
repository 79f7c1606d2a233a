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
from belief_samples.visualization.page.limits import ALONE, SHARED
from belief_samples.visualization.page.own_society import Source
from belief_samples.visualization.page.session import Session

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


@pytest.fixture
def session():
    return Session(None, SHARED)


def set_up(session, **settings):
    return session.answer({"do": "set_up", "settings": settings})


def play(session, frames, stride="glide"):
    return [session.answer({"do": "next", "stride": stride}) for _ in range(frames)]


def upload(session, name, text, **options):
    return session.answer({"do": "upload", "name": name, "options": options}, text.encode())


def test_a_glide_is_exact_and_then_leaps_to_the_last_round(session):
    set_up(session)
    frames = play(session, 148)
    assert [frame["round"] for frame in frames[:10]] == [1, 2, 3, 4, 5, 6, 8, 10, 12, 16]
    assert frames[-1]["round"] == 10**15
    assert all(frame["runs"][0]["leaped"] == (frame["round"] > 10**5) for frame in frames)
    model = SocialLearningModel("karate", rng=1)
    model.advance(frames[46]["round"])
    assert np.array_equal(frames[46]["runs"][0]["belief"], model.beliefs)


@pytest.mark.parametrize("frames", [1, 9, 100])
def test_the_inspectors_terms_make_equation_3(session, frames):
    scene = set_up(session, self_confidence=0.3)["scene"]
    run = play(session, frames)[-1]["runs"][0]
    ties, product = scene["ties"], run["private"] ** scene["self_confidence"][:, None]
    for i, j, weight in zip(ties["listeners"], ties["speakers"], ties["weights"], strict=True):
        product[i] *= run["heard"][j] ** weight
    assert run["belief"] == pytest.approx(product / product.sum(axis=1, keepdims=True), abs=1e-9)


def test_two_rules_see_the_same_signals_and_one_stays_behind(session):
    set_up(session, versus="linear")
    frames = play(session, 50)
    for frame in frames[:48]:
        assert np.array_equal(*(run["signal"] for run in frame["runs"]))
    assert [frame["runs"][1] for frame in frames[48:]] == [None] * 2


def test_forecast_slopes_on_a_ring_halve_with_each_hop(session):
    ring = {"network": "ring", "n_agents": 5, "n_experts": 0, "made_expert": {"0": True}}
    outlook = set_up(session, **ring, self_confidence=0.5)["scene"]["outlook"]
    slopes = {slope["node"]: slope["exponent"] for slope in outlook["slopes"]}
    assert slopes == pytest.approx({1: 1 / 2, 2: 1 / 4, 3: 1 / 8, 4: 1 / 16})
    assert "agent 4" in outlook["sentences"][-1]


def test_a_longer_ring_shows_its_three_steepest_slopes_and_the_slowest(session):
    ring = {"network": "ring", "n_agents": 8, "n_experts": 0, "made_expert": {"0": True}}
    slopes = set_up(session, **ring, self_confidence=0.5)["scene"]["outlook"]["slopes"]
    assert [slope["exponent"] for slope in slopes] == pytest.approx([1 / 128, 1 / 8, 1 / 4, 1 / 2])


def test_a_rule_without_a_forecast_is_not_called_sound(session):
    outlook = set_up(session, rule="sampled-linear")["scene"]["outlook"]
    assert (outlook["verdict"], outlook["is_sound"]) == ("No forecast for this rule.", None)


def test_a_flip_passes_over_a_stopped_rule_and_is_refused_at_the_end(session):
    set_up(session, rule="linear", versus="belief-samples")
    assert play(session, 48)[-1]["round"] == 10**5
    flipped = session.answer({"do": "flip"})["frame"]
    assert (flipped["truth"], flipped["runs"][0], flipped["runs"][1]["truth"]) == (1, None, 1)
    play(session, 100)
    with pytest.raises(InputError, match="has ended"):
        session.answer({"do": "flip"})


def test_edits_keep_the_layout_and_the_other_experts(session):
    before = set_up(session)["scene"]
    plain = int(np.flatnonzero(~before["expert"])[0])
    after = set_up(session, ties=[[11, 0, False], [5, 33, True]], made_expert={plain: True})[
        "scene"
    ]
    assert np.array_equal(after["positions"], before["positions"])
    assert np.flatnonzero(after["expert"] != before["expert"]).tolist() == [plain]
    assert after["outlook"]["verdict"] == "Cannot learn: agent 11."
    assert after["ties"]["weights"][after["ties"]["listeners"] == 5] == pytest.approx([0.9 / 5] * 5)


def test_the_script_reproduces_a_run_with_edits_steps_and_a_flip(session, tmp_path):
    set_up(session, versus="linear", ties=[[5, 33, True]], made_stubborn={"3": 1}, seed=7)
    play(session, 60)
    play(session, 2, "round")
    session.answer({"do": "flip"})
    shown = play(session, 5)[-1]["runs"][0]["belief"]
    text = session.answer({"do": "script"})["text"]
    first_rule = text[: text.rindex("model = SocialLearningModel")]
    for script, track in [(first_rule, 0), (text, 1)]:
        (tmp_path / "run.py").write_text(script)
        model = runpy.run_path(tmp_path / "run.py")["model"]
        assert np.array_equal(model.beliefs, session.playback.tracks[track].model.beliefs)
    assert np.array_equal(shown, session.playback.tracks[0].model.beliefs)


def test_names_stay_text_in_the_script(session, tmp_path):
    names = ['""" + 1/0 + """', "{0}\\", "'''"]
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    rows = [f"{quoted[i]},{quoted[i - 1]}\n" for i in range(3)]
    upload(session, "ties.csv", "source,target\n" + "".join(rows))
    (tmp_path / "run.py").write_text(session.answer({"do": "script"})["text"])
    assert set(runpy.run_path(tmp_path / "run.py")["model"].nodes) == set(names)


def test_a_downloaded_scenario_uploads_to_the_same_run(session):
    set_up(session, network="grid", n_agents=9, made_stubborn={"2": 1}, true_state=2, seed=5)
    first = play(session, 20)[-1]["runs"][0]["belief"]
    upload(session, "scenario.toml", session.answer({"do": "scenario"})["text"])
    assert np.array_equal(play(session, 20)[-1]["runs"][0]["belief"], first)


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
        ({"self_confidence": 0}, "Self-confidence"),
        ({"seed": -1}, "Seed"),
        ({"agent_class": "x"}, "agent_class"),
    ],
)
def test_bad_settings_are_refused_and_the_run_goes_on(session, settings, message):
    set_up(session)
    play(session, 3)
    with pytest.raises(InputError, match=message):
        set_up(session, **settings)
    assert play(session, 1)[0]["round"] == 4


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("empty.csv", "", "empty.csv"),
        ("../../big.csv", "a,b\n" * 600_000, "2,000,000 bytes"),
        ("many.csv", "".join(f"n{i},n{i + 1}\n" for i in range(2_500)), "2,000"),
        ("broken.toml", "network = [", "broken.toml"),
        ("path.toml", "network = 'SECRET'", "file"),
        ("table.toml", "likelihoods = 'SECRET'", "file"),
        ("states.toml", "n_states = 900", "up to 12"),
        ("huge.toml", "network = 'ring'\nn_agents = 4000000", "2,000"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_uploads_are_refused_and_the_run_goes_on(session, tmp_path, name, text, message):
    secret = tmp_path / "secret.csv"
    secret.write_text("source,target\nhidden,other\n")
    set_up(session)
    with pytest.raises(InputError, match=message) as refusal:
        upload(session, name, text.replace("SECRET", secret.as_posix()))
    assert "hidden" not in str(refusal.value)
    assert play(session, 1)[0]["runs"][0]["belief"].shape == (34, 3)


def test_an_upload_cannot_raise_its_own_caps(session):
    with pytest.raises(InputError, match="max_agents"):
        upload(session, "ties.csv", "a,b\nb,a\n", max_agents=10**9)


def test_an_hour_of_single_rounds_leaves_the_session_no_larger(session):
    set_up(session, network="ring", n_agents=5)
    play(session, 10, "round")
    size = len(pickle.dumps(session))
    play(session, 3_600, "round")
    assert len(pickle.dumps(session)) < size + 50


class Contrarian(LearningAgent):
    says = 1

    def declare(self):
        self.action = self.says


def test_a_notebooks_model_plays_on_from_where_it_stands_and_is_left_alone():
    model = SocialLearningModel(nx.cycle_graph("abcd"), agent_class={"b": Contrarian}, rng=3)
    next(agent for agent in model.agents if agent.node == "b").says = 2
    model.advance(5)
    source = Source.from_model(model)
    session, settings = Session(source, ALONE), own_settings(source).model_dump()
    assert set_up(session, **settings)["frame"]["round"] == 5
    shown = play(session, 2, "round")[-1]["runs"][0]
    assert model.round == 5
    model.advance(2)
    assert np.array_equal(shown["belief"], model.beliefs)

    assert set_up(session, **settings | {"self_confidence": 0.4})["frame"]["round"] == 0
    assert play(session, 1)[0]["runs"][0]["action"][1] == 1


def test_a_repeated_request_is_answered_but_not_played_again():
    widget, sent = show(), []
    widget.send = lambda message, buffers: sent.append(message)
    requests = {1: {"do": "set_up", "settings": {}}, 2: {"do": "next"}, 3: {"do": "next"}}
    for number in (1, 2, 2, 3):
        widget._handle_custom_msg({"view": "v", "id": number, "request": requests[number]}, [])
    assert [message["reply"]["round"] for message in sent[1:]] == [1, 1, 2]


def test_a_model_too_large_to_draw_is_refused():
    with pytest.raises(InputError, match="up to 20,000"):
        show(SocialLearningModel("ring", 20_001, rng=1))

"""The model's options, events and users' code, on the page."""

import math
import runpy

import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import InputError, LearningAgent, Rule
from belief_samples.model import SocialLearningModel
from belief_samples.visualization.page.building import own_settings
from belief_samples.visualization.page.own_society import Source

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


def beliefs_at(page, round):
    return page.go_to(round)["runs"][0]["belief"]


def shown(asker, model):
    source = Source.from_model(model)
    page = asker(source)
    return page, page.set_up(**own_settings(source).model_dump())


def test_the_sandboxs_options_give_that_model_and_survive_saving(page, tmp_path):
    options = {"samples": 2, "lapse": 0.1, "silence": 0.2, "loss": 0.3, "forgetting": 0.01}
    scene = page.change(**options, sharpness="inf")
    assert scene["in_effect"].items() >= (options | {"sharpness": "inf"}).items()
    assert (scene["outlook"]["is_sound"], scene["outlook"]["slopes"]) == (None, [])
    model = SocialLearningModel(**options, sharpness=math.inf, rng=1)
    model.advance(50)
    assert np.array_equal(beliefs_at(page, 50), model.beliefs)
    (tmp_path / "run.py").write_text(page.ask("script", round=50)["text"])
    assert np.array_equal(runpy.run_path(tmp_path / "run.py")["model"].beliefs, model.beliefs)
    page.upload("saved.toml", page.ask("scenario")["text"])
    assert np.array_equal(beliefs_at(page, 50), model.beliefs)


def test_a_rule_clears_only_the_options_that_it_cannot_honour_and_refuses_them_after(page):
    page.change(samples=3, silence=0.2)
    scene = page.change(versus="majority")
    assert scene["cleared"] == "Cleared samples, which the rule Majority cannot use."
    assert [scene["in_effect"][name] for name in ("samples", "silence")] == [1, 0.2]
    with pytest.raises(InputError, match="cannot use samples"):
        page.change(samples=3)


def test_a_model_with_events_and_wrong_likelihoods_plays_as_it_is_even_when_built_afresh(asker):
    events = [{"round": 7, "network": nx.cycle_graph(5), "stubborn": {4: 1}, "true_state": 1}]
    tables = {"likelihoods": {0: [[0.7, 0.3], [0.3, 0.7]]}}
    tables["true_likelihoods"] = {0: [[0.6, 0.4], [0.2, 0.8]]}
    model = SocialLearningModel("line", 5, **tables, loss={2: 0.5}, events=events, rng=1)
    page, scene = shown(asker, model)
    assert scene["in_effect"]["loss"] is None
    assert scene["outlook"]["verdict"][0] == "After the change at round 7: "
    *_, at_event, after = page.play(8)
    assert (at_event["round"], at_event["truth"], "standing" in at_event) == (7, 1, False)
    assert (len(after["standing"]["ties"]["weights"]), after["standing"]["stubborn"][4]) == (10, 1)
    model.advance(40)
    page.change(versus="min-samples")
    assert np.array_equal(beliefs_at(page, 40), model.beliefs)
    assert page.change(made_expert={0: False, 1: True})["expert"].tolist() == [0, 1, 0, 0, 0]


def tempered(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = minds.power * minds.log_private[i, state]


class Quiet(LearningAgent):
    def declare(self):
        self.action = 0


def test_own_code_plays_with_its_parameters_and_an_upload_can_name_only_that(asker, page):
    rule = Rule("tempered", tempered, parameters={"power": 1.0})

    def model(power):
        return SocialLearningModel(rule=rule, power=power, agent_class={3: Quiet}, rng=1)

    own, scene = shown(asker, model(0.5))
    assert scene["in_effect"]["parameters"] == {"power": 0.5}
    assert "no forecast" in scene["outlook"]["verdict"][0]
    own.change(parameters={"power": 0.2})
    text = own.ask("scenario")["text"]
    own.upload("mine.toml", text)
    expected = model(0.2)
    expected.advance(5)
    assert np.array_equal(beliefs_at(own, 5), expected.beliefs)
    with pytest.raises(InputError, match="unknown"):
        page.upload("mine.toml", text)
    with pytest.raises(InputError, match="No rule here has a parameter 'network'"):
        page.set_up(parameters={"network": 1})

"""Settings, edits, uploads, downloads and links."""

import runpy

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from belief_samples.agents import RULES
from belief_samples.model import NETWORKS, SocialLearningModel

GOLD = (255, 201, 51)


def test_every_setting_changed_in_play_gives_that_models_picture(open_tab):
    tab = open_tab()
    for network in NETWORKS:
        before = tab.pixels(".bs-ties")
        tab.set("network", network)
        assert (tab.pixels(".bs-ties") != before).any(axis=2).mean() > 0.01
    for rule in RULES:
        tab.set("rule", rule)
        tab.wait(f"scene.runs[0].name === '{rule}' && timeline.frame.round > 0")
    tab.set("rule", "belief-samples")
    tab.page.get_by_text("Speaking and hearing").click()
    tab.set("silence", 0.5)
    tab.set("sharpness", "inf")
    assert tab.text(".bs-rule p") == "With sharpness and silence"
    tab.set("rule", "adaptive")
    assert tab.text(".bs-notice p").startswith("Cleared silence")
    tab.set("delta", 0.5)
    tab.set("sharpness", "1")
    assert tab.read("scene.in_effect.parameters") == {"delta": 0.5}
    chosen = {
        "n_agents": 12,
        "n_states": 2,
        "n_experts": 3,
        "accuracy": 0.9,
        "self_confidence": 0.3,
    }
    others = {"network": "grid", "rule": "belief-samples", "versus": "linear", "seed": 4}
    for name, value in (others | chosen | {"true_state": "1"}).items():
        tab.set(name, value)
    tab.go_to(2)
    for side, rule in enumerate(["belief-samples", "linear"]):
        model = SocialLearningModel("grid", rule=rule, rng=4, true_state=1, **chosen)
        model.advance(100)
        shown = tab.read(f"[...timeline.frame.runs[{side}].belief]")
        assert shown == pytest.approx(model.beliefs.ravel(), abs=1e-6)
    assert tab.hues(1) == "b" * 12

    tab.set("n_agents", 10**7)
    assert "up to 20,000" in tab.text(".bs-notice")
    assert tab.page.input_value("[name=n_agents]") == "12"


def test_each_tool_edits_the_society_and_a_link_repeats_it(open_tab):
    tab = open_tab("lesson=7&phase=answer")
    tab.press("Stubborn")
    tab.click(6)
    assert tab.read("scene.stubborn[6]") == 0
    tab.click(6)
    assert "theorem applies" in tab.text(".bs-diagnosis")

    tab.press("Cut")
    tab.page.mouse.click(*(tab.spot(3) + tab.spot(4)) / 2)
    tab.settle()
    assert tab.text(".bs-diagnosis b") == "Cannot learn: agents 4, 5 and 6."
    tab.go_to(15)
    assert tab.hues() == "bbbb---"

    tab.press("One-way")
    tab.click(3)
    tab.click(4)
    assert tab.text(".bs-diagnosis b") == "Cannot learn: agents 4, 5 and 6."
    tab.press("Tie")
    tab.click(3)
    tab.click(4)
    assert "theorem applies" in tab.text(".bs-diagnosis")

    stars = tab.count(GOLD, ".bs-nodes")
    tab.press("Expert")
    tab.click(5)
    assert tab.count(GOLD, ".bs-nodes") == pytest.approx(2 * stars, rel=0.2)
    tab.key("Escape")
    tab.page.mouse.move(0, 0)
    tab.go_to(9)
    picture = tab.pixels(".bs-nodes")

    tab.page.get_by_label("Save and share").click()
    tab.page.get_by_role("button", name="Copy link").click()
    link = tab.page.locator(".bs-notice p").filter(has_text="#").inner_text().partition("#")[2]
    twin = open_tab(link)
    assert np.array_equal(twin.pixels(".bs-nodes"), picture)


@pytest.mark.parametrize("link", ["network=ties.csv", "ties=[[0,1", "lesson=9"])
def test_a_broken_link_says_so_and_opens_the_start(open_tab, link):
    tab = open_tab(link)
    expect(tab.page.get_by_role("alert")).to_contain_text("That link does not work")
    assert tab.read("scene.names.length") == 34


def test_the_four_downloads_agree_with_the_screen(open_tab):
    tab = open_tab("lesson=7")
    tab.go_to(9)
    data = pd.read_csv(tab.download("Data")).set_index("round")[["belief_A", "belief_B"]]
    replayed = runpy.run_path(tab.download("Python script"))["model"]
    assert data.loc[10**9].to_numpy() == pytest.approx(replayed.beliefs, abs=1e-6)
    model = SocialLearningModel.from_scenario(tab.download("Scenario file"))
    model.advance(1_000)
    assert data.loc[1_000].to_numpy() == pytest.approx(model.beliefs, abs=1e-6)
    picture = np.asarray(Image.open(tab.download("Picture")).convert("RGB"))
    assert (picture == (213, 94, 0)).all(axis=2).sum() > 10_000


def test_the_command_opens_on_a_file(open_tab, serving, tmp_path):
    (tmp_path / "pair.toml").write_text(
        "states = ['rain', 'sun']\ntrue_state = 'sun'\n"
        "[network]\nties = [['a', 'b'], ['b', 'a']]\n"
        "[likelihoods]\na = { means = [0, 1], spread = 1 }\n"
    )
    with serving(str(tmp_path / "pair.toml")) as address:
        tab = open_tab(address=address)
        tab.go_to(6)
        assert (tab.hues(), tab.text(".bs-flip b")) == ("bb", "sun")
        tab.press("Favourite state")
        assert tab.hues() == "bb"
        tab.set("network", "karate")
        tab.set("network", "own")
        tab.click(0)
        assert "Gaussian" in tab.text(".bs-inspector")
        tab.page.close()


def test_a_large_society_gets_its_forecast_after_its_picture(open_tab):
    tab = open_tab("network=ring&n_agents=2500&n_states=2&n_experts=1")
    tab.go_to(1)
    tab.set("self_confidence", 0.01)
    tab.wait("scene.outlook.slopes.length")
    assert "The theorem applies" in tab.text(".bs-diagnosis")
    # The farthest agent is 2,499 edges from the expert, and each multiplies the slope by 0.99.
    assert tab.read("scene.outlook.slopes[0].exponent") == pytest.approx(
        0.99**2499, rel=1e-4, abs=0
    )

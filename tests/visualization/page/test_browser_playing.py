"""Time, the view and the screen."""

import runpy

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

BLUE, GREEN, GOLD, INK = (0, 114, 178), (0, 158, 115), (255, 201, 51), (20, 32, 43)
ORANGE = (213, 94, 0)


def test_the_karate_club_learns_unprompted_and_can_be_scrubbed_back(open_tab):
    tab = open_tab()
    tab.wait("timeline.frame.round >= 10")
    tab.go_to(1)
    early, chart = tab.pixels(".bs-nodes"), tab.count(BLUE, ".bs-chart")
    assert tab.hues() == "-" * 34
    assert tab.count(GOLD, ".bs-nodes") > 100
    assert tab.text(".bs-manner") == "every round exact"
    tab.go_to(15)
    assert tab.hues() == "b" * 34
    assert tab.count(BLUE, ".bs-chart") > chart + 300
    assert tab.count(INK, ".bs-chart + .bs-chart .bs-surface") > 50
    assert tab.text(".bs-manner").startswith("leaping")
    tab.go_to(1)
    assert np.array_equal(tab.pixels(".bs-nodes"), early)


@pytest.mark.parametrize(
    ("use", "play", "pause", "step", "reset"),
    [
        ("press", "Play", "Pause", "One round", "Reset"),
        ("key", "Space", "Space", "ArrowRight", "r"),
    ],
)
def test_play_pause_step_and_reset(open_tab, use, play, pause, step, reset):
    tab = open_tab()
    use, clock = getattr(tab, use), tab.page.locator(".bs-clock b")
    use(reset)
    start = tab.pixels(".bs-nodes")
    for _ in range(3):
        use(step)
    expect(clock).to_have_text("3")
    use(play)
    tab.wait("timeline.frame.round > 100")
    use(pause)
    paused, picture = tab.read("timeline.frame.round"), tab.pixels(".bs-nodes")
    tab.page.wait_for_timeout(400)
    assert np.array_equal(tab.pixels(".bs-nodes"), picture)
    use(step)
    expect(clock).to_have_text(f"{paused + 1:,}")
    tab.key("ArrowLeft")
    expect(clock).to_have_text(f"{paused:,}")
    use(reset)
    expect(clock).to_have_text("0")
    assert np.array_equal(tab.pixels(".bs-nodes"), start)


def test_steady_play_shows_every_round_and_keeps_a_bounded_history(open_tab):
    tab = open_tab("network=ring&n_agents=5")
    tab.press("Reset")
    tab.press("Steady")
    tab.key("ArrowRight")
    tab.wait("timeline.last === 1 && (timeline.capacity = 45)")
    tab.press("Play")
    tab.wait("(timeline.index = timeline.last) && timeline.head.round >= 80")
    rounds = tab.read("timeline.frames.map((frame) => frame.round)")
    assert len(rounds) == 45
    assert set(np.diff(rounds[-40:])) == {1}
    tab.key("s")
    assert tab.text(".bs-transport [aria-pressed=true]") == "Glide"


def test_flipping_the_truth_turns_the_right_wrong_until_they_relearn(open_tab):
    tab = open_tab("network=complete&n_agents=6&n_experts=2&self_confidence=0.5")
    tab.go_to(9)
    assert tab.hues() == "b" * 6
    tab.press("Flip the truth")
    assert tab.hues() == "o" * 6
    tab.key("f")
    assert tab.text(".bs-flip b") == "C"
    tab.go_to(15)
    assert "o" not in tab.hues()
    tab.press("Favourite state")
    assert "C (true)" in tab.text(".bs-legend")
    assert tab.count(GREEN, ".bs-nodes") > 2_000
    tab.key("c")
    assert tab.count(GREEN, ".bs-nodes") == 0


def test_a_stopped_rule_keeps_the_truth_that_it_played_under(open_tab):
    tab = open_tab("lesson=6")
    tab.go_to(9)
    tab.key("f")
    assert (tab.hues(0), tab.hues(1)) == ("o" * 15, "b" * 15)
    assert tab.page.locator(".bs-score").nth(1).inner_text().split()[:3] == [">99.9%", "in", "A,"]
    data = pd.read_csv(tab.download("Data")).query("rule == 'linear'")
    assert set(data.true_state) == {"A"}
    assert not data.duplicated(["round", "agent"]).any()
    assert runpy.run_path(tab.download("Python script"))["model"].summary()["mean_belief"] > 0.999
    picture = np.asarray(Image.open(tab.download("Picture")).convert("RGB"))
    assert not (np.array_split(picture, 2, axis=1)[1] == ORANGE).all(axis=2).any()


def test_a_flip_happens_at_the_round_on_screen_and_scrubbing_back_restores_the_forecast(open_tab):
    tab = open_tab("lesson=7&phase=answer")
    tab.go_to(6)
    diagnosis, charts = tab.text(".bs-diagnosis"), tab.pixels(".bs-charts")
    assert tab.count(ORANGE, ".bs-chart") == 0
    tab.go_to(12)
    tab.go_to(9)
    tab.key("f")
    assert tab.read("[timeline.head.round, timeline.frame.truth]") == [10**9, 1]
    assert tab.text(".bs-diagnosis") != diagnosis
    assert tab.count(ORANGE, ".bs-chart") > 100
    tab.go_to(6)
    assert tab.text(".bs-diagnosis") == diagnosis
    assert (tab.pixels(".bs-charts") != charts).mean() < 0.02


def test_shortcuts_work_after_a_number_is_entered(open_tab):
    tab = open_tab()
    tab.page.fill("[name=seed]", "5")
    tab.key("Enter")
    assert tab.read("scene.settings.seed") == 5
    assert tab.text(".bs-scales i") == "33%"
    tab.key("7")
    assert (tab.read("lab.lesson"), tab.text(".bs-scales i")) == (7, "50%")


def test_hover_drag_zoom_and_fit(open_tab):
    tab = open_tab("lesson=7")
    tab.go_to(12)
    mouse = tab.page.mouse
    mouse.move(*tab.spot(6))
    assert "Stubborn: always says B" in tab.text(".bs-tooltip")
    goal = tab.spot(2) + np.array([0, -100])
    mouse.move(*tab.spot(2))
    mouse.down()
    mouse.move(*goal, steps=4)
    mouse.up()
    tab.press("Another seed")
    tab.go_to(12)
    assert tab.spot(2) == pytest.approx(goal, abs=1)
    assert tab.hues() == "bbb-ooo"

    gap = tab.spot(4)[0] - tab.spot(3)[0]
    mouse.move(*tab.spot(3))
    mouse.wheel(0, -350)
    tab.wait("camera.zoom > 2")
    tab.settle()
    assert tab.spot(4)[0] - tab.spot(3)[0] == pytest.approx(2 * gap, rel=0.02)
    tab.press("Fit the network")
    assert tab.hues() == "bbb-ooo"


def test_the_theme_follows_the_system_until_it_is_chosen(open_tab):
    tab = open_tab(color_scheme="dark")
    assert tab.pixels().mean() < 70
    tab.press("Light or dark")
    tab.reload()
    assert tab.pixels().mean() > 200


def test_a_phone(open_tab):
    tab = open_tab(viewport={"width": 375, "height": 740}, is_mobile=True, has_touch=True)
    assert tab.read("document.querySelector('.bs-frame').scrollWidth") == 375
    tab.go_to(15)
    assert tab.count(BLUE, ".bs-nodes") > 3_000
    assert tab.read("camera.radius") >= 7.5  # large enough for her number
    touch, (x, y) = tab.page.context.new_cdp_session(tab.page), tab.spot(16)
    for kind, points in [("Start", [0]), ("Move", [8]), ("End", [])]:
        fingers = [{"x": x + slide, "y": y} for slide in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(tab.page.locator(".bs-inspector h3")).to_contain_text("Agent 16")
    expect(tab.page.locator(".bs-sample")).to_be_in_viewport(ratio=1)
    tab.press("Sandbox")
    tab.set("seed", -1)
    assert tab.is_whole(".bs-notice")
    tab.key("3")
    tab.read("document.querySelector('.bs-frame').scrollTo(0, 0)")
    fold = tab.page.locator(".bs-transport").bounding_box()["y"]
    assert max(tab.spot(node, side=1)[1] for node in range(5)) < fold


def test_tabs_are_independent_and_outlast_a_dropped_connection(open_tab):
    one, other = open_tab(), open_tab()
    one.press("Reset")
    other.read("solara.debug.dropConnection()")
    other.wait("solara.debug.reconnectCount === 1")
    other.go_to(15)
    assert (one.hues(), other.hues()) == ("-" * 34, "b" * 34)

"""Every lesson, opened with one click and judged by what is on the screen."""

import numpy as np
import pytest

from belief_samples.visualization.page.lessons import LESSONS

BLUE, ORANGE, PINK = (0, 114, 178), (213, 94, 0), (184, 83, 140)


@pytest.fixture
def lesson(open_tab):
    def lesson(number):
        tab = open_tab()
        tab.page.locator(".bs-lessons button").nth(number).click()
        tab.settle()
        assert tab.text(".bs-question").endswith("?")
        assert tab.read("[timeline.playing, timeline.frame.round]") == [False, 0]
        assert tab.text(".bs-diagnosis") == "The forecast appears with the answer."
        frame = "document.querySelector('.bs-frame')"
        assert tab.read(f"[{frame}.scrollWidth, {frame}.scrollHeight]") == [1280, 720]
        return tab

    return lesson


def test_1_alone_stays_grey_and_together_turns_blue(lesson):
    tab = lesson(1)
    tab.go_to(15)
    assert (tab.hues(0), tab.hues(1)) == ("-" * 15, "b" * 15)
    assert tab.count(PINK, ".bs-chart") > 100


def test_2_shows_signal_belief_and_sample_one_at_a_time_and_the_sum_adds_up(lesson):
    tab = lesson(2)

    def step():
        tab.key("ArrowRight")
        tab.wait("timeline.index === timeline.destination")
        return [tab.text(row).count("?") for row in (".bs-belief", ".bs-sample")]

    grey = tab.pixels(".bs-nodes")
    assert (step(), tab.page.locator(".bs-seen").count()) == ([2, 2], 1)
    assert np.array_equal(tab.pixels(".bs-nodes"), grey)
    assert [step(), step(), step()] == [[0, 2], [0, 0], [2, 2]]
    tab.press("Play")
    tab.wait("timeline.travel > 0.3 && (timeline.tick = () => {})")
    assert tab.count(BLUE, ".bs-nodes") + tab.count(ORANGE, ".bs-nodes") > 2_000

    def numbers(row):
        return [float(cell.strip("%")) for cell in row.locator("td").all_inner_texts() if cell]

    rows = [numbers(row) for row in tab.page.locator(".bs-own, .bs-neighbour").all()]
    odds = np.prod([(a / b) ** weight for weight, a, b in rows])
    shown = numbers(tab.page.locator(".bs-belief"))[0]
    assert shown == pytest.approx(100 * odds / (1 + odds), abs=1)
    assert tab.text(".bs-sample b") in "AB"
    assert "Expert: can rule out B" in tab.text(".bs-inspector h3")
    assert "65%" in tab.text(".bs-seen")
    tab.click(0)
    assert "tell her nothing" in tab.text(".bs-inspector h3")


def test_3_the_herd_is_wrong_and_the_counters_right(lesson):
    tab = lesson(3)
    tab.go_to(6)
    assert (tab.hues(0), tab.hues(1)) == ("ooooo", "bbbbb")
    tab.press("Another seed")
    assert "lesson=3&seed=2" in tab.page.url


def test_4_the_far_agents_learn_only_with_less_self_confidence(lesson):
    tab = lesson(4)
    tab.press("Another seed")
    tab.go_to(12)
    assert "slope" not in tab.text(".bs-stage") + tab.text(".bs-charts")
    tab.press("Show answer")
    assert tab.hues()[:4] + tab.hues()[5:] == "bbbb---"
    assert "Slowest learner: agent 7, with a forecast slope of \N{MINUS SIGN}0.0078" in tab.text(
        ".bs-diagnosis"
    )
    tab.press("Self-confidence 0.2")
    tab.go_to(12)
    assert tab.hues() == "b" * 8


def test_5_no_bridge_or_no_expert(lesson):
    tab = lesson(5)
    tab.go_to(9)
    assert tab.hues() == "b" * 8 + "-" * 8
    tab.press("Show answer")
    tab.press("Remove the expert")
    assert tab.text(".bs-diagnosis b") == "Nobody can learn."
    tab.go_to(9)
    assert tab.hues() == "-" * 16
    tab.press("Keep both")
    assert "theorem applies" in tab.text(".bs-diagnosis b")


def test_6_both_learn_and_the_bits_are_counted(lesson):
    tab = lesson(6)
    tab.go_to(12)
    assert tab.hues(0) == tab.hues(1) == "b" * 15
    assert tab.text(".bs-stopped") == "Cannot leap: stays at round 100,000"
    sample, whole = tab.page.locator(".bs-cost").all_inner_texts()
    assert sample.split()[:2] == ["1", "bit"]
    assert whole.split()[:2] == ["64", "bits"]
    assert "to reach 90%" in sample


def test_7_the_line_splits_in_the_middle(lesson):
    tab = lesson(7)
    tab.go_to(12)
    assert tab.hues() == "bbb-ooo"
    tab.press("Show answer")
    assert "wrong: agents 4 and 5" in tab.text(".bs-diagnosis")


def test_7_a_new_tie_bows_round_the_line_and_is_cut_on_its_own(lesson):
    tab = lesson(7)
    tab.key("r")
    box = tab.page.locator(".bs-panel .bs-surface").first.bounding_box()
    x, y = (tab.spot(2) + tab.spot(3)) / 2
    above = slice(int(box["y"]) + 40, int(y) - 35)
    assert tab.pixels()[above, int(x)].min() == 255
    tab.press("Tie")
    tab.click(0)
    tab.click(5)
    assert "agent 5, with a forecast slope" in tab.text(".bs-diagnosis")
    assert "too slow for this run" in tab.text(".bs-diagnosis")
    assert tab.page.locator(".bs-sound").count() == 0
    column = tab.pixels()[above, int(x)].sum(axis=1)
    assert column.min() < 600

    tab.press("Cut")
    tab.page.mouse.click(x, above.start + int(column.argmin()))
    tab.settle()
    assert tab.read("scene.settings.ties") == []
    tab.page.mouse.click(x, y)
    tab.settle()
    assert tab.read("scene.settings.ties") == [[2, 3, False], [3, 2, False]]


def test_8_the_least_of_samples_is_sure_while_the_papers_rule_is_not(lesson):
    tab = lesson(8)
    tab.go_to(5)
    assert tab.hues(1) == "b" * 34 != tab.hues(0)
    tab.page.mouse.click(*tab.spot(16, side=1))
    assert tab.text(".bs-sides [aria-pressed=true]") == "Least of samples"
    assert "least in each column" in tab.text(".bs-inspector")
    tab.press("Belief samples")
    assert "product of each row" in tab.text(".bs-inspector")


def test_a_clicker_walks_through_every_lesson_in_large_type(open_tab):
    tab = open_tab()
    tab.key("p")
    sizes = """[...document.querySelectorAll('.bs-page *')]
        .filter((it) => it.checkVisibility() && [...it.childNodes].some((c) => c.data?.trim()))
        .map((it) => [parseFloat(getComputedStyle(it).fontSize), it.closest(
            '.bs-figures, .bs-cost, .bs-inspector')?.className])
        .sort((a, b) => a[0] - b[0])"""
    largest = {2: "bs-inspector", 6: "bs-cost"}
    for number in range(1, len(LESSONS)):
        tab.key("PageDown")
        assert tab.read("[lab.lesson, timeline.playing, timeline.index]") == [number, False, 0]
        tab.key(*["PageDown"] * (4 if number == 2 else 1))
        assert LESSONS[number].answer not in tab.text(".bs-story")
        tab.wait("timeline.playing && timeline.frame.round > 0")
        tab.key("PageDown")
        assert LESSONS[number].answer in tab.text(".bs-story")
        found = tab.read(sizes)
        assert found[0][0] >= 20 <= tab.read("lab.palette.pixels(1)")
        assert found[-1][1] == largest.get(number, "bs-figures")
        assert tab.is_whole(".bs-frame", ".bs-transport", ".bs-inspector", ".bs-diagnosis")
    tab.key("PageUp", "PageUp")
    assert tab.read("[lab.phase, timeline.frame.round]") == ["question", 0]
    tab.key("PageUp")
    assert tab.read("[lab.lesson, lab.phase]") == [len(LESSONS) - 2, "answer"]


@pytest.mark.parametrize("size", [(853, 480), (1280, 585)], ids=["zoomed to 150%", "low"])
def test_a_small_window_shows_the_clock_and_the_whole_sum(open_tab, size):
    tab = open_tab("lesson=2&round=3", viewport={"width": size[0], "height": size[1]})
    for _ in ("ordinary", "presenter's"):
        assert tab.is_whole(".bs-frame", ".bs-clock", ".bs-inspector", "aside")
        tab.key("p")


def test_exercise_4_as_the_teaching_guide_words_it(open_tab):
    tab = open_tab()
    chosen = {"network": "complete", "n_agents": 5, "n_experts": 5, "n_states": 2, "accuracy": 0.9}
    for name, value in (chosen | {"self_confidence": 0.5, "versus": "adaptive"}).items():
        tab.set(name, value)
    tab.go_to(4)
    tab.go_to(2)
    tab.key("f")
    tab.press("Steady")
    tab.key("Space")
    tab.wait("timeline.frame.runs[1].mean > 0.5")
    rounds = tab.read("timeline.frames.map(({ round }) => round).filter((it) => it >= 100)")
    assert rounds == list(range(100, rounds[-1] + 1))
    assert tab.read("timeline.frame.runs[0].mean") < 0.1
    tab.key("r")
    assert tab.read("[scene.settings.events, timeline.frame.truth]") == [[], 0]


def test_keys_take_effect_in_order_however_fast_they_come(open_tab):
    tab = open_tab()
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))"
    for keys, expected in [("0r", [0, False]), ("4 ", [4, True])]:
        tab.page.evaluate(f"() => {{ for (const key of '{keys}') {press} }}")
        tab.settle()
        assert tab.read("[lab.lesson, timeline.playing]") == expected


def test_without_a_server_the_tab_says_so_and_keeps_its_lesson(open_tab, serving):
    with serving() as address:
        tab = open_tab("lesson=4", address=address)
    tab.page.keyboard.press("3")
    tab.wait("lab.connection.delay > 1000")
    assert "connection is lost" in tab.text(".bs-waiting")
    assert tab.page.url.endswith("#lesson=4")

    # As with a dead kernel, whose socket stays open.
    tab.read("Object.defineProperty(solara.debug, 'connectionStatus', { value: 'connected' }) && 0")
    tab.wait("lab.connection.delay > 3000")
    assert "Python is not answering" in tab.text(".bs-waiting")

"""Every lesson, opened with one click and judged by what is on the screen."""

import pytest

BLUE, ORANGE, PINK = (0, 114, 178), (213, 94, 0), (184, 83, 140)


@pytest.fixture
def lesson(open_tab):
    def lesson(number):
        tab = open_tab()
        tab.page.locator(".bs-lessons button").nth(number).click()
        tab.settle()
        assert tab.text(".bs-question").endswith("?")
        assert tab.read("timeline.playing")
        frame = "document.querySelector('.bs-frame')"
        assert tab.read(f"[{frame}.scrollWidth, {frame}.scrollHeight]") == [1280, 720]
        return tab

    return lesson


def test_1_alone_stays_grey_and_together_turns_blue(lesson):
    tab = lesson(1)
    tab.go_to(15)
    assert (tab.hues(0), tab.hues(1)) == ("-" * 15, "b" * 15)
    assert tab.text(".bs-stopped") == "Cannot leap: stays at round 100,000"
    assert tab.count(PINK, ".bs-chart") > 100


def test_2_samples_travel_and_the_inspector_adds_up(lesson):
    tab = lesson(2)
    tab.key("r")
    assert tab.count(BLUE, ".bs-nodes") + tab.count(ORANGE, ".bs-nodes") < 100
    tab.press("Play")
    tab.wait("timeline.frame.round > 1 && timeline.travel > 0.35 && (timeline.tick = () => {})")
    assert tab.count(BLUE, ".bs-nodes") + tab.count(ORANGE, ".bs-nodes") > 2_000

    odds = 1
    for row in tab.page.locator(".bs-neighbour").all():
        weight, a, b = map(float, row.locator("td").all_inner_texts())
        assert a + b == int(tab.text(".bs-clock b")) + 1
        odds *= (a / b) ** weight
    assert tab.text(".bs-belief td[style]") == f"{odds / (1 + odds):.0%}"
    assert tab.text(".bs-sample b") in "AB"
    tab.click(0)
    assert "Expert: can rule out B" in tab.text(".bs-inspector h3")
    assert "80%" in tab.text(".bs-seen")


def test_3_the_herd_is_wrong_and_the_counters_right(lesson):
    tab = lesson(3)
    tab.go_to(6)
    assert (tab.hues(0), tab.hues(1)) == ("ooooo", "bbbbb")
    tab.press("Another seed")
    assert tab.page.url.endswith("lesson=3&seed=2")


def test_4_the_far_agents_learn_only_with_less_self_confidence(lesson):
    tab = lesson(4)
    tab.go_to(12)
    assert tab.hues()[:4] + tab.hues()[5:] == "bbbb---"
    tab.press("Self-confidence 0.2")
    tab.go_to(12)
    assert tab.hues() == "b" * 8


def test_5_no_bridge_or_no_expert(lesson):
    tab = lesson(5)
    tab.go_to(9)
    assert tab.hues() == "b" * 8 + "-" * 8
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
    sample, whole = tab.page.locator(".bs-cost").all_inner_texts()
    assert sample.startswith("1 bit a round")
    assert whole.startswith("64 bits a round")
    assert sample.endswith("to reach 90%")


def test_7_the_line_splits_in_the_middle(lesson):
    tab = lesson(7)
    tab.go_to(12)
    assert tab.hues() == "bbb-ooo"
    assert "wrong: agents 4, 5" in tab.text(".bs-diagnosis")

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

    private = tab.read("[...timeline.frame.runs[0].private.subarray(2, 4)]")
    odds = (private[0] / private[1]) ** 0.4
    for row in tab.page.locator(".bs-neighbour").all():
        weight, a, b = map(float, row.locator("td").all_inner_texts())
        assert a + b == int(tab.text(".bs-clock b")) + 1
        odds *= (a / b) ** weight
    assert tab.text(".bs-belief td[style]") == f"{odds / (1 + odds):.0%}"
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
    assert tab.page.url.endswith("lesson=3&seed=2")


def test_4_the_far_agents_learn_only_with_less_self_confidence(lesson):
    tab = lesson(4)
    tab.press("Another seed")
    tab.key("r")
    assert tab.text(".bs-diagnosis").startswith("Vote first")
    tab.go_to(12)
    assert tab.hues()[:4] + tab.hues()[5:] == "bbbb---"
    assert "Slowest learner: agent 7" in tab.text(".bs-diagnosis")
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
    assert sample.startswith("Each tie: 1 bit a round")
    assert whole.startswith("Each tie: 64 bits a round")
    assert "90% within" in sample


def test_7_the_line_splits_in_the_middle(lesson):
    tab = lesson(7)
    tab.go_to(12)
    assert tab.hues() == "bbb-ooo"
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
    assert "every open mind learns" in tab.text(".bs-diagnosis")
    column = tab.pixels()[above, int(x)].sum(axis=1)
    assert column.min() < 600

    tab.press("Cut")
    for height, pair in [(y, {2, 3}), (above.start + int(column.argmin()), {0, 5})]:
        tab.page.mouse.click(x, height)
        tab.settle()
        *ends, exists = tab.read("scene.settings.ties.at(-1)")
        assert (set(ends), exists) == (pair, False)


def test_a_reset_straight_after_a_lessons_key_holds_it_at_round_0(open_tab):
    tab = open_tab()
    tab.key("r")
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))"
    # The lesson's request is either still queued, or already on its way.
    for number, pause in [(4, ""), (7, "await null; await null;")]:
        tab.page.evaluate(
            f"async () => {{ for (const key of '{number}r') {{ {press}; {pause} }} }}"
        )
        tab.settle()
        assert tab.read("[lab.lesson, timeline.playing, timeline.head.round]") == [number, False, 0]


def test_without_a_server_the_tab_says_so_and_keeps_its_lesson(open_tab, serving):
    with serving() as address:
        tab = open_tab("lesson=4", address=address)
    tab.page.keyboard.press("3")
    tab.wait("lab.connection.delay > 1000")
    assert "connection is lost" in tab.text(".bs-waiting")
    assert tab.text(".bs-story h2") == "Each hop from the expert is slower"
    tab.page.keyboard.press("c")
    assert tab.page.url.endswith("#lesson=4&colouring=favourite")

    # As when a restarted server, which knows nothing of the run, takes the socket back.
    tab.read("Object.defineProperty(solara.debug, 'connectionStatus', { value: 'connected' }) && 0")
    tab.page.wait_for_timeout(400)
    assert "connection is lost" in tab.text(".bs-waiting")

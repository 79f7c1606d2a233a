"""Undo, Back, reload and links all keep the whole document, and the keys reach everything."""

import numpy as np
from playwright.sync_api import expect


def state(tab):
    return tab.read("[lab.document, [...scene.positions], [...timeline.frame.runs[0].belief]]")


def test_undo_back_reload_and_the_link_lose_no_part(open_tab):
    tab = open_tab("lesson=7")
    tab.key("e")
    tab.click(2)
    mouse = tab.page.mouse
    mouse.move(*tab.spot(4))
    mouse.down()
    mouse.move(*tab.spot(4) + np.array([0, -90]), steps=3)
    mouse.up()
    tab.go_to(7)
    tab.key("ArrowRight")
    tab.wait("timeline.frame.round === 1e7 + 1")
    tab.key("f")
    tab.go_to(9)
    made = state(tab)
    assert made[0]["settings"]["events"] == [{"round": 10**7 + 1, "true_state": 1}]

    tab.key("3")
    tab.travel("Control+z")
    assert state(tab) == made
    tab.travel("Control+Shift+z")
    assert tab.read("lab.lesson") == 3
    tab.page.go_back()
    tab.wait("lab.lesson === 7 && !lab.pending")
    tab.reload()
    assert state(tab) == made == state(open_tab(tab.page.url.partition("#")[2]))

    for _ in ("flip", "drag", "expert"):
        tab.travel("Control+z")
    assert tab.page.url.endswith("#lesson=7")
    expect(tab.page.get_by_label("Undo")).to_be_disabled()
    tab.key("Control+z")
    assert tab.page.url.endswith("#lesson=7")


def test_a_reload_keeps_a_round_that_the_address_has_not_caught_up_with(open_tab):
    tab = open_tab("round=100")
    with tab.page.expect_event("load"):
        tab.read("(timeline.back(), location.reload())")
    tab.wait_for_picture()
    assert tab.text(".bs-clock b") == "80"


def test_a_link_of_the_first_release_opens(open_tab):
    link = (
        "lesson=5&seed=3&ties=%5B%5B0%2C9%2Ctrue%5D%5D&made_stubborn=%7B%222%22%3A1%7D&speed=steady"
    )
    tab = open_tab(f"{link}&versus=linear&colouring=favourite")
    assert tab.read("[lab.lesson, lab.speed, lab.colouring]") == [5, "steady", "favourite"]
    assert tab.read("[scene.settings.ties, scene.stubborn[2], scene.runs.length]") == [
        [[0, 9, True]],
        1,
        2,
    ]


def test_an_expert_who_is_unmade_and_made_again_is_the_one_she_was(open_tab):
    tab = open_tab("round=10")
    before = tab.read("scene.settings")
    tab.key("e")
    for is_expert in (0, 1):
        tab.click(0)
        assert tab.read("scene.expert[0]") == is_expert
    assert tab.read("scene.settings") == before


def test_agents_are_chosen_tied_and_cut_from_the_keyboard(open_tab):
    tab = open_tab("lesson=7")
    tab.key("n", "ArrowDown", "Enter")
    assert tab.text(".bs-inspector h3 button") == "Agent 0"
    assert tab.page.locator(".bs-spoken").text_content().startswith("Agent 0. Expert")
    tab.key("t", "Enter", "End", "ArrowUp", "Enter")
    assert tab.read("scene.settings.ties") == [[0, 5, True], [5, 0, True]]
    tab.key(*"x/2", "Enter", "3", "Enter")
    assert tab.read("scene.settings.ties.slice(2)") == [[2, 3, False], [3, 2, False]]
    tab.key(*"/2", "Enter", "6", "Enter")
    assert tab.text(".bs-notice p") == "Agent 2 and agent 6 have no tie."

    tab.key("Escape")
    tab.page.get_by_role("button", name="Favourite state").focus()
    tab.key("Tab", "Shift+Tab", "Space")
    assert tab.read("[timeline.playing, lab.colouring]") == [True, "truth"]
    tab.press("Sandbox")
    tab.page.focus("[name=seed]")
    tab.key("Escape", "4")
    assert tab.read("lab.lesson") == 4
    unnamed = "button, input, select, [role=img], [role=application]"
    for control in tab.page.locator(".bs-page").locator(unnamed).filter(visible=True).all():
        assert '"' in control.aria_snapshot().splitlines()[0]


def test_every_name_leads_to_its_agent_and_a_crowd_shows_its_bridge(open_tab):
    tab = open_tab("network=florentine&round=1000")
    tab.key(*"/medi", "Enter")
    assert tab.text(".bs-inspector h3 button") == "Medici"
    for link in (".bs-neighbour button", ".bs-diagnosis button"):
        name = tab.text(link)
        tab.page.locator(link).first.click()
        assert tab.text(".bs-inspector h3 button") == name

    crowd = open_tab("network=two-communities&n_agents=1000&round=1")
    x, y = ((crowd.spot(499) + crowd.spot(500)) / 2).astype(int)
    assert crowd.pixels()[y - 2 : y + 3, x].sum(axis=1).min() < 250
    crowd.key(*"/777", "Enter")
    assert crowd.read("camera.isInView(777) && camera.radius >= 5 && lab.selected === 777")

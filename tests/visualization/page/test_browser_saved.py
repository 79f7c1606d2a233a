"""Files that are taken away: the page that plays by itself, and the drawings."""

import doctest
import xml.etree.ElementTree as ET

import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import InputError
from belief_samples.model import SocialLearningModel
from belief_samples.visualization.page import player
from belief_samples.visualization.page.player import RecordedRun, player_html

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

MARKUP = "</script><img src=x onerror=alert(1)>"
SVG = "{http://www.w3.org/2000/svg}"


def test_a_saved_run_plays_scrubs_and_inspects_without_a_server(open_tab):
    tab = open_tab('round=1000&events=[{"round":100,"true_state":1}]&moved={"16":[-0.9,0.5]}')
    tab.click(5)
    table, path = tab.text(".bs-inspector table"), tab.download("Web page")
    assert path.stat().st_size < 2e6
    saved = open_tab(address=path.as_uri(), offline=True)
    assert saved.read("lab.document") == tab.read("lab.document")
    saved.click(5)
    assert saved.text(".bs-inspector table") == table
    for each in (tab, saved):
        each.go_to(15)
    assert saved.hues() == tab.hues()
    saved.key("r")
    assert saved.text(".bs-clock b") == "0"
    saved.key("Space")
    saved.wait("timeline.frame.round > 10")


def test_the_karate_club_stays_under_2_mb_with_two_rules_and_twelve_states(page):
    page.set_up(n_states=12, versus="belief-samples")
    assert len(page.ask("player")["text"].encode()) < 2e6


def test_a_saved_lesson_keeps_its_question_variants_and_answer(open_tab):
    saved = open_tab(address=open_tab("lesson=5").download("Web page").as_uri(), offline=True)
    assert (saved.text(".bs-clock b"), saved.page.locator(".bs-answer").count()) == ("0", 0)
    saved.key("PageDown", "PageDown")
    assert "pulls each agent back" in saved.text(".bs-answer")
    saved.press("Remove the expert")
    saved.go_to(9)
    assert saved.hues() == "-" * 16


def test_recorded_rounds_become_a_player_in_which_names_stay_text(open_tab, tmp_path):
    society = SocialLearningModel(nx.path_graph([MARKUP, "b", "c"]), n_states=2, rng=1).society
    actions, signals = np.array([[0, 1, -1]] * 10), np.array([[1, 0, -1]] * 10)
    people = RecordedRun(MARKUP, [[[1, 0], [0, 1], [0.5, 0.5]]] * 10, actions, signals)
    right = RecordedRun("Model", [[[0.99, 0.01]] * 3] * 10, 0 * actions, signals)
    (tmp_path / "game.html").write_text(
        player_html(society, [people, right], MARKUP, MARKUP), "utf-8"
    )
    tab = open_tab(address=(tmp_path / "game.html").as_uri(), offline=True)
    tab.go_to(1)
    assert (tab.hues(0), tab.hues(1)) == ("bo-", "bbb")
    tab.click(2)
    assert "she says nothing" in tab.text(".bs-sample")
    assert (tab.page.title(), tab.page.locator("img").count()) == (MARKUP, 0)
    drawing = ET.parse(tab.download("Network drawing"))
    assert MARKUP in [text.text for text in drawing.iter(f"{SVG}text")]

    with pytest.raises(InputError, match="must have the shape"):
        player_html(society, [RecordedRun("Short", people.beliefs, actions[1:], signals)], "")
    assert doctest.testmod(player) == (0, 5)


def test_the_svg_files_look_like_the_screen(open_tab):
    tab = open_tab("lesson=4&phase=answer&round=1000000000000")
    paths = [tab.download(label) for label in ("Network drawing", "Belief chart", "Error chart")]
    words = [{text.text for text in ET.parse(path).iter(f"{SVG}text")} for path in paths]
    assert set("01234567") <= words[0]
    assert {"50%", "round 1"} <= words[1]
    assert {"1: \N{MINUS SIGN}0.50", "7: \N{MINUS SIGN}0.0078"} <= words[2]
    png = tab.download("Picture")
    viewer = tab.page.context.new_page()
    pictures = []
    for path in (paths[0], png):
        page = path.with_suffix(".html")
        page.write_text(f'<img src="{path.name}" width="800">')
        viewer.goto(page.as_uri())
        pictures.append(tab.pixels("img", viewer))
    viewer.close()
    assert (np.abs(pictures[0] - pictures[1]).sum(axis=2) > 150).mean() < 0.02  # fonts differ
    assert (np.ptp(pictures[0], axis=2) > 100).mean() > 0.025

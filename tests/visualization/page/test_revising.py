"""A change keeps every setting that is still valid, and says what it had to clear."""

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


def experts(scene):
    return set(np.flatnonzero(scene["expert"]).tolist())


def test_edits_keep_the_layout_and_the_other_experts(page):
    before = page.set_up()
    plain = int(np.flatnonzero(~before["expert"])[0])
    after = page.change(ties=[[11, 0, False], [5, 33, True]], made_expert={plain: True})
    assert np.array_equal(after["layout"], before["layout"])
    assert experts(after) == experts(before) | {plain}
    assert after["outlook"]["verdict"] == ["Cannot learn: ", "agent ", {"agent": 11}, "."]
    assert after["ties"]["weights"][after["ties"]["listeners"] == 5] == pytest.approx([0.9 / 5] * 5)


def test_an_added_tie_that_is_cut_again_leaves_no_trace(page):
    scene = page.change(ties=[[5, 33, True], [5, 33, False]])
    assert (scene["settings"]["ties"], scene["cleared"]) == ([], "")


def test_other_states_keep_the_experts_and_those_stubborn_on_a_state_that_remains(page):
    flips = [{"round": 5, "true_state": 1}, {"round": 9, "true_state": 2}]
    edits = {"made_expert": {"1": True}, "made_stubborn": {"2": 1, "3": 2}, "events": flips}
    before = page.set_up(n_experts=3, **edits)
    more = page.change(n_states=4)
    assert (more["settings"], more["cleared"]) == (before["settings"] | {"n_states": 4}, "")
    fewer = page.change(n_states=2)
    assert experts(fewer) == experts(before)
    assert fewer["settings"]["made_stubborn"] == {"2": 1}
    assert fewer["cleared"] == "No longer valid, so cleared: 1 stubborn agent and 1 flip."


def test_the_number_of_experts_includes_the_chosen_ones(page):
    page.set_up(n_experts=0, made_expert={"1": True, "17": True, "30": False})
    for total in (3, 9, 33, 2):
        chosen = experts(page.change(n_experts=total))
        assert (len(chosen), chosen & {1, 17, 30}) == (total, {1, 17})
    one = page.change(n_experts=1)
    assert (experts(one), one["cleared"]) == ({1}, "No longer valid, so cleared: 1 chosen expert.")


def test_a_new_seed_keeps_only_the_cuts_of_ties_that_the_new_network_has(page):
    def pairs(scene):
        return set(
            zip(*(scene["ties"][end].tolist() for end in ("listeners", "speakers")), strict=True)
        )

    new, old = (pairs(page.set_up(network="two-communities", seed=seed)) for seed in (2, 1))
    page.change(ties=[[14, 15, False], [*min(old - new), False]])
    scene = page.change(seed=2)
    assert (scene["settings"]["ties"], "1 cut" in scene["cleared"]) == ([[14, 15, False]], True)


def test_a_network_takes_the_size_that_the_box_shows(page):
    page.set_up(network="ring", n_agents=1_000, n_experts=100)
    assert page.change(network="karate")["cleared"] == "There is room for only 34 experts."
    assert len(page.change(network="complete")["names"]) == 34


def test_reading_a_file_another_way_keeps_the_settings_and_follows_agents_by_name(page):
    text = "source,target\na,b\nb,c\nc,a\n"
    names = page.upload("class.csv", text)["names"]
    page.change(seed=9, rule="linear", self_confidence=0.3, made_stubborn={names.index("c"): 1})
    scene = page.upload("class.csv", text, reverse=True)
    kept = [scene["settings"][key] for key in ("seed", "rule", "self_confidence")]
    assert (kept, scene["stubborn"][scene["names"].index("c")]) == ([9, "linear", 0.3], 1)

"""The inspector's numbers give the belief, under every built-in rule."""

import numpy as np
import pytest

from belief_samples.agents import RULES

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


def pooled(scene, inputs, i):
    """What a student would work out from agent i's table."""
    rows = [own["values"][i] for own in inputs["own"]]
    weights, ties = [scene["self_confidence"][i]], scene["ties"]
    if heard := inputs["heard"]:
        hers = np.flatnonzero(ties["listeners"] == i)
        rows += list(heard["values"][hers if heard.get("by_tie") else ties["speakers"][hers]])
        weights += list(ties["weights"][hers])
    rows, weights = np.array(rows), np.array(weights)
    match inputs["pool"]:
        case "alone":
            (belief,) = rows
        case "product":
            belief = np.prod(rows ** weights[:, None], axis=0)
        case "sum":
            belief = weights @ rows
        case "least":
            belief = rows.min(axis=0)
        case "scaled":
            belief = (rows / rows.max(axis=1, keepdims=True)).min(axis=0)
        case "best":
            belief = 1.0 * np.isclose(rows[0], rows[0].max())
        case "vote":
            votes = weights @ rows
            winners = 1.0 * np.isclose(votes, votes.max())
            belief = winners if winners.sum() == 1 else rows[0]
    return belief / belief.sum()


def check(page, scene, rounds):
    for stop in rounds:
        run = page.go_to(min(stop, scene["end"]))["runs"][0]
        worked = [pooled(scene, run["inputs"], i) for i in range(len(scene["names"]))]
        assert np.array(worked) == pytest.approx(run["belief"], abs=1e-9)


@pytest.mark.parametrize("rule", RULES)
def test_the_inputs_give_the_belief(page, rule):
    scene = page.set_up(rule=rule, self_confidence=0.3)
    assert scene["runs"][0]["inputs"] is None
    check(page, scene, [1, 2, 3, 40])


def test_they_do_so_after_a_leap_and_at_a_flip(page):
    scene = page.set_up(events=[{"round": 7, "true_state": 2}])
    check(page, scene, [7, 8, 10**9])


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("belief-samples", {"samples": 3, "forgetting": 0.1}),
        ("min-samples", {"silence": 0.3, "loss": 0.3}),
        ("sampled-linear", {"silence": 0.5}),
        ("majority", {"silence": 0.3, "loss": 0.3}),
    ],
)
def test_they_are_what_really_reached_her(page, rule, options):
    check(page, page.set_up(rule=rule, self_confidence=0.3, **options), [1, 2, 3, 40, 10**7])


def test_alone_hears_nobody(page):
    page.set_up(rule="isolated")
    assert page.play(1)[0]["runs"][0]["inputs"]["heard"] is None

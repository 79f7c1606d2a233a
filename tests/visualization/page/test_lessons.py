"""Each lesson's effect, over the first seeds and not only the one that the page opens on."""

import numpy as np
import pytest

from belief_samples.visualization.page.building import Builder
from belief_samples.visualization.page.lessons import LESSONS
from belief_samples.visualization.page.limits import ALONE
from belief_samples.visualization.page.playback import Playback
from belief_samples.visualization.page.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")


def models(number, seed, variant=None):
    lesson = LESSONS[number]
    changes = lesson.variants[variant] if variant else {}
    settings = Settings.parse(lesson.settings.model_dump() | changes | {"seed": seed})
    return Builder(None, ALONE).models(settings)


def beliefs_at(model, last):
    if model.can_leap:
        model.leap(last)
    else:
        model.advance(min(last, 3_000))
    return model.beliefs[:, model.true_state]


def opening(seed):
    """Round 100,000 is ten seconds into the glide."""
    return beliefs_at(models(0, seed)[0], 10**5).mean() > 0.5


def together(seed):
    alone, social = (beliefs_at(model, 10**15) for model in models(1, seed))
    return alone.max() <= 0.5 + 1e-9 and social.min() > 0.5 and social.mean() > 0.85


def one_round(seed):
    """Within a minute of slow play, agent 1 says B while she favours A."""
    (model,) = models(2, seed)
    for _ in range(27):
        model.advance(1)
        if model.beliefs[1, 0] > 0.5 and model.actions[1] == 1:
            return True
    return False


def herding(seed):
    latest, counting = (beliefs_at(model, 10**12) for model in models(3, seed))
    assert counting.min() > 0.99
    return latest.max() < 0.01


def distance(seed):
    proud, modest = (
        beliefs_at(models(4, seed, variant)[0], 10**12) for variant in LESSONS[4].variants
    )
    return (np.diff(proud) < 0).all() and proud[7] < 0.6 and modest[7] > 0.95


def bridge(seed):
    cut, no_expert, whole = (
        beliefs_at(models(5, seed, variant)[0], 10**15) for variant in LESSONS[5].variants
    )
    undecided = np.append(cut[8:], no_expert)
    return cut[:8].min() > 0.95 and np.abs(undecided - 0.5).max() < 0.1 and whole.min() > 0.6


def cost(seed):
    """The cheaper message is the dearer way to 90%."""
    playback, bits = Playback(models(6, seed)), {}
    while len(bits) < 2:
        playback.go_to(playback.next_round("glide"))
        for track in list(playback.tracks):
            if (summary := track.model.summary())["mean_belief"] >= 0.9:
                bits[track.model.rule.name] = summary["bits_sent"]
                playback.tracks.remove(track)
        assert playback.round < playback.end
    return bits["linear"] < bits["belief-samples"]


def stubborn(seed):
    beliefs = beliefs_at(models(7, seed)[0], 10**15)
    return beliefs[:3].min() > 0.95 and 0.1 < beliefs[3] < 0.9 and beliefs[4:].max() < 0.05


def pooling(seed):
    papers, least = (beliefs_at(model, 10**6) for model in models(8, seed))
    return papers.min() < 0.9 and least.min() > 0.99


@pytest.mark.parametrize(
    "effect", [opening, together, one_round, distance, bridge, cost, stubborn, pooling]
)
def test_the_effect_shows_for_nine_seeds_in_ten(effect):
    shown = [effect(seed) for seed in range(1, 41)]
    assert shown[0]
    assert np.mean(shown) >= 0.9


def test_about_two_seeds_in_three_herd_on_a_falsehood():
    shown = [herding(seed) for seed in range(1, 201)]
    assert shown[0]
    assert 0.58 < np.mean(shown) < 0.75


@pytest.mark.parametrize("flip", [100, 1_000])
def test_exercise_4_counting_recovers_in_the_time_it_had_learnt_and_adaptive_at_once(flip):
    chosen = {"network": "complete", "n_agents": 5, "n_states": 2, "n_experts": 5}
    for seed in range(1, 11):
        settings = Settings(
            **chosen, accuracy=0.9, self_confidence=0.5, versus="adaptive", seed=seed
        )
        waits = []
        for model in Builder(None, ALONE).models(settings):
            model.advance(flip)
            model.true_state = 1
            while model.summary()["mean_belief"] < 0.5:
                model.advance(2)
            waits.append(model.round - flip)
        assert waits[0] == pytest.approx(flip, rel=0.3)
        assert waits[1] <= 20

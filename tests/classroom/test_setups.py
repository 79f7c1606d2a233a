"""The network fits whoever came, and a seat's table says nothing of the truth."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from belief_samples.classroom.game import model_of
from belief_samples.classroom.setups import READY, own_setup
from belief_samples.common.errors import InputError
from belief_samples.model import SocialLearningModel
from belief_samples.model.society.diagnosis import diagnose

EXAMPLES = Path(__file__).parents[2] / "examples" / "scenarios"


def own(folder, text):
    (folder / "mine.toml").write_text(f"version = 1\n{text}")
    return own_setup(folder / "mine.toml")


@pytest.mark.parametrize("name", READY)
@pytest.mark.parametrize(("people", "seats"), [(0, 12), (1, 12), (37, 40), (300, 330)])
def test_a_ready_game_seats_everyone_and_meets_the_theorems_conditions(name, people, seats):
    society = model_of(replace(READY[name], seed=1).scenario(people)).society
    assert society.nodes == tuple(range(1, seats + 1))
    assert diagnose(society).problems == []


def test_the_truth_is_drawn_afresh():
    truths = [
        model_of(replace(READY["weak"], seed=seed).scenario(1)).true_state for seed in range(30)
    ]
    assert 8 <= sum(truths) <= 22


def test_a_small_society_is_repeated_with_numbers_for_names():
    village = SocialLearningModel.from_scenario(EXAMPLES / "weather.toml").society
    text = own_setup(EXAMPLES / "weather.toml").scenario(13)
    society = model_of(text).society
    assert society.trust.toarray() == pytest.approx(np.kron(np.eye(3), village.trust.toarray()))
    for i in range(18):
        assert society.likelihoods[i] == pytest.approx(village.likelihoods[i % 6])
    assert society.true_state == village.true_state
    assert "Ada" not in text


def test_stubborn_seats_do_not_count_as_room_for_people():
    society = model_of(own_setup(EXAMPLES / "stubborn.toml").scenario(7)).society
    assert society.stubborn.tolist() == 2 * [-1, -1, -1, -1, -1, -1, 1]


def test_a_generated_network_without_a_size_grows_with_the_class(tmp_path):
    society = model_of(own(tmp_path, 'network = "ring"').scenario(50)).society
    assert society.n_agents == 55
    assert diagnose(society).problems == []


def test_placed_experts_tables_are_the_same_whatever_is_true(tmp_path):
    tables = [
        model_of(own(tmp_path, f"true_state = {truth}\nseed = 3").scenario(5)).society.likelihoods
        for truth in range(3)
    ]
    assert all((it.table == tables[0].table).all() for it in tables)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rule = "linear"', "'rule'"),
        ("loss = 0.5", "'loss'"),
        ("[[events]]\nround = 3\ntrue_state = 1", "'events'"),
        ("n_states = 7", "7 states, but a phone can show at most 6"),
        ('network = "ring"\nn_agents = 301', "300"),
    ],
)
def test_what_the_game_cannot_honour_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        own(tmp_path, text)

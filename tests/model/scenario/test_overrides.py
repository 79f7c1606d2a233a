from pathlib import Path

import numpy as np
import pytest

from belief_samples.agents import InputError
from belief_samples.model import SocialLearningModel

SCENARIOS = Path(__file__).parents[3] / "examples/scenarios"


@pytest.mark.parametrize("name", ["weather", "sensors", "stubborn", "classroom"])
def test_reordering_the_states_keeps_what_is_said_of_each(name):
    stock = SocialLearningModel.from_scenario(SCENARIOS / f"{name}.toml")
    states = [*stock.states[1:], stock.states[0]]
    model = SocialLearningModel.from_scenario(SCENARIOS / f"{name}.toml", states=states)
    assert states[model.true_state] == stock.states[stock.true_state]
    old, new = stock.society, model.society
    np.testing.assert_array_equal(new.likelihoods.table, np.roll(old.likelihoods.table, -1, axis=1))
    np.testing.assert_array_equal(new.likelihoods.first, old.likelihoods.first)
    np.testing.assert_array_equal(new.likelihoods.spread, old.likelihoods.spread)
    np.testing.assert_allclose(new.log_priors, np.roll(old.log_priors, -1, axis=1))
    held = [[it.states[k] if k >= 0 else None for k in it.stubborn] for it in (old, new)]
    assert held[0] == held[1]


def test_states_may_be_renamed_in_place_but_not_renamed_and_moved():
    path = SCENARIOS / "weather.toml"
    stock = SocialLearningModel.from_scenario(path)
    renamed = SocialLearningModel.from_scenario(path, states="a,b,c")
    np.testing.assert_array_equal(
        renamed.society.likelihoods.table, stock.society.likelihoods.table
    )
    with pytest.raises(InputError, match="only their order, or only their names"):
        SocialLearningModel.from_scenario(path, states=[stock.states[1], "b", "c"])


def test_a_stored_key_that_has_no_effect_is_named_and_the_file_opens(tmp_path):
    (path := tmp_path / "old.toml").write_text("n_agents = 12\ndelta = 0.5")
    with pytest.warns(UserWarning, match="old.toml: n_agents has no effect"):
        assert len(SocialLearningModel.from_scenario(path).nodes) == 34
    model = SocialLearningModel.from_scenario(path, network="ring", rule="adaptive")
    assert (len(model.nodes), model.delta) == (12, 0.5)

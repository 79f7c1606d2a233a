import dataclasses
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import RULES, Gaussian, InputError, LearningAgent
from belief_samples.model import SocialLearningModel
from belief_samples.model.checkpoint import npz_file


def started(**arguments):
    model = SocialLearningModel(
        nx.cycle_graph(["007", (1, ("a", 2)), 3, 2.5], nx.DiGraph),
        likelihoods={"007": [[0.6, 0.4], [0.2, 0.8], [0.6, 0.4]], 3: Gaussian([0, 0, 1], 3)},
        priors={3: [0.2, 0.3, 0.5]},
        self_confidence={3: 0.4},
        stubborn={2.5: "b"},
        states="a,b,c",
        rounds_per_step=7,
        collect_agents=True,
        rng=9,
        **arguments,
    )
    model.step()
    model.step()
    return model


def assert_carry_on_alike(*models):
    for model in models:
        model.step()
        if model.can_leap:
            model.leap(10**12)
        model.step()
    one, other = models
    assert (one.nodes, one.steps, one.time) == (other.nodes, other.steps, other.time)
    np.testing.assert_array_equal(one.log_beliefs, other.log_beliefs)
    np.testing.assert_array_equal(one.society.log_priors, other.society.log_priors)
    for rows in ("get_model_vars_dataframe", "get_agent_vars_dataframe"):
        pd.testing.assert_frame_equal(*(getattr(m.datacollector, rows)() for m in models))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", RULES)
def test_a_loaded_model_carries_on_bit_for_bit(rule, tmp_path):
    model = started(rule=rule, delta=0.3)
    model.true_state = "c"
    model.save(tmp_path / "run")
    assert_carry_on_alike(model, SocialLearningModel.load(tmp_path / "run"))


def test_in_a_new_process(tmp_path):
    model = started()
    model.leap(10**6)
    model.save(tmp_path / "run")
    script = (
        "from belief_samples.model import SocialLearningModel as M;"
        "m = M.load('run'); m.advance(500); m.leap(10**9); m.save('run')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    model.advance(500)
    model.leap(10**9)
    assert_carry_on_alike(model, SocialLearningModel.load(tmp_path / "run"))


def test_a_format_1_file_still_opens():
    stored = SocialLearningModel.load(Path(__file__).with_name("checkpoint-format-1.npz"))
    fresh = started()
    assert (stored.nodes, stored.states, stored.steps) == (fresh.nodes, fresh.states, 2)
    for model in (stored, fresh):
        model.advance(100)
    np.testing.assert_array_equal(stored.counts, fresh.counts)
    np.testing.assert_allclose(stored.beliefs, fresh.beliefs, rtol=1e-12)


class Moody(LearningAgent):
    def __init__(self, model):
        super().__init__(model)
        self.mood = np.zeros(3)

    def declare(self):
        self.mood += self.rng.random(3) * self.random.random()
        self.action = self.mood.argmax()


def test_own_code_is_asked_for_and_its_attributes_come_back(tmp_path):
    own = {"rule": dataclasses.replace(RULES["linear"], name="mine"), "agent_class": {3: Moody}}
    model = started(**own)
    model.save(tmp_path / "run")
    with pytest.raises(InputError, match="your own rule 'mine'"):
        SocialLearningModel.load(tmp_path / "run")
    with pytest.raises(InputError, match="class Moody"):
        SocialLearningModel.load(tmp_path / "run", rule=own["rule"])
    loaded = SocialLearningModel.load(tmp_path / "run", **own)
    assert_carry_on_alike(model, loaded)
    np.testing.assert_array_equal(model.agents[2].mood, loaded.agents[2].mood)


def test_a_subclass_of_the_model_must_be_opened_as_itself(tmp_path):
    class Tallying(SocialLearningModel):
        def step(self):
            super().step()
            self.tally = getattr(self, "tally", 0) + 1

    model = Tallying(rng=0)
    model.step()
    model.save(tmp_path / "run")
    assert Tallying.load(tmp_path / "run").tally == 1
    with pytest.raises(InputError, match="holds a Tallying"):
        SocialLearningModel.load(tmp_path / "run")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    model = started()
    model.save(tmp_path / "run")
    before = (tmp_path / "run").read_bytes()

    def fill_the_disk(file, array, **options):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(tmp_path / "run")
    model.note = object()
    with pytest.raises(InputError, match="Cannot save"):
        model.save(tmp_path / "run")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_damage_is_reported_or_harmless(tmp_path):
    model, path = started(), tmp_path / "run"
    model.save(path)
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for cut in (b"", b"words", whole[:100], whole[:-30]):
        path.write_bytes(cut)
        with pytest.raises(InputError, match="is damaged"):
            SocialLearningModel.load(path)
    reported = 0
    for position in rng.integers(len(whole), size=300):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << rng.integers(8)
        path.write_bytes(damaged)
        try:
            loaded = SocialLearningModel.load(path)
        except InputError:
            reported += 1
        else:
            assert_carry_on_alike(started(), loaded)
    assert reported > 200


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(npz_file, "VERSION", 99)
        started().save(tmp_path / "run")
    with pytest.raises(InputError, match="format 99"):
        SocialLearningModel.load(tmp_path / "run")

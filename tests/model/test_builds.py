"""The general build serves at once, and the run does not depend on which build played it."""

import os
import subprocess
import sys

import numpy as np
import pytest

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel
from belief_samples.model.engine import builds
from belief_samples.model.engine.builds import Choice
from belief_samples.model.engine.general import GENERAL
from belief_samples.model.engine.loop import build_loop

SPEECH = {"samples": 3, "sharpness": 2.0, "lapse": 0.1, "silence": 0.2}
CASES = [
    *({"rule": rule} for rule in RULES),
    {"n_states": 5, **SPEECH},
    {"rule": "min-samples", "forgetting": 0.1, "samples": 200},
    {"loss": 0.3, "forgetting": {1: 0.1}, **SPEECH},
    {"rule": "majority", "loss": 0.3, "n_states": 2},
    {"rule": "linear", "likelihoods": {...: Gaussian([0, 9, 20], 1)}, "self_confidence": 0.999},
]


def played_by(build_of, **arguments):
    model = SocialLearningModel("small-world", 300, stubborn={7: 0}, rng=2, **arguments)
    engine = model.engine
    engine._loop = Choice(build_loop, engine.variant)
    engine._loop.call = build_loop(build_of(engine))
    model.advance(150)
    return engine


@pytest.mark.parametrize(
    "arguments", CASES, ids=lambda case: " ".join(map(str, case.values()))[:40]
)
def test_both_builds_give_the_same_bits(arguments):
    general = played_by(lambda engine: GENERAL, **arguments).snapshot()
    specialised = played_by(lambda engine: engine.variant, **arguments).snapshot()
    assert general["clock"] == 150
    for name, array in general.items():
        np.testing.assert_array_equal(array, specialised[name], name)


NO_COMPILING = """
from numba.core import event
from belief_samples.agents import RULES
from belief_samples.model import SocialLearningModel

with event.install_recorder("numba:compile") as recorder:
    for rule in RULES:
        for n_states in (2, 7, 40):
            model = SocialLearningModel(rule=rule, n_states=n_states, lapse=0.1, rng=0)
            model.advance(5)
            model.summary()
            if model.can_leap:
                SocialLearningModel(rule=rule, n_states=n_states, rng=0).leap(1_100)
    SocialLearningModel(loss=0.5, n_states=6, rng=0).leap(1_100)
print(sum(it.is_start for _, it in recorder.buffer))
"""


def test_after_the_first_launch_no_built_in_choice_compiles():
    printed = subprocess.check_output([sys.executable, "-c", NO_COMPILING], text=True)
    assert printed.split() == ["0"]


def test_a_long_run_changes_to_a_build_that_another_process_compiled(monkeypatch):
    model, reference = (SocialLearningModel(rule="isolated", n_states=11, rng=3) for _ in "ab")
    variant = model.engine.variant
    # A key that no earlier run has left on disk.
    prepared = type(variant.prepared)(**vars(variant.prepared) | {"key": f"test_{os.getpid()}"})
    choice = model.engine._loop = Choice(build_loop, variant._replace(prepared=prepared))
    specialised = build_loop(choice._variant)
    monkeypatch.setattr(builds, "WORTH_BUILDING_SECONDS", 0)
    monkeypatch.setattr(builds.multiprocessing, "parent_process", lambda: None)
    monkeypatch.setattr(Choice, "_latest", None)

    model.advance(10)
    assert not specialised.signatures
    assert choice._compiler.wait() == 0
    model.advance(10)
    model.advance(10)
    assert choice.call is specialised
    assert len(specialised.stats.cache_hits) == 1
    reference.advance(30)
    np.testing.assert_array_equal(model.log_beliefs, reference.log_beliefs)

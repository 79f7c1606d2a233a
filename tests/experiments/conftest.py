import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest
import tomli_w

from belief_samples.experiments import load_results, run_sweep
from belief_samples.experiments.sweep.experiment import Experiment

SWEEP = {
    "model": {"network": "small-world", "n_agents": 20},
    "sweep": {"self_confidence": [0.1, 0.3]},
    "run": {"rounds": 1_000, "replicates": 30, "seed": 3, "per_decade": 2, "per_agent": True},
}
GATE = """
import os, time

def gate(model):
    while model.seed >= {first_held_seed} and os.path.exists({path!r}):
        time.sleep(0.02)
    return 0
"""


class GatedSweep:
    """A sweep of 60 runs whose last 20 can be held back, so that it has a middle to interrupt."""

    def __init__(self, folder):
        self.file, self.code, self.gate = folder / "sweep.toml", folder / "gate.py", folder / "shut"
        seed = Experiment.of(SWEEP, None).seed(20)
        self.code.write_text(GATE.format(first_held_seed=seed, path=str(self.gate)), "utf-8")
        self.file.write_text(tomli_w.dumps(SWEEP | {"run": SWEEP["run"] | {"measures": ["gate"]}}))
        self.undisturbed = folder / "out"
        self.run(self.undisturbed)

    def command(self, out, *options):
        return "belief_samples.cli", "sweep", self.file, "--code", self.code, "--out", out, *options

    def run(self, out, workers=1):
        return run_sweep(self.file, out, code=self.code, workers=workers, progress=False)

    def release(self):
        self.gate.unlink()

    def assert_undisturbed(self, out):
        for agents in (False, True):
            tables = (load_results(folder, agents=agents) for folder in (out, self.undisturbed))
            pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.fixture
def held_sweep(tmp_path_factory):
    sweep = GatedSweep(tmp_path_factory.mktemp("held"))
    sweep.gate.touch()
    return sweep


@pytest.fixture
def start():
    """Starts `python -m ...` in a process group of its own, and ends whatever outlives the test."""
    started = []

    def start(module, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [sys.executable, "-m", module, *map(str, arguments)]
        started.append(psutil.Popen(command, text=True, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.communicate()


@pytest.fixture
def wait_until():
    def wait_until(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)

    return wait_until

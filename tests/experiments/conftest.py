import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
import tomli_w

from belief_samples.experiments import load_results, run_sweep

# Several seconds of work, so that there is a middle to interrupt.
LONG = {
    "model": {"network": "small-world", "n_agents": 20},
    "sweep": {"self_confidence": [0.1, 0.3]},
    "run": {"rounds": 50_000, "replicates": 150, "seed": 3, "per_decade": 2, "per_agent": True},
}


@pytest.fixture(scope="session")
def long_sweep(tmp_path_factory):
    """A sweep file, and the run and agent rows that it gives in one undisturbed process."""
    folder = tmp_path_factory.mktemp("long")
    file = folder / "sweep.toml"
    file.write_text(tomli_w.dumps(LONG))
    run_sweep(file, folder / "out", workers=1, progress=False)
    return file, load_results(folder / "out"), load_results(folder / "out", agents=True)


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

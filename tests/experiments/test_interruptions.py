"""Real signals and a real write failure, aimed at the real command."""

import os
import signal

import psutil
import pytest

from belief_samples.agents import InputError
from belief_samples.experiments import IncompleteResultsWarning, load_results


@pytest.fixture
def process(start, held_sweep, tmp_path, wait_until):
    """The running command, once it has saved some runs."""
    process = start(*held_sweep.command(tmp_path, "--workers", 2))
    wait_until(lambda: list(tmp_path.glob("runs/part-*.parquet")))
    return process


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def saved_runs(folder):
    with pytest.warns(IncompleteResultsWarning):
        results = load_results(folder)
    rows_per_run = results.groupby(["self_confidence", "replicate"]).size()
    assert set(rows_per_run) == {results["round"].nunique()}
    return len(rows_per_run)


@pytest.mark.parametrize("how", [pytest.param("ctrl-c", marks=pytest.mark.posix), "kill-9"])
def test_a_stopped_sweep_leaves_no_worker_and_resumes(
    how, process, held_sweep, tmp_path, wait_until
):
    workers = process.children(recursive=True)
    assert len(workers) >= 2
    with pytest.raises(InputError, match="Another sweep"):
        held_sweep.run(tmp_path)

    if how == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
        _, errors = process.communicate()
        assert process.returncode == 130
        assert "to resume" in errors
        assert "Traceback" not in errors
    else:
        process.kill()
    wait_until(lambda: not any(map(alive, workers)), seconds=20)

    saved = saved_runs(tmp_path)
    held_sweep.release()
    report = held_sweep.run(tmp_path)
    assert (report.reused, report.played) == (saved, 60 - saved)
    held_sweep.assert_undisturbed(tmp_path)


def test_a_killed_worker_costs_no_run(process, held_sweep, tmp_path):
    max(process.children(recursive=True), key=lambda child: child.cpu_times().user).kill()
    held_sweep.release()
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert "60 of 60 runs" in output
    assert "left]" in errors
    held_sweep.assert_undisturbed(tmp_path)


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit a process that is running.")
def test_a_full_disk_stops_the_sweep_and_loses_nothing(process, held_sweep, tmp_path, wait_until):
    workers = process.children(recursive=True)
    # From now on the system cuts every file short, as a full disk would.
    process.rlimit(psutil.RLIMIT_FSIZE, (2_000, 2_000))
    held_sweep.release()
    _, errors = process.communicate()
    assert process.returncode == 2
    assert "Cannot write" in errors
    assert "Traceback" not in errors
    wait_until(lambda: not any(map(alive, workers)), seconds=20)
    assert not list(tmp_path.rglob("*.tmp"))

    saved = saved_runs(tmp_path)
    assert held_sweep.run(tmp_path, workers=2).reused == saved
    held_sweep.assert_undisturbed(tmp_path)

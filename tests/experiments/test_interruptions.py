"""Real signals and a real write failure, aimed at the real command."""

import os
import resource
import signal

import pandas as pd
import psutil
import pytest

from belief_samples.agents import InputError
from belief_samples.experiments import IncompleteResultsWarning, load_results, run_sweep


@pytest.fixture
def sweep(start, long_sweep, tmp_path):
    def sweep(**options):
        arguments = ["sweep", long_sweep[0], "--out", tmp_path, "--workers", 2]
        return start("belief_samples.cli", *arguments, **options)

    return sweep


def parts(folder):
    return len(list(folder.glob("runs/part-*.parquet")))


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


def assert_undisturbed(folder, long_sweep):
    pd.testing.assert_frame_equal(load_results(folder), long_sweep[1], check_exact=True)
    pd.testing.assert_frame_equal(
        load_results(folder, agents=True), long_sweep[2], check_exact=True
    )


@pytest.mark.parametrize("how", ["ctrl-c", "kill-9"])
def test_a_stopped_sweep_leaves_no_worker_and_resumes(how, sweep, long_sweep, tmp_path, wait_until):
    process = sweep()
    wait_until(lambda: parts(tmp_path))
    workers = process.children(recursive=True)
    assert len(workers) >= 2
    with pytest.raises(InputError, match="Another sweep"):
        run_sweep(long_sweep[0], tmp_path, workers=1)

    if how == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
        _, errors = process.communicate()
        assert process.returncode == 130
        assert "resumes" in errors
        assert "Traceback" not in errors
    else:
        process.kill()
    wait_until(lambda: not any(map(alive, workers)), seconds=20)

    saved = saved_runs(tmp_path)
    report = run_sweep(long_sweep[0], tmp_path, workers=1, progress=False)
    assert (report.reused, report.played) == (saved, 300 - saved)
    assert_undisturbed(tmp_path, long_sweep)


def test_a_killed_worker_costs_no_run(sweep, long_sweep, tmp_path, wait_until):
    process = sweep()
    wait_until(lambda: parts(tmp_path))
    max(process.children(), key=lambda child: child.cpu_times().user).kill()
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert "300 of 300 runs" in output
    assert "left]" in errors
    assert_undisturbed(tmp_path, long_sweep)


def test_a_full_disk_stops_the_sweep_and_loses_nothing(sweep, long_sweep, tmp_path, wait_until):
    process = sweep()
    wait_until(lambda: parts(tmp_path))
    workers = process.children(recursive=True)
    # From now on the system cuts every file short, as a full disk would.
    process.rlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))
    _, errors = process.communicate()
    assert process.returncode == 2
    assert "Cannot write" in errors
    assert "Traceback" not in errors
    wait_until(lambda: not any(map(alive, workers)), seconds=20)
    assert not list(tmp_path.rglob("*.tmp"))

    saved = saved_runs(tmp_path)
    assert run_sweep(long_sweep[0], tmp_path, workers=2, progress=False).reused == saved
    assert_undisturbed(tmp_path, long_sweep)

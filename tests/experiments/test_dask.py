"""A real scheduler and two real workers, on loopback."""

import json
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client

from belief_samples.experiments import load_results, run_sweep
from belief_samples.experiments.sweep.pools import DaskPool


@pytest.fixture
def cluster(start, wait_until, tmp_path):
    elsewhere = tmp_path / "cluster"
    elsewhere.mkdir()
    file = elsewhere / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"cwd": elsewhere, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    scheduler = start("dask", "scheduler", "--port", 0, "--scheduler-file", file, *common, **quiet)
    wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    address = json.loads(file.read_text())["address"]
    options = ["--nthreads", 1, "--no-nanny", "--local-directory", elsewhere]
    workers = [start("dask", "worker", address, *options, *common, **quiet) for _ in range(2)]
    with Client(address) as client:
        client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers, client=client)


def test_losing_a_worker_changes_nothing(cluster, start, long_sweep, tmp_path, wait_until):
    file, runs, agents = long_sweep
    out = tmp_path / "out"
    sweep = start("belief_samples.cli", "sweep", file, "--out", out, "--scheduler", cluster.address)
    wait_until(lambda: list(out.glob("runs/part-*")) and all(cluster.client.processing().values()))
    cluster.workers[0].kill()
    assert sweep.poll() is None
    _, errors = sweep.communicate()
    assert sweep.returncode == 0, errors
    assert len(cluster.client.nthreads()) == 1
    pd.testing.assert_frame_equal(load_results(out), runs, check_exact=True)
    pd.testing.assert_frame_equal(load_results(out, agents=True), agents, check_exact=True)


def test_losing_the_scheduler_keeps_what_is_done(cluster, start, long_sweep, tmp_path, wait_until):
    out = tmp_path / "out"
    options = ["--out", out, "--scheduler", cluster.address, "--quiet"]
    sweep = start("belief_samples.cli", "sweep", long_sweep[0], *options)
    wait_until(lambda: list(out.glob("runs/part-*")))
    cluster.client.close()
    cluster.scheduler.kill()
    _, errors = sweep.communicate()
    assert sweep.returncode == 2
    assert "the same command resumes" in errors
    assert "Traceback" not in errors
    assert run_sweep(long_sweep[0], out, workers=1, progress=False).reused > 0
    pd.testing.assert_frame_equal(load_results(out), long_sweep[1], check_exact=True)


def test_workers_need_none_of_our_files(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ties = tmp_path / "ties.csv"
    ties.write_text("source,target\nAna,Ben\nBen,Cy\nCy,Ana\n")
    experiment = {"model": {"network": "ties.csv"}, "run": {"rounds": 100, "replicates": 8}}
    run_sweep(experiment, "here", workers=1, progress=False)

    submit = DaskPool.submit

    def submit_without_the_file(pool, task):
        ties.unlink(missing_ok=True)
        return submit(pool, task)

    monkeypatch.setattr(DaskPool, "submit", submit_without_the_file)
    assert run_sweep(experiment, "there", scheduler=cluster.address, progress=False).played == 8
    assert not ties.exists()
    pd.testing.assert_frame_equal(load_results("there"), load_results("here"), check_exact=True)

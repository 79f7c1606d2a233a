"""A real scheduler and two real workers, on loopback."""

import json
import os
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client, LocalCluster, Scheduler

from belief_samples.agents import InputError
from belief_samples.experiments import load_results, run_sweep
from belief_samples.experiments.sweep import sealing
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


def test_losing_a_worker_changes_nothing(cluster, start, held_sweep, tmp_path, wait_until):
    out = tmp_path / "out"
    sweep = start(*held_sweep.command(out, "--scheduler", cluster.address))
    wait_until(lambda: list(out.glob("runs/part-*")) and all(cluster.client.processing().values()))
    cluster.workers[0].kill()
    assert sweep.poll() is None
    held_sweep.release()
    _, errors = sweep.communicate()
    assert sweep.returncode == 0, errors
    assert len(cluster.client.nthreads()) == 1
    held_sweep.assert_undisturbed(out)


def test_losing_the_scheduler_keeps_what_is_done(cluster, start, held_sweep, tmp_path, wait_until):
    out = tmp_path / "out"
    impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    sweep = start(
        *held_sweep.command(out, "--scheduler", cluster.address, "--quiet"), env=impatient
    )
    wait_until(lambda: list(out.glob("runs/part-*")))
    cluster.client.close()
    cluster.scheduler.kill()
    _, errors = sweep.communicate()
    assert sweep.returncode == 2
    assert "Run the same command to resume" in errors
    assert "Traceback" not in errors
    held_sweep.release()
    assert held_sweep.run(out).reused > 0
    held_sweep.assert_undisturbed(out)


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


def test_a_worker_under_another_python_refuses_and_lives(cluster, monkeypatch):
    def crash():
        os.abort()  # as code that another Python compiled would

    monkeypatch.setattr(sealing, "SOFTWARE", "belief-samples under Python 3.99")
    with closing(DaskPool(cluster.address)) as pool, pytest.raises(InputError, match=r"3\.99"):
        pool.result(pool.submit(crash))
    assert len(cluster.client.nthreads()) == 2


def test_an_older_scheduler_is_refused_and_leaves_no_client_open(tmp_path, monkeypatch):
    def identity(self, **unknown):
        raise TypeError("identity() got an unexpected keyword argument 'n_workers'")

    monkeypatch.setattr(Scheduler, "identity", identity)
    clients, start = [], Client.start
    monkeypatch.setattr(Client, "start", lambda it, **kw: clients.append(it) or start(it, **kw))
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as old, pytest.raises(InputError, match="same version of Dask"):
        run_sweep({"run": {"rounds": 1}}, tmp_path, scheduler=old.scheduler_address)
    assert [client.status for client in clients] == ["closed"]


@pytest.mark.parametrize("address", ["nonsense://127.0.0.1", 8786])
def test_a_wrong_address_is_refused(address, tmp_path):
    with pytest.raises(InputError, match="Cannot use the Dask scheduler"):
        run_sweep({"run": {"rounds": 1}}, tmp_path, scheduler=address)

"""What differs on Windows and macOS, and in other installations, imitated on any system."""

import importlib.metadata
import json
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest

from belief_samples.cli.main import main
from belief_samples.experiments import run_sweep

TIES = "source,target\nŞule,Ana\nAna,Şule\n"


@pytest.fixture(autouse=True)
def beside_a_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ties.csv").write_text(TIES, "utf-8")


def run(words):
    return main(words.split())


def test_redirected_output_keeps_a_name_that_the_systems_encoding_lacks():
    command = [sys.executable, "-m", "belief_samples.cli", "check", "ties.csv", "--experts", "2"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output([*command, "--brief"], env=environment)
    assert "Şule" in output.decode()


def test_a_table_has_the_mark_that_excel_needs_unless_it_is_ascii():
    words = "simulate ties.csv --rounds 1 --csv run.csv"
    assert run(f"{words} --per-agent") == 0
    assert Path("run.csv").read_bytes().startswith(b"\xef\xbb\xbfround,")
    assert set(pd.read_csv("run.csv")["node"]) == {"Şule", "Ana"}
    assert run(words) == 0
    assert Path("run.csv").read_bytes().startswith(b"round,")


def test_a_table_that_excel_holds_open_is_refused_before_the_run(monkeypatch, capsys):
    assert run("simulate --rounds 1 --csv run.csv") == 0
    capsys.readouterr()
    open_file = Path.open

    def refuse_writing(path, mode="r", *arguments, **options):
        if path.name == "run.csv" and not mode.startswith("r"):
            raise PermissionError(13, "Permission denied", str(path))
        return open_file(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse_writing)
    assert run("simulate --rounds 2 --csv run.csv") == 2
    assert "has the file open, close it" in capsys.readouterr().err
    assert pd.read_csv("run.csv")["round"].max() == 1


def test_outputs_whose_names_differ_only_in_case_are_refused(capsys):
    assert run("simulate --csv Run --save run") == 2
    assert "this run uses" in capsys.readouterr().err


def test_a_tilde_that_the_shell_left_means_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert run("simulate ~/ties.csv --rounds 1 --csv ~/run.csv") == 0
    assert Path("run.csv").is_file()
    assert run("simulate ~/ties.csv --csv ties.csv --overwrite") == 2
    assert Path("ties.csv").read_text("utf-8") == TIES


def test_a_sweep_records_a_windows_path_so_that_any_system_reads_it():
    Path("data").mkdir()
    Path("ties.csv").rename("data/ties.csv")
    sweep = {"model": {"network": PureWindowsPath(r"data\ties.csv")}, "run": {"rounds": 1}}
    run_sweep(sweep, "out", workers=1, progress=False)
    manifest = json.loads(Path("out/experiment.json").read_bytes())
    assert manifest["design"]["model"]["network"] == "data/ties.csv"


def test_the_page_names_a_widget_library_under_which_it_would_be_blank(monkeypatch, capsys):
    monkeypatch.setattr(importlib.metadata, "version", lambda name: "1.11.2")
    assert run("app --no-open --port 0") == 2
    assert "needs ipyvue 3, but version 1.11.2" in capsys.readouterr().err

import dataclasses
import signal
import subprocess
import sys
import time

import networkx as nx
import pandas as pd
import pytest

from belief_samples.agents import RULES
from belief_samples.cli import options, reading
from belief_samples.cli.main import COMMANDS, main
from belief_samples.model import NETWORKS, SocialLearningModel
from belief_samples.model.files import ReadOptions


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(words):
    return main(["simulate", *words.split()])


def test_summary_and_csv_are_the_models(capsys):
    assert simulate("--network ring --agents 5 --rounds 1,500 --seed 2 --csv run.csv") == 0
    model = SocialLearningModel("ring", 5, rng=2)
    model.advance(1_500)
    assert f"1,500  {model.summary()['mean_belief']:11.4f}" in capsys.readouterr().out
    assert pd.read_csv("run.csv").iloc[-1].to_dict() == pytest.approx(model.summary())


def test_a_leap_is_recorded_at_log_spaced_rounds_and_labelled(capsys):
    assert simulate("--rounds 1e12 --leap --csv run.csv") == 0
    rows = pd.read_csv("run.csv").set_index("round")
    assert {10**power for power in range(13)} < set(rows.index)
    assert (rows["leaped"] == (rows.index > 1_000)).all()
    assert "approximate" in capsys.readouterr().out


def test_resuming_gives_the_unbroken_run():
    simulate("--rounds 300 --seed 1 --states a,b --stubborn 3=b --save half")
    simulate("--rounds 900 --resume half --csv resumed.csv")
    simulate("--rounds 900 --seed 1 --states a,b --stubborn 3=b --csv whole.csv")
    assert pd.read_csv("resumed.csv").iloc[-1].equals(pd.read_csv("whole.csv").iloc[-1])
    assert simulate("--rounds 900 --resume half --csv whole.csv") == 2
    assert pd.read_csv("whole.csv")["round"][0] == 1


def test_a_misspelt_flag_gets_a_suggestion(capsys):
    with pytest.raises(SystemExit):
        simulate("--self-confidnce=0.3")
    assert "Did you mean --self-confidence?" in capsys.readouterr().err


def test_node_names_stay_text_in_a_spreadsheet():
    nx.write_graphml(nx.Graph([("=1+1", "Zoë")]), "ties.graphml")
    assert simulate("ties.graphml --rounds 1 --csv run.csv --per-agent") == 0
    rows = pd.read_csv("run.csv")
    assert rows["node"].tolist() == ["'=1+1", "Zoë"]
    assert rows["belief_0"].mean() == pytest.approx(rows["mean_belief"][0])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--rounds 1e13", "Add --leap"),
        ("--rounds 1e13 --rule linear", "'linear' cannot leap. Ask for fewer"),
        ("--rounds 0", "rounds must be from 1"),
        ("--leap --rule linear", "cannot leap"),
        ("--rule liner", "Did you mean 'linear'"),
        ("--network karat", "Did you mean 'karate'"),
        ("missing.csv", "missing.csv"),
        ("--self-confidence 2", "self_confidence"),
        ("--stubborn 3", "NODE=STATE"),
        ("--mutual", "applies to a network file"),
        ("--csv nowhere/run.csv", "cannot write"),
        ("--resume old --seed 1", "from the checkpoint"),
    ],
)
def test_a_users_error_is_one_line(words, message, capsys):
    assert simulate(words) == 2
    (error,) = [line for line in capsys.readouterr().err.splitlines() if "Compiling" not in line]
    assert error.startswith("error: ")
    assert message in error


@pytest.mark.posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_shows_progress_and_keeps_the_run(stop):
    words = ["simulate", "--rounds", "1e13", "--exact", "--csv", "run.csv", "--save", "run"]
    command = [sys.executable, "-m", "belief_samples.cli", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while "left" not in process.stderr.readline():
            assert process.poll() is None
        time.sleep(0.1)
        process.send_signal(stop)
        assert "Stopped at round" in process.stderr.read()
    assert process.returncode == 130
    assert pd.read_csv("run.csv")["round"].iloc[-1] == SocialLearningModel.load("run").round


def test_help_is_true_and_imports_nothing_heavy():
    assert (", ".join(NETWORKS), ", ".join(RULES)) == (options.NETWORKS, options.RULES)
    assert list(reading.FLAGS) == [option.name for option in dataclasses.fields(ReadOptions)]
    command = [sys.executable, "-X", "importtime", "-m", "belief_samples.cli", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in result.stdout for name in COMMANDS)
    assert "numpy" not in result.stderr


def test_rows_from_before_a_new_truth_say_so(capsys):
    assert simulate("--states rain,sun --event 50:true_state=sun --rounds 100 --seed 1") == 0
    rows = capsys.readouterr().out.splitlines()[3:6]
    assert ["the true state was 'rain'" in row for row in rows] == [True, True, False]

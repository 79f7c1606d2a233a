"""No flag is ignored, and no command writes over what it did not make."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from belief_samples.cli.main import main
from belief_samples.experiments import run_sweep
from belief_samples.model import SocialLearningModel


@pytest.fixture(autouse=True)
def among_the_scenarios(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples/scenarios", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(words):
    return main(words.split())


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate --agents 500", "--agents would have no effect: 'karate'"),
        ("check classroom-survey.csv --agents 5", "--agents would have no effect"),
        ("simulate weather.toml --accuracy 7", "--accuracy would have no effect"),
        ("simulate sensors.toml --rule linear --delta 0.5", "--delta would have no effect"),
        ("simulate --states " + "9" * 5000, "n_states must be from 2"),
        ("simulate classroom.toml --csv classroom-survey.csv --overwrite", "this run uses"),
        ("simulate classroom.toml --save ./classroom-likelihoods.csv", "this run uses"),
        ("simulate --csv weather.toml", "add --overwrite"),
        ("simulate --csv same --save same", "this run uses"),
    ],
    ids=lambda text: text[:40],
)
def test_refused_with_the_remedy(words, message, capsys):
    before = files()
    assert run(words) == 2
    assert message in capsys.readouterr().err
    assert files() == before


def test_a_scenarios_own_keys_give_way_to_flags(capsys):
    assert run("simulate sensors.toml --rule linear --rounds 5") == 0
    assert "rule linear" in capsys.readouterr().out


def test_only_its_own_run_or_overwrite_replaces_a_checkpoint():
    assert run("simulate --rounds 500 --save run --csv run.csv") == 0
    assert run("simulate --rounds 5 --save run") == 2
    assert run("simulate --rounds 600 --resume run --save run") == 0
    assert SocialLearningModel.load("run").round == 600
    assert run("simulate --rounds 5 --save run --overwrite") == 0
    assert run("simulate --rounds 7 --csv run.csv") == 0
    assert (SocialLearningModel.load("run").round, pd.read_csv("run.csv")["round"].max()) == (5, 7)


@pytest.mark.parametrize(
    ("flags", "leaped"), [("", True), ("--exact", False), ("--rule linear", False)]
)
def test_a_scenarios_leap_factor_asks_for_leaps(flags, leaped):
    Path("far.toml").write_text("leap_factor = 10")
    assert run(f"simulate far.toml --csv run.csv {flags}") == 0
    assert pd.read_csv("run.csv")["leaped"].any() == leaped


def test_running_out_of_memory_is_one_line(monkeypatch, capsys):
    def exhaust(*arguments):
        raise MemoryError

    monkeypatch.setattr(SocialLearningModel, "advance", exhaust)
    assert run("simulate") == 2
    assert "error: The command ran out of memory" in capsys.readouterr().err


def test_verify_leaves_someone_elses_report(capsys):
    Path("claims.md").write_text("My own claims")
    assert run("verify --out .") == 2
    assert "add --overwrite" in capsys.readouterr().err
    assert Path("claims.md").read_text() == "My own claims"


def test_a_figure_of_a_selection_leaves_the_whole_one():
    sweep = {"sweep": {"rule": ["linear", "min"]}, "run": {"rounds": 10}}
    run_sweep(sweep, "out", workers=1, progress=False)
    plot = "plot out --figure learning --format svg"
    run(plot)
    whole = files()
    assert run(f"{plot} --where rule=min") == 0
    assert files().keys() - whole.keys() == {Path("out/figures/learning_rule=min.svg")}
    assert whole.items() <= files().items()
    assert run("plot out --figure error --column min_belief") == 2

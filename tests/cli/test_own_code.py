"""Options and a user's code, from scenario files, sweep files and the command line."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from belief_samples.agents import InputError
from belief_samples.cli.main import main
from belief_samples.experiments import load_results, replay, rounds_to_reach, run_sweep
from belief_samples.model import SocialLearningModel

MINE = """
from belief_samples.agents import LearningAgent, Rule, weighted_average

open("was-run", "w").close()
FLOOR = 0.0

def update(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
    for state in range(minds.n_states):
        minds.score[i, state] = minds.power * minds.score[i, state] + FLOOR

eager = Rule("eager", update, parameters={"power": 2.0})

class Loud(LearningAgent):
    def declare(self):
        self.action = 1

def spread(model):
    return model.beliefs[:, 0].std()
"""
STUDY = """
[model]
agent_class = { 0 = "Loud" }
[sweep]
rule = ["belief-samples", "eager"]
power = [1, 3]
[run]
rounds = 25
every = 10
measures = ["spread"]
"""


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    Path("study.toml").write_text(STUDY)
    code = runpy.run_path("mine.py")
    Path("was-run").unlink()
    return code


def run(words):
    return main(words.split())


def assert_last_row_is(model, rounds):
    model.advance(rounds)
    assert pd.read_csv("run.csv").iloc[-1].to_dict() == pytest.approx(model.summary(), rel=1e-14)


def test_flags_and_scenario_keys_give_the_models_options():
    options = {"samples": 2, "sharpness": {...: np.inf, 3: -1}, "lapse": 0.1, "loss": {0: 0.5}}
    options["events"] = [
        {"round": 10, "true_state": 1, "stubborn": {1: 2, 2: 0}, "network": "ring"}
    ]
    flags = "--samples 2 --sharpness inf --sharpness 3=-1 --lapse 0.1 --loss 0=0.5"
    flags += " --event 10:true_state=1"
    flags += " --event 10:stubborn=1=2 --event 1e1:stubborn=2=0 --event 10:network=ring"
    Path("same.toml").write_text(
        "samples = 2\nlapse = 0.1\nloss = { 0 = 0.5 }\nsharpness = { everyone = inf, liars = -1 }\n"
        "groups = { liars = [3] }\n"
        "[[events]]\nround = 10\ntrue_state = 1\nnetwork = 'ring'\nstubborn = { 1 = 2, 2 = 0 }"
    )
    for society in (flags, "same.toml"):
        assert run(f"simulate {society} --seed 1 --rounds 30 --every 12 --csv run.csv") == 0
        assert pd.read_csv("run.csv")["round"].tolist() == [12, 24, 30]
        assert_last_row_is(SocialLearningModel(rng=1, **options), 30)


def test_simulate_runs_and_resumes_her_rule_and_her_agents(mine):
    own = "--code mine.py --rule eager --set power=3 --agent-class 0=Loud --seed 1"
    assert run(f"simulate {own} --rounds 10 --save half") == 0
    assert run("simulate --resume half --rounds 20") == 2
    assert run("simulate --resume half --code mine.py --rounds 20 --csv run.csv") == 0
    model = SocialLearningModel(rule=mine["eager"], power=3, agent_class={0: mine["Loud"]}, rng=1)
    assert_last_row_is(model, 20)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate named.toml", "name its file with --code"),
        ("simulate path.toml", "'mine.py' is unknown"),
        ("simulate key.toml", "'code'"),
        ("sweep study.toml --out out", "give its file with --code"),
        ("simulate --set power=2", "--set power would have no effect"),
        ("simulate --code broken.py --rule eager", "broken.py, line 2: ZeroDivisionError"),
        ("simulate --event true_state=1", "ROUND:KEY=VALUE"),
        ("simulate --lapse 0.1 --lapse 0.2", "twice for everyone"),
        ("simulate --rounds 1e9 --every 1", "the limit is"),
    ],
)
def test_no_file_loads_code_and_slips_are_named(words, message, capsys):
    Path("named.toml").write_text("rule = 'eager'\npower = 3")
    Path("path.toml").write_text("rule = 'mine.py'")
    Path("key.toml").write_text("code = 'mine.py'")
    Path("broken.py").write_text("\n1 / 0")
    assert run(words) == 2
    assert message in capsys.readouterr().err
    assert not Path("was-run").exists()


def test_a_sweep_runs_her_code_anywhere_and_refuses_it_changed(mine, capsys):
    assert run("sweep study.toml --code mine.py --out processes --workers 2 --quiet") == 0
    results = load_results("processes")
    for row in results.to_dict("records"):
        own = {"rule": mine["eager"], "power": row["power"]} if row["rule"] == "eager" else {}
        model = SocialLearningModel(agent_class={0: mine["Loud"]}, rng=row["seed"], **own)
        model.advance(row["round"])
        assert row["spread"] == mine["spread"](model)
    assert results["round"].tolist() == [10, 20, 25] * 4
    assert replay("processes", row, code="mine.py").summary() == model.summary()

    from_python = {
        "model": {"agent_class": {0: mine["Loud"]}},
        "sweep": {"rule": ["belief-samples", mine["eager"]], "power": [1, 3]},
        "run": {"rounds": 25, "every": 10, "measures": {"spread": lambda m: mine["spread"](m)}},
    }
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **local) as cluster:
        run_sweep(from_python, "dask", scheduler=cluster, progress=False)
    pd.testing.assert_frame_equal(load_results("dask"), results)

    Path("mine.py").write_text("# A comment changes nothing.\n" + MINE)
    assert run_sweep("study.toml", "processes", code="mine.py", workers=1).reused == 4
    changes = {"rule eager": ("= 0.0", "= 1.0"), "agent class Loud": ("= 1\n", "= 2\n")}
    for what, change in (changes | {"measure spread": ("std", "var")}).items():
        Path("mine.py").write_text(MINE.replace(*change))
        with pytest.raises(InputError, match=f"your {what} has changed"):
            run_sweep("study.toml", "processes", code="mine.py", workers=1)


def test_the_first_round_at_which_all_pass_a_belief(capsys):
    study = {"sweep": {"rule": ["min-samples", "isolated"], "sharpness": [1, np.inf]}}
    run_sweep(study | {"run": {"rounds": 1e9, "leap": True, "replicates": 2}}, "out", workers=1)
    results = load_results("out")
    waits = rounds_to_reach(results, 0.9)
    passed = results[results["min_belief"] > 0.9].groupby(["sharpness", "replicate"])["round"].min()
    assert waits["round"].dropna().tolist() == passed.tolist()
    assert waits["round"].isna().tolist()[4:] == [True] * 4
    assert run("plot out --format png") == 0
    assert Path("out/figures/waiting.png").exists()
    seed = waits["seed"][0]
    assert run(f"simulate --rule min-samples --seed {seed} --rounds 1e9 --leap --belief 0.9") == 0
    assert (
        f"All agents were above 90% by round {waits['round'][0]:,.0f}." in capsys.readouterr().out
    )


def test_what_her_code_reads_from_other_files_and_libraries_is_part_of_it():
    Path("far.py").write_text(
        "import settings, pandas as pd, scipy.stats\n"
        "LAW, TABLE = scipy.stats.norm(settings.MEAN), pd.Series(settings.TABLE)\n"
        "def helper(): return settings.SECOND\n"
        "def total(model): return settings.FIRST + helper() + LAW.mean() + TABLE.sum()"
    )

    def sweep(out, **changes):
        values = {"FIRST": 1, "SECOND": 2, "MEAN": 3, "TABLE": [0] * 200} | changes
        Path("settings.py").write_text("".join(f"{k} = {v}\n" for k, v in values.items()))
        study = {"run": {"rounds": 1, "measures": ["total"]}}
        return run_sweep(study, out, code="far.py", workers=1, progress=False)

    sweep("out")
    assert sweep("out").reused == 1
    for changes in ({"SECOND": 20}, {"MEAN": 300}, {"TABLE": [0] * 100 + [4000] + [0] * 99}):
        with pytest.raises(InputError, match="your measure total has changed"):
            sweep("out", **changes)
    sweep("other", FIRST=10_000)
    assert load_results("other")["total"].tolist() == [10_005]

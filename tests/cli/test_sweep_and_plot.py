import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from belief_samples.cli import plot
from belief_samples.cli.main import main
from belief_samples.experiments import run_sweep
from belief_samples.model import SocialLearningModel
from belief_samples.visualization.figures import folder as figures_folder
from belief_samples.visualization.figures import style

EXAMPLES = Path(__file__).parents[2] / "examples"
SWEEP = """
[model]
network = "ring"
n_agents = 6
[sweep]
rule = ["belief-samples", "sampled-linear"]
self_confidence = [0.1, 0.5]
accuracy = [0.6, 0.9]
[run]
rounds = 200
replicates = 3
"""


def command(*words):
    return main([str(word) for word in words])


@pytest.fixture
def file(tmp_path):
    (tmp_path / "sweep.toml").write_text(SWEEP)
    return tmp_path / "sweep.toml"


@pytest.fixture
def out(file, tmp_path):
    run_sweep(file, tmp_path / "out", workers=1, progress=False)
    return tmp_path / "out"


def test_one_command_gives_results_and_every_figure(file, tmp_path, capsys):
    assert command("sweep", file, "--out", tmp_path / "out", "--workers", 1, "--plot") == 0
    assert "24 of 24 runs" in capsys.readouterr().out
    for suffix, start in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        for name in plot.FIGURES:
            assert (tmp_path / f"out/figures/{name}.{suffix}").read_bytes().startswith(start)


def test_plot_offers_what_there_is():
    assert (tuple(figures_folder.FIGURES), style.FORMATS) == (plot.FIGURES, plot.FORMATS)


def test_plot_draws_just_what_is_selected(out):
    selection = ["--where", "rule=sampled-linear", "--where", "accuracy = 0.90", "--until", "1e2"]
    assert command("plot", out, "--figure", "mislearning", "--format", "svg", *selection) == 0
    (figure,) = (out / "figures").iterdir()
    text = figure.read_text()
    assert "At round 100:" in text
    assert "accuracy" not in text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--where", "rule=sampled"], "Did you mean 'sampled-linear'"),
        (["--where", "colour=red"], "one of the swept arguments"),
        (["--by", "round"], "must be a swept argument"),
        (["--column", "mean_beleif"], "Did you mean 'mean_belief'"),
    ],
)
def test_plot_explains_bad_options(options, reason, out, capsys):
    assert command("plot", out, *options) == 2
    assert reason in capsys.readouterr().err


def test_failed_runs_give_status_1(file, tmp_path, capsys, monkeypatch):
    record = SocialLearningModel.record

    def fail_late(model, rounds, **options):
        if len(rounds) > 1 and model.rule.name == "sampled-linear":
            raise MemoryError
        return record(model, rounds, **options)

    monkeypatch.setattr(SocialLearningModel, "record", fail_late)
    assert command("sweep", file, "--out", tmp_path / "out", "--workers", 1) == 1
    assert "12 failed" in capsys.readouterr().err


@pytest.mark.parametrize("study", sorted(EXAMPLES.glob("studies/*.toml")), ids=lambda p: p.stem)
def test_a_study_runs(study, tmp_path):
    experiment = tomllib.loads(study.read_text())
    experiment["run"]["replicates"] = 1
    if not experiment["run"].get("leap"):
        experiment["run"]["rounds"] = min(experiment["run"]["rounds"], 1_000)
    report = run_sweep(experiment, tmp_path, workers=1, progress=False)
    assert report.played == report.total > 10


def test_the_batch_run_example_ends_in_a_table_and_a_plot(tmp_path):
    script = [sys.executable, EXAMPLES / "batch_run.py"]
    output = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    last_round, *beliefs = map(float, output.splitlines()[-2].split())
    assert last_round == 10**12
    assert beliefs == sorted(beliefs, reverse=True)
    assert (tmp_path / "batch_run.png").read_bytes().startswith(b"\x89PNG")


def test_a_script_needs_no_main_guard(file, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from belief_samples.experiments import run_sweep\n"
        "print(run_sweep('sweep.toml', 'out', workers=2, progress=False).played)\n"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("24\n", "")

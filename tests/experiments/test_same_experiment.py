"""A results folder holds one experiment, in which every swept key matters."""

import json
import shutil
from pathlib import Path

import pytest

from belief_samples.agents import InputError
from belief_samples.experiments import load_results, replay, run_sweep

RAIN, SUN = [0.7, 0.3], [0.3, 0.7]


def sweep(out, model=None, sweep=None, **run):
    experiment = {"model": model or {}, "sweep": sweep or {}, "run": {"rounds": 10} | run}
    return run_sweep(experiment, out, workers=1, progress=False)


def edit_manifest(folder, change):
    manifest = json.loads((folder / "experiment.json").read_text())
    change(manifest)
    (folder / "experiment.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("model", "swept", "message"),
    [
        ({}, {"n_agents": [10, 20]}, "Sweeping n_agents would have no effect"),
        ({}, {"rule": ["linear", "min"], "delta": [0.1, 0.2]}, "Sweeping delta"),
        ({"likelihoods": {0: [RAIN, SUN]}}, {"accuracy": [0.6, 0.7]}, "Sweeping accuracy"),
        ({}, {"groups": [{"few": [1]}, {"few": [2]}]}, "Sweeping groups"),
        ({"states": ["1", "2", "3"]}, {"true_state": [0, 1, 2]}, "Write the name in quotes"),
        ({"states": [1, 2, 3]}, {"true_state": [0, 1, 2]}, "the state '1' twice"),
    ],
)
def test_values_that_would_give_the_same_runs_are_refused(model, swept, message, tmp_path):
    with pytest.raises(InputError, match=message):
        sweep(tmp_path / "out", model, swept)
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("error")
def test_a_key_need_matter_to_only_some_combinations(tmp_path):
    swept = {"network": ["karate", "ring"], "n_agents": [5, 6], "rule": ["min", "adaptive"]}
    sweep(tmp_path, {"delta": 0.5}, swept)
    rows = load_results(tmp_path, final=True).query("rule == 'adaptive'")
    assert [len(replay(tmp_path, row).nodes) for _, row in rows.iterrows()] == [34, 34, 5, 6]


def test_days_of_exact_rounds_must_be_asked_for(tmp_path):
    with pytest.raises(InputError, match=r"hours\. Set leap = true"):
        sweep(tmp_path, rounds=1e15)


def test_reordering_named_likelihoods_is_another_experiment(tmp_path):
    sweep(tmp_path, {"true_state": "sun", "likelihoods": {0: {"rain": RAIN, "sun": SUN}}})
    with pytest.raises(InputError, match="the order of the states"):
        sweep(tmp_path, {"true_state": "sun", "likelihoods": {0: {"sun": SUN, "rain": RAIN}}})


def test_under_another_numpy_nothing_is_added_and_a_replay_is_checked(tmp_path):
    sweep(tmp_path)
    edit_manifest(tmp_path, lambda manifest: manifest["libraries"].update(numpy="1.26.0"))
    with pytest.raises(InputError, match=r"numpy 1\.26\.0"):
        sweep(tmp_path, replicates=2)
    row = load_results(tmp_path).iloc[-1].to_dict()
    assert replay(tmp_path, row).round == 10
    with pytest.raises(InputError, match="cannot be reproduced"):
        replay(tmp_path, row | {"mean_error": 0.123})


def test_a_folder_of_format_1_resumes(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("results-format-1"), tmp_path / "out")
    edit_manifest(folder, lambda manifest: manifest.update(libraries=_libraries(tmp_path)))
    before = load_results(folder)
    design = json.loads((folder / "experiment.json").read_text())["design"]
    report = sweep(folder, design["model"], design["sweep"], **design["run"] | {"replicates": 3})
    after = load_results(folder)
    assert (report.reused, report.played) == (4, 2)
    assert after.query("replicate < 2")[list(before)].reset_index(drop=True).equals(before)
    assert after["min_log_odds"].notna().tolist() == (after["replicate"] == 2).tolist()


def _libraries(tmp_path):
    sweep(tmp_path / "fresh")
    return json.loads((tmp_path / "fresh/experiment.json").read_text())["libraries"]


def test_format_1_replays_as_it_was_played(tmp_path):
    ties = {"ties": [[0, 0, 5], [0, 1], [1, 0]]}
    sweep(tmp_path, {"network": ties, "states": ["1", "2"], "true_state": "1"})
    edit_manifest(tmp_path, lambda manifest: manifest.update(format=1))
    with pytest.raises(InputError, match=r"self-confidence 0\.1"):
        sweep(tmp_path, {"network": ties, "states": ["1", "2"], "true_state": "1"}, replicates=2)
    edit_manifest(tmp_path, lambda manifest: manifest["design"]["model"].update(true_state=1))
    model = replay(tmp_path, load_results(tmp_path).iloc[-1])
    assert (model.true_state, model.self_confidence.tolist()) == (0, [0.1, 0.1])

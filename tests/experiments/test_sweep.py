import copy
import hashlib
import json
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import Gaussian, InputError
from belief_samples.experiments import (
    FailedRunsWarning,
    IncompleteResultsWarning,
    load_results,
    replay,
    run_sweep,
)
from belief_samples.model import AssumptionWarning, SocialLearningModel

SMALL = {
    "model": {"network": "small-world", "n_agents": 12},
    "sweep": {"self_confidence": [0.3, 0.1], "rule": ["belief-samples", "sampled-linear"]},
    "run": {"rounds": 250, "replicates": 3, "seed": 1, "per_decade": 1},
}
RING = "source,target\nAna,Ben\nBen,=Cy()\n=Cy(),Ana\n"


def changed(**sections):
    experiment = copy.deepcopy(SMALL)
    for name, section in sections.items():
        experiment[name] |= section
    return experiment


def sweep(experiment, out, workers=1):
    return run_sweep(experiment, out, workers=workers, progress=False)


def assert_same(one, other):
    pd.testing.assert_frame_equal(load_results(one), load_results(other), check_exact=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*.*")}


def test_each_row_is_what_the_model_gives_for_its_arguments_and_seed(tmp_path):
    report = sweep(SMALL, tmp_path)
    results = load_results(tmp_path)
    assert (report.total, report.played, len(results)) == (12, 12, 48)
    assert list(results)[:4] == ["self_confidence", "rule", "replicate", "round"]
    assert results["round"].tolist() == [1, 10, 100, 250] * 12
    assert results["self_confidence"].tolist() == [0.3] * 24 + [0.1] * 24
    for row in results.to_dict("records"):
        model = SocialLearningModel(
            "small-world",
            12,
            self_confidence=row["self_confidence"],
            rule=row["rule"],
            rng=row["seed"],
        )
        model.advance(row["round"])
        assert model.summary().items() <= row.items()
    assert load_results(tmp_path, final=True)["round"].tolist() == [250] * 12
    results.loc[0, ["self_confidence", "mean_belief"]] = 0  # Arrow's own buffers are read-only


def test_rules_of_one_replicate_share_their_network_and_signals(tmp_path):
    sweep(SMALL, tmp_path)
    final = load_results(tmp_path, final=True).query("self_confidence == 0.1")
    assert final["seed"].nunique() == 3
    one, other = (replay(tmp_path, row) for _, row in final.query("replicate == 2").iterrows())
    assert one.rule.name != other.rule.name
    assert (one.society.trust != other.society.trust).nnz == 0
    np.testing.assert_array_equal(one.signals, other.signals)


def test_another_seed_shares_no_run(tmp_path):
    for seed in (1, 2):
        sweep(changed(run={"seed": seed}), tmp_path / str(seed))
    assert not set(load_results(tmp_path / "1")["seed"]) & set(load_results(tmp_path / "2")["seed"])


def test_more_values_and_replicates_play_only_the_new_runs(tmp_path):
    sweep(SMALL, tmp_path / "grown")
    larger = changed(sweep={"self_confidence": [0.5, 0.1, 0.3]}, run={"replicates": 5})
    report = sweep(larger, tmp_path / "grown")
    assert (report.reused, report.played) == (12, 18)
    assert sweep(larger, tmp_path / "grown").played == 0
    sweep(larger, tmp_path / "fresh")
    assert_same(tmp_path / "grown", tmp_path / "fresh")


@pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")
def test_a_column_of_whole_numbers_takes_fractions_and_then_tables(tmp_path):
    table = dict.fromkeys(range(12), 0.2) | {0: 0.9}
    for values in ([1], [1.0, 1e-7], [table, 1e-7, 1]):
        experiment = changed(sweep={"self_confidence": values})
        assert sweep(experiment, tmp_path / "grown").played == 6
    sweep(experiment, tmp_path / "fresh")
    assert_same(tmp_path / "grown", tmp_path / "fresh")


def test_taking_values_out_loses_nothing(tmp_path):
    sweep(SMALL, tmp_path)
    before = load_results(tmp_path)
    report = sweep(changed(sweep={"self_confidence": [0.3]}, run={"replicates": 1}), tmp_path)
    assert (report.total, report.played) == (2, 0)
    asked = before.query("self_confidence == 0.3 and replicate == 0").reset_index(drop=True)
    pd.testing.assert_frame_equal(load_results(tmp_path), asked)
    pd.testing.assert_frame_equal(load_results(tmp_path, all_runs=True), before)
    assert sweep(SMALL, tmp_path).played == 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"model": {"n_agents": 13}}, "n_agents is 12 in the folder but 13 now"),
        ({"run": {"rounds": 300}}, "rounds is 250 in the folder but 300 now"),
        ({"run": {"seed": 2}}, "seed is 1 in the folder"),
        ({"run": {"per_agent": True}}, "per_agent is false in the folder"),
        ({"sweep": {"accuracy": [0.8]}}, "accuracy is not given in the folder but swept now"),
        ({"sweep": {"rule": {"belief-samples": "linear"}}}, "rule 'belief-samples' has changed"),
    ],
)
def test_another_experiment_is_refused(change, reason, tmp_path):
    sweep(SMALL, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=reason):
        sweep(changed(**change), tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"sweep": {"self_confidence": [0.1, 1.5]}}, "With self_confidence = 1.5, rule = belief"),
        ({"sweep": {"rule": ["linear", "liner"]}}, "Did you mean 'linear'"),
        ({"sweep": {"network": ["ring", "rnig"]}}, "Did you mean 'ring'"),
        ({"sweep": {"n_agent": [5]}}, "Did you mean 'n_agents'"),
        ({"sweep": {"self_confidence": [1, 1.0]}}, "more than once"),
        ({"sweep": {"self_confidence": 0.1}}, "brackets"),
        ({"sweep": {"self_confidence": []}}, "one or more"),
        ({"sweep": {"seed": [1, 2]}}, "Set replicates"),
        ({"model": {"accuracy": [0.6, 0.7]}}, r"belongs under \[sweep\]"),
        ({"model": {"rounds": 5}}, r"belongs under \[run\]"),
        ({"model": {"rule": print}}, "is not a number, text"),
        ({"run": {"leap": True}}, "'sampled-linear' cannot leap"),
        ({"run": {"replicates": 0}}, "run.replicates"),
        ({"run": {"replicates": 10**8}}, "400,000,000 runs, but the limit"),
        ({"run": {"iterations": 5}}, "Did you mean 'replicates'"),
    ],
)
def test_a_bad_experiment_is_refused_before_anything_is_written(change, reason, tmp_path):
    with pytest.raises(InputError, match=reason):
        sweep(changed(**change), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_with_someone_elses_runs_is_left_alone(tmp_path):
    (tmp_path / "runs").mkdir()
    with pytest.raises(InputError, match="Choose another folder"):
        sweep(SMALL, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]


def test_a_society_that_cannot_learn_warns_once(tmp_path):
    with pytest.warns(AssumptionWarning, match="n_experts = 0") as caught:
        sweep(changed(sweep={"n_experts": [0, 2]}), tmp_path)
    assert len(caught) == 1


def test_a_failing_run_is_reported_and_tried_again(tmp_path, monkeypatch):
    sweep(SMALL, tmp_path / "sound")
    unlucky = load_results(tmp_path / "sound").query("replicate == 1")["seed"].iloc[0]
    record = SocialLearningModel.record

    def fail_sometimes(model, *arguments, **options):
        if model.seed == unlucky and model.rule.name == "sampled-linear":
            raise MemoryError("no room")
        return record(model, *arguments, **options)

    out = tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.setattr(SocialLearningModel, "record", fail_sometimes)
        with pytest.warns(FailedRunsWarning, match=f"replicate 1 .seed {unlucky}.: MemoryError"):
            report = sweep(SMALL, out)
    assert (report.played, report.failed) == (10, 2)
    assert (out / "failures.log").read_text().splitlines() == report.failures
    with pytest.warns(IncompleteResultsWarning, match="10 of its 12"):
        assert len(load_results(out)) == 40

    assert sweep(SMALL, out).played == 2
    assert not (out / "failures.log").exists()
    assert_same(out, tmp_path / "sound")


@pytest.mark.parametrize("leap", [False, True])
def test_per_agent_rows_agree_with_the_runs_and_replay(leap, tmp_path):
    run = {"rounds": 10**9 if leap else 500, "leap": leap}
    experiment = changed(sweep={"rule": ["belief-samples"]}, run=run)
    sweep(experiment, tmp_path / "plain")
    with pytest.raises(InputError, match="per_agent = true"):
        load_results(tmp_path / "plain", agents=True)
    experiment["run"]["per_agent"] = True
    sweep(experiment, tmp_path / "agents")
    assert_same(tmp_path / "plain", tmp_path / "agents")

    runs, agents = (load_results(tmp_path / "agents", agents=each) for each in (False, True))
    by_row = agents.groupby(["self_confidence", "replicate", "round"], sort=False)
    np.testing.assert_allclose(by_row["belief"].mean(), runs["mean_belief"])
    np.testing.assert_allclose(by_row["error"].mean(), runs["mean_error"])
    np.testing.assert_allclose(by_row["correct"].mean(), runs["share_correct"])
    last = runs.iloc[-1]
    assert last["leaped"] == leap
    assert replay(tmp_path / "agents", last).summary().items() <= last.to_dict().items()


def test_input_files_are_hashed_and_may_move(tmp_path):
    study = tmp_path / "study"
    study.mkdir()
    (study / "ties.csv").write_text(RING)
    (study / "s.toml").write_text(
        "[model]\nnetwork = 'ties.csv'\n[run]\nrounds = 9\nper_agent = true"
    )
    out = tmp_path / "out"
    sweep(study / "s.toml", out)
    assert load_results(out, agents=True, final=True)["node"].tolist() == ["Ana", "Ben", "=Cy()"]
    digest = hashlib.sha256(RING.encode()).hexdigest()
    assert json.loads((out / "experiment.json").read_text())["inputs"] == {"ties.csv": digest}

    row = load_results(out).iloc[-1]
    moved = shutil.copytree(study, tmp_path / "moved")
    (study / "ties.csv").write_text(RING + "Ana,=Cy()\n")
    with pytest.raises(InputError, match=r"ties\.csv has changed"):
        sweep(study / "s.toml", out)
    with pytest.raises(InputError, match=r"ties\.csv has changed"):
        replay(out, row)
    assert replay(out, row, inputs=moved).summary()["mean_belief"] == row["mean_belief"]
    assert sweep(moved / "s.toml", out).reused == 1


def test_named_graphs_and_numpy_values_can_be_swept_from_python(tmp_path):
    graphs = {"families": nx.florentine_families_graph(), "club": nx.karate_club_graph()}
    values = {"network": graphs, "accuracy": np.linspace(0.6, 0.8, 2), "n_experts": range(2, 4)}
    sweep({"sweep": values, "run": {"rounds": np.int64(50)}}, tmp_path)
    for row in load_results(tmp_path, final=True).to_dict("records"):
        arguments = {name: row[name] for name in ("accuracy", "n_experts")}
        model = SocialLearningModel(graphs[row["network"]], rng=row["seed"], **arguments)
        model.advance(50)
        assert model.summary()["mean_belief"] == row["mean_belief"]


def test_a_damaged_part_is_named_and_can_be_played_again(tmp_path):
    sweep(SMALL, tmp_path)
    before = load_results(tmp_path)
    part = next(tmp_path.glob("runs/part-*"))
    part.write_bytes(part.read_bytes()[:-100])
    with pytest.raises(InputError, match=f"Delete runs/{part.name}"):
        load_results(tmp_path)
    part.unlink()
    sweep(SMALL, tmp_path)
    pd.testing.assert_frame_equal(load_results(tmp_path), before)


def test_what_a_kill_leaves_between_two_writes_is_cleared(tmp_path):
    experiment = changed(run={"per_agent": True})
    sweep(experiment, tmp_path)
    before = load_results(tmp_path, agents=True)
    orphan = shutil.copy(next(tmp_path.glob("agents/*")), tmp_path / "agents/part-00000099.parquet")
    draft = tmp_path / "runs/.part-00000099.parquet.0123abcd.tmp"
    draft.write_bytes(b"PAR1")
    pd.testing.assert_frame_equal(load_results(tmp_path, agents=True), before)
    sweep(experiment, tmp_path)
    assert not orphan.exists()
    assert not draft.exists()


def test_a_folder_of_format_1_opens():
    folder = Path(__file__).parent / "results-format-1"
    results = load_results(folder)
    assert results["rule"].tolist() == ["belief-samples"] * 4 + ["isolated"] * 4
    assert results["round"].tolist() == [1, 10] * 4
    agents = load_results(folder, agents=True).query("rule == 'isolated' and node != '0'")
    assert agents["belief"].tolist() == pytest.approx([0.5] * 8)
    assert replay(folder, results.iloc[-1]).round == 10


def test_newer_formats_are_refused(tmp_path):
    with pytest.raises(InputError, match="Upgrade"):
        sweep(SMALL | {"version": 2, "novelty": 1}, tmp_path)
    (tmp_path / "experiment.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        load_results(tmp_path)
    with pytest.raises(InputError, match="Upgrade"):
        sweep(SMALL, tmp_path)


def test_a_dict_may_use_the_models_own_forms(tmp_path):
    society = {
        "network": nx.grid_2d_graph(2, 2),
        "likelihoods": {(0, 1): Gaussian([0, 1], 2)},
        "self_confidence": {(0, 0): 0.5, ...: 0.2},
    }
    run_sweep({"model": society, "run": {"rounds": 100}}, tmp_path, workers=1, progress=False)
    last = load_results(tmp_path).iloc[-1]
    model = SocialLearningModel(**society, rng=last["seed"])
    model.advance(100)
    assert model.summary()["mean_belief"] == last["mean_belief"]

import gc
import weakref

import mesa
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from belief_samples.agents import InputError
from belief_samples.model import SocialLearningModel, log_spaced_rounds


def batch(parameters, **options):
    options = {"max_steps": 3, "rng": [1], "display_progress": False} | options
    rows = pd.DataFrame(mesa.batch_run(SocialLearningModel, parameters, **options))
    return rows.sort_values(["RunId", "Step"], kind="stable", ignore_index=True)


def test_batch_run_gives_the_same_rows_in_one_process_and_in_two():
    parameters = {"network": ["ring", "random"], "rule": ["belief-samples", "linear"]}
    parameters["rounds_per_step"] = 10
    options = {"rng": np.arange(3), "data_collection_period": 1}
    alone = batch(parameters, **options)
    pd.testing.assert_frame_equal(alone, batch(parameters, **options, number_processes=2))
    assert alone["round"].tolist() == [10, 20, 30] * 12
    assert alone["mean_belief"].is_unique
    assert (alone["seed"] == alone["rng"]).all()


def test_an_unseeded_run_is_replayed_from_its_seed_even_through_a_float():
    rows = batch({"network": "random"}, rng=[None, None])
    assert rows["seed"].is_unique
    again = batch({"network": "random"}, rng=rows["seed"].astype(float))
    assert again["mean_belief"].tolist() == rows["mean_belief"].tolist()


def test_batch_run_leaps_and_says_so():
    rows = batch({"leap_factor": 10}, max_steps=100, data_collection_period=1)
    assert rows["round"].tolist() == [10**power for power in range(19)]
    assert rows["leaped"].tolist() == [False] * 4 + [True] * 15


def test_agent_rows_are_opt_in():
    assert len(batch({})) == 1
    rows = batch({"network": "florentine", "collect_agents": True})
    model = SocialLearningModel("florentine", rng=1)
    model.advance(3)
    assert rows[["node", "belief", "signal", "action"]].to_numpy().tolist() == [
        [agent.node, agent.belief[0], agent.signal, agent.action] for agent in model.agents
    ]


@pytest.mark.parametrize(
    "slip",
    [
        {"network": nx.path_graph(3)},
        {"network": nx.florentine_families_graph()},
        {"network": sp.csr_array(np.ones((3, 3)))},
        {"likelihoods": {0: [[0.7, 0.3], [0.3, 0.7]]}},
        {"likelihoods": np.full((34, 3, 2), 0.5)},
        {"self_confidence": {0: 0.5}},
        {"sharpness": {33: -1}},
        {"stubborn": {4: 1}},
        {"states": ["rain", "sun"]},
    ],
)
def test_a_container_that_batch_run_took_apart_is_recognised(slip):
    with pytest.raises(InputError, match="wrap it in a list"):
        batch(slip)


def test_columns_are_what_their_names_say():
    model = SocialLearningModel(true_state=1, rounds_per_step=40, rng=0)
    assert model.summary()["share_correct"] == 0
    model.step()
    row, beliefs = model.datacollector.get_model_vars_dataframe().iloc[0], model.beliefs
    assert row["mean_belief"] == pytest.approx(beliefs[:, 1].mean())
    assert row["mean_error"] == pytest.approx(1 - beliefs[:, 1].mean())
    assert row["min_belief"] == beliefs[:, 1].min()
    assert row["share_correct"] == np.mean(beliefs[:, 1] > beliefs[:, [0, 2]].max(axis=1))


def test_record_matches_steps():
    stepped = SocialLearningModel(rounds_per_step=5, rng=0)
    stepped.run_for(3)
    recorded = pd.DataFrame(SocialLearningModel(rng=0).record([5, 10, 15]))
    pd.testing.assert_frame_equal(recorded, stepped.datacollector.get_model_vars_dataframe())


def test_arrays_that_were_read_do_not_change():
    model = SocialLearningModel(rng=0)
    agent = model.agents[0]
    read = [model.beliefs, model.log_beliefs, model.counts, agent.belief, agent.private_belief]
    read += agent.neighbour_counts.values()
    copies = [array.copy() for array in read]
    assert (agent.signal, agent.action) == (None, None)
    model.advance(20)
    for array, copy in zip(read, copies, strict=True):
        np.testing.assert_array_equal(array, copy)


def test_a_model_that_is_dropped_frees_its_arrays():
    model = SocialLearningModel(collect_agents=True)
    model.step()
    counts = weakref.ref(model.engine.minds.counts)
    del model
    gc.collect()
    assert counts() is None


def test_large_models_do_not_pile_up():
    gc.disable()
    try:
        runs = [weakref.ref(SocialLearningModel("ring", 10**5).engine) for _ in range(15)]
    finally:
        gc.enable()
    assert sum(run() is not None for run in runs) < 7


def test_an_agent_cannot_be_removed():
    with pytest.raises(InputError, match="Node 0 cannot leave"):
        SocialLearningModel().agents[0].remove()


def test_log_spaced_rounds():
    assert log_spaced_rounds(1) == [1]
    assert log_spaced_rounds(250, 2) == [1, 3, 10, 32, 100, 250]
    assert log_spaced_rounds(10**18, 1) == [10**power for power in range(19)]

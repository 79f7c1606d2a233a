"""What Mesa users do to any model works on this one, in checkpoints too, or raises."""

import copy
import tracemalloc
from pathlib import Path

import mesa
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from mesa.discrete_space import Network
from mesa.time import Schedule
from mesa.visualization import SpaceRenderer
from mesa.visualization.components import AgentPortrayalStyle

from belief_samples.agents import InputError, LearningAgent
from belief_samples.model import SocialLearningModel


def reloaded(model, tmp_path, **given):
    model.save(tmp_path / "run")
    return type(model).load(tmp_path / "run", **given)


def assert_collect_alike(one, other):
    one.run_for(2)
    other.run_for(2)
    assert (one.round, one.steps, one.time) == (other.round, other.steps, other.time)
    for rows in ("get_model_vars_dataframe", "get_agent_vars_dataframe"):
        pd.testing.assert_frame_equal(*(getattr(m.datacollector, rows)() for m in (one, other)))


def test_the_graph_is_the_matrix_of_trust_and_builds_the_same_society():
    model = SocialLearningModel(
        nx.DiGraph([("a", "b", {"weight": 3}), ("a", "c"), ("b", "c"), ("c", "a")]), rng=1
    )
    matrix = [[0.1, 0.675, 0.225], [0, 0.1, 0.9], [0.9, 0, 0.1]]
    np.testing.assert_allclose(nx.to_numpy_array(model.graph), matrix)
    np.testing.assert_allclose(nx.to_numpy_array(SocialLearningModel(model.graph).graph), matrix)
    with pytest.raises(nx.NetworkXError):
        model.graph.add_edge("b", "a")
    own = model.graph.copy()
    own["a"]["b"]["weight"] = 5
    assert copy.deepcopy(model).graph["a"]["b"]["weight"] == pytest.approx(0.675)


def test_mesas_network_goes_in_and_its_renderer_draws_the_agents():
    graph = nx.florentine_families_graph()
    model = SocialLearningModel(Network(graph, random=mesa.Model().random), rng=1)
    assert model.nodes == tuple(graph)
    renderer = SpaceRenderer(model).setup_agents(lambda agent: AgentPortrayalStyle(size=9))
    drawn = renderer.draw_agents().collections[-1].get_offsets()
    assert len(np.unique(drawn, axis=0)) == 15
    medici = model.learners[1]
    assert set(medici.cell.neighborhood.agents) == set(medici.neighbours)


def test_an_event_fires_by_steps_and_nothing_skips_or_drops_it(tmp_path):
    model = SocialLearningModel(rounds_per_step=10, rng=1)
    fired = []

    def note():
        fired.append(model.round)

    model.schedule_event(note, at=2)
    recurring = model.schedule_recurring(note, Schedule(interval=3))
    skipping = [model.open_round, model.learners[0].observe, lambda: model.save(tmp_path / "run")]
    for call in (
        *skipping,
        lambda: model.advance(1),
        lambda: model.record([5]),
        lambda: model.leap(99),
    ):
        with pytest.raises(InputError, match=r"[Ee]vents"):
            call()
    model.run_for(4)
    recurring.cancel()
    model.advance(1)
    assert (fired, model.round) == ([20, 30], 41)


def test_an_added_agent_steps_each_round(tmp_path):
    class Pollster(mesa.Agent):
        def step(self):
            polls.append(self.model.round)

    model, polls = SocialLearningModel(rounds_per_step=2, collect_agents=True, rng=1), []
    pollster = Pollster(model)
    model.step()
    model.advance(1)
    assert polls == [1, 2, 3]
    assert model.datacollector.get_agent_vars_dataframe()["node"].notna().sum() == 34
    with pytest.raises(InputError, match="cannot leap"):
        model.leap(10**6)
    with pytest.raises(InputError, match="agents that you added"):
        model.save(tmp_path / "run")
    pollster.remove()
    model.leap(10**6)
    assert reloaded(model, tmp_path).round == 10**6


@pytest.mark.parametrize("own_column", [False, True])
def test_rows_keep_their_agents_after_a_shuffle(own_column, tmp_path):
    model = SocialLearningModel(collect_agents=True, rng=1)
    if own_column:
        model.datacollector.agent_reporters["twice"] = lambda agent: 2 * agent.node
    model.agents.shuffle(inplace=True)
    model.step()
    rows = model.datacollector.get_agent_vars_dataframe().xs(1)
    assert (rows["node"] == rows.index - 1).all()
    assert rows.sort_index()["belief"].tolist() == model.beliefs[:, 0].tolist()
    given = {"datacollector": model.datacollector} if own_column else {}
    assert_collect_alike(model, reloaded(model, tmp_path, **given))


def own_collector():
    return mesa.DataCollector({"first": lambda model: model.beliefs[0, 0]}, {"said": "action"})


def test_a_collector_of_her_own_is_asked_for_and_gets_its_rows_back(tmp_path):
    def collector():
        by_type = {LearningAgent: {"saw": "signal"}}
        return mesa.DataCollector({"round": "round"}, {"said": "action"}, by_type, {"log": ["x"]})

    model = SocialLearningModel(rng=1)
    model.datacollector = collector()
    model.datacollector.add_table_row("log", {"x": 7})
    model.run_for(2.5)
    with pytest.raises(InputError, match="own reporters 'round', 'said' and 'saw'"):
        reloaded(model, tmp_path)
    loaded = reloaded(model, tmp_path, datacollector=collector())
    assert_collect_alike(model, loaded)
    assert len(loaded.datacollector.get_agenttype_vars_dataframe(LearningAgent)) == 4 * 34
    assert loaded.datacollector.tables == {"log": {"x": [7]}}


def test_a_reporter_added_by_a_subclass_needs_no_asking(tmp_path):
    class Watching(SocialLearningModel):
        def __init__(self, **arguments):
            super().__init__(**arguments)
            self.datacollector._new_model_reporter("first", lambda model: model.beliefs[0, 0])

    model = Watching(collect_agents=True)
    model.step()
    assert_collect_alike(model, reloaded(model, tmp_path))


def test_format_1_opens_with_her_collector_and_in_mid_step():
    class Keen(LearningAgent):
        calls = 0

        def declare(self):
            self.calls += 1
            super().declare()

    path, own = Path(__file__).with_name("checkpoint-format-1-own.npz"), {1: Keen}
    stored = SocialLearningModel.load(path, agent_class=own, datacollector=own_collector())
    fresh = SocialLearningModel("ring", 5, rng=3, agent_class=own)
    fresh.datacollector = own_collector()
    fresh.run_for(2.5)
    assert_collect_alike(fresh, stored)
    assert stored.learners[1].calls == 4


def test_attributes_may_hold_her_trust_and_her_neighbours(tmp_path):
    class Keeping(LearningAgent):
        def step(self):
            self.w, self.friends = self.trust, self.neighbours

    model = SocialLearningModel("ring", 3, agent_class=Keeping)
    model.step()
    loaded = reloaded(copy.deepcopy(model), tmp_path, agent_class=Keeping)
    assert (loaded.learners[1].w, loaded.learners[1].friends) == ({0: 0.9}, (loaded.learners[0],))
    with pytest.raises(InputError, match="priors is fixed by the checkpoint"):
        reloaded(model, tmp_path, agent_class=Keeping, priors={0: [0.8, 0.1, 0.1]})


def test_a_copy_made_during_a_step_can_step():
    class Branching(SocialLearningModel):
        def step(self):
            super().step()
            branches.append(copy.deepcopy(self))

    branches = []
    Branching().step()
    branches[0].step()
    assert (branches[0].round, branches[0].steps) == (2, 2)


def test_saving_many_rows_takes_less_memory_than_the_file(tmp_path):
    model = SocialLearningModel("ring", 500, collect_agents=True)
    model.run_for(60)
    tracemalloc.start()
    model.save(tmp_path / "run")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "run").stat().st_size


def test_what_a_subclass_does_in_its_init_is_not_done_again_by_load(tmp_path):
    class Busy(SocialLearningModel):
        def __init__(self, **arguments):
            super().__init__(**arguments)
            self.true_state, self.rounds_per_step, self.visitor = 1, 3, mesa.Agent(self).unique_id
            self.schedule_event(self.flip, at=2)
            self.schedule_recurring(self.flip, Schedule(count=1))
            self.agents.shuffle(inplace=True)
            self.board = self.learners[0].board = []

        def flip(self):
            self.true_state = (self.true_state + 2) % 3

    model = Busy(collect_agents=True, rng=1)
    model.run_for(4)
    model.rounds_per_step = 2
    model.agents.select(lambda agent: agent.unique_id == model.visitor).do("remove")
    model.agents.sort("unique_id", ascending=True, inplace=True)
    loaded = reloaded(model, tmp_path)
    assert_collect_alike(model, loaded)
    assert loaded.board is loaded.learners[0].board


def test_a_step_that_only_observes_is_stopped():
    class Stuck(SocialLearningModel):
        def step(self):
            self.agents.do("observe")

    with pytest.raises(InputError, match="still at observe"):
        Stuck().run_for(2)

import warnings

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

from belief_samples.agents import Gaussian, InputError
from belief_samples.model import NETWORKS, AssumptionWarning, SocialLearningModel

EXPERT = [[0.7, 0.3], [0.3, 0.7]]


def weights(model):
    return model.society.trust.toarray() + np.diag(model.society.self_confidence)


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("size", [1, 2, 3, 7, 50])
def test_built_in_networks_meet_the_theorems_assumptions(name, size):
    size = {"karate": 34, "florentine": 15}.get(name, size)
    with warnings.catch_warnings(action="error"):
        model = SocialLearningModel(name, size, n_states=4, rng=size)
    assert len(model.nodes) == size
    assert nx.is_strongly_connected(model.society.network.to_graph())
    np.testing.assert_allclose(weights(model).sum(axis=1), 1)
    for state in range(4):
        assert model.society.likelihoods.tells_apart(state).any(axis=0).sum() == 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ring", nx.cycle_graph(9, nx.DiGraph)),
        ("line", nx.path_graph(9)),
        ("star", nx.star_graph(8)),
        ("complete", nx.complete_graph(9)),
        ("grid", nx.grid_2d_graph(3, 3)),
        ("karate", nx.karate_club_graph()),
    ],
)
def test_shapes(name, expected):
    graph = SocialLearningModel(name, len(expected)).society.network.to_graph()
    assert nx.is_isomorphic(graph, expected.to_directed())
    assert {weight for *_, weight in graph.edges(data="weight")} == {1}


@pytest.mark.parametrize("name", ["random", "small-world", "scale-free", "two-communities"])
def test_generated_networks_follow_the_seed(name):
    first, again, other = (weights(SocialLearningModel(name, rng=seed)) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_labels_weights_and_direction():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from([("b", (1, 2), 2), ("b", (1, 2), 1), ("b", 40, 1), (40, 40, 9)])
    graph.add_edges_from([((1, 2), 40), (40, "b")])
    model = SocialLearningModel(graph, self_confidence={"b": 0.2, "40": 0.5})
    assert model.nodes == ("b", (1, 2), 40) == tuple(agent.node for agent in model.agents)
    np.testing.assert_allclose(weights(model), [[0.2, 0.6, 0.2], [0, 0.1, 0.9], [0.5, 0, 0.5]])
    assert list(model.agents[0].neighbour_counts) == [(1, 2), 40]


@pytest.mark.parametrize("kind", [sp.csr_array, sp.coo_matrix, sp.lil_array, nx.Graph])
def test_rows_are_normalised_as_they_stand_when_all_have_self_loops(kind):
    model = SocialLearningModel(kind(np.array([[1, 3], [3, 2]])))
    np.testing.assert_allclose(weights(model), [[0.25, 0.75], [0.6, 0.4]])


def test_ellipsis_stands_for_everyone_not_named():
    model = SocialLearningModel("ring", 3, self_confidence={1: 0.9, ...: 0.4})
    assert [agent.self_confidence for agent in model.agents] == [0.4, 0.9, 0.4]


def test_the_callers_matrix_and_tables_are_neither_changed_nor_kept():
    matrix, tables = sp.csr_array(np.ones((2, 2))), np.array([EXPERT, EXPERT])
    model = SocialLearningModel(matrix, likelihoods=tables)
    assert matrix.sum() == 4
    matrix.data[:], tables[:] = 0, 0
    assert model.society.network.adjacency.sum() == 4
    assert model.agents[0].likelihood.tolist() == EXPERT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"likelihoods": {3: [[0.5, 0.4], [0.5, 0.5]]}}, "node 3, row for state 0.*sum to 0.9"),
        ({"likelihoods": {3: [[0.5, 0.5], [0, 1]]}}, "node 3, row for state 1: 0.0 is not"),
        ({"likelihoods": {3: [[-0.5, 1.5], [0.5, 0.5]]}}, "node 3.*-0.5"),
        ({"likelihoods": {3: [[np.nan, 0.5], [0.5, 0.5]]}}, "node 3.*nan"),
        ({"likelihoods": {3: [[np.inf, 0.5], [0.5, 0.5]]}}, "node 3.*inf"),
        ({"likelihoods": {3: [[1], [0.5, 0.5]]}}, "node 3.*equal length"),
        ({"likelihoods": {3: [0.5, 0.5]}}, "node 3 must be a Gaussian or a table"),
        ({"likelihoods": {3: EXPERT}, "n_states": 3}, "node 3 cover 2 states"),
        ({"likelihoods": {3: [[0.5, 0.5]]}}, "number of states"),
        ({"likelihoods": {3: Gaussian([0, 1], 0)}}, "node 3: spread"),
        ({"likelihoods": {3: Gaussian([0, np.nan])}}, "node 3: means"),
        ({"likelihoods": np.array([EXPERT] * 33 + [np.eye(2)])}, "node 33"),
        ({"likelihoods": np.array([EXPERT] * 5)}, "34 agents"),
        ({"likelihoods": {34: EXPERT}}, "likelihoods: the network has no node 34"),
        ({"likelihoods": {3: EXPERT, "3": EXPERT}}, "twice"),
        ({"likelihoods": {3: EXPERT}, "n_experts": 2}, "only one"),
        ({"network": "florentine", "stubborn": {"Medic": 0}}, "Did you mean 'Medici'"),
        ({"stubborn": {3: 5}}, "stubborn node 3: state 5"),
        ({"priors": {3: [0.5, 0.5, 0]}}, "priors of node 3"),
        ({"priors": {3: [0.5, 0.5]}}, "priors of node 3"),
        ({"network": nx.DiGraph([("a", "b", {"weight": -1})])}, "from 'a' to 'b' has weight -1"),
        ({"network": nx.Graph([("a", "b", {"weight": "x"})])}, "from 'a' to 'b' has weight 'x'"),
        ({"network": sp.csr_array([[0, np.nan], [1, 0]])}, "from 0 to 1 has weight nan"),
        ({"network": nx.Graph()}, "no nodes"),
        ({"network": "karat"}, "Did you mean 'karate'"),
        ({"network": "complete", "n_agents": 10**6}, "edges; the limit"),
        ({"network": "ring", "n_agents": 10**9}, "n_agents"),
        ({"network": "ring", "n_agents": 2.5}, "n_agents must be a whole number"),
        ({"self_confidence": -0.1}, "self_confidence must be"),
        ({"self_confidence": 1.5}, "self_confidence must be"),
        ({"self_confidence": {3: np.nan}}, "self_confidence of node 3"),
        ({"rule": "belief_samples"}, "Did you mean 'belief-samples'"),
        ({"true_state": 3}, "true_state 3 is unknown"),
        ({"true_state": -1}, "true_state -1 is unknown"),
        ({"states": "rain,sun", "true_state": "snow"}, "true_state 'snow'"),
        ({"states": ["a", "a"]}, "different names"),
        ({"states": "a,b", "n_states": 3}, "n_states is 3"),
        ({"states": [1, 2, 3]}, "states must be text"),
        ({"network": "nofile.csv"}, "there is no file"),
        ({"n_states": 10**7}, "n_states"),
        ({"accuracy": 1}, "accuracy"),
        ({"n_experts": 35}, "n_experts"),
        ({"delta": 0}, "delta"),
        ({"rounds_per_step": 0}, "rounds_per_step"),
        ({"rng": -1}, "rng"),
        ({"rng": "x"}, "rng"),
        ({"agent_class": int}, "agent_class"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        SocialLearningModel(**arguments)


@pytest.mark.parametrize(
    ("edges", "expert", "message"),
    [
        ("ab bc", "b", "not strongly connected.*1 of the agents cannot learn.*: 'c'"),
        ("ab bc", "c", "not strongly connected.*every agent has a path"),
        (
            "ab ba",
            "",
            "Nobody's signals distinguish state 'sun' from the true state 'rain'.*No agent",
        ),
    ],
)
def test_a_society_outside_the_theorem_runs_with_one_warning(edges, expert, message):
    graph = nx.DiGraph([tuple(edge) for edge in edges.split()])
    with pytest.warns(AssumptionWarning, match=message) as caught:
        model = SocialLearningModel(
            graph, likelihoods=dict.fromkeys(expert, EXPERT), states="rain,sun"
        )
    model.advance(10)
    assert (len(caught), model.round) == (1, 10)
    assert model.society.self_confidence[-1] == (1 if "c" in graph else 0.1)

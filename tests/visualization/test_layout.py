import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from belief_samples.model import Network, SocialLearningModel
from belief_samples.visualization.layout import bridges, layout


def positions_of(graph):
    return layout(Network.from_graph(graph))


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.empty_graph(2),
        nx.empty_graph(300),
        nx.star_graph(400),
        nx.complete_graph(6),
        nx.path_graph(40),
        nx.DiGraph([(0, 0), (1, 2)]),
        nx.gnm_random_graph(500, 400, seed=1),
    ],
    ids=str,
)
def test_every_node_gets_a_place_of_her_own_every_time(graph):
    positions = positions_of(graph)
    assert positions.shape == (len(graph), 2)
    assert np.abs(positions).max() == pytest.approx(1)
    assert KDTree(positions).query(positions, k=[2])[0].min() > 0.1 / np.sqrt(len(graph))
    assert np.array_equal(positions, positions_of(graph))


def test_a_lone_node_is_in_the_middle():
    assert positions_of(nx.empty_graph(1)).tolist() == [[0, 0]]


def test_a_ring_is_a_circle():
    radii = np.hypot(*positions_of(nx.cycle_graph(24, nx.DiGraph)).T)
    assert radii.std() < 0.01


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.grid_2d_graph(25, 25)], ids=str)
def test_distances_follow_hops(graph):
    hops = squareform(nx.floyd_warshall_numpy(graph, weight=None))
    assert np.corrcoef(hops, pdist(positions_of(graph)))[0, 1] > 0.85


@pytest.mark.parametrize("n_agents", [1_000, 10_000])
def test_two_communities_lie_apart_and_their_bridge_is_found(n_agents):
    network = SocialLearningModel("two-communities", n_agents, rng=1).society.network
    left, right = sorted(np.split(layout(network)[:, 0], 2), key=np.mean)
    assert right.min() - left.max() > 0.1
    assert [n_agents // 2 - 1, n_agents // 2] in bridges(network).tolist()


def test_loosely_tied_communities_each_keep_together():
    positions = positions_of(nx.planted_partition_graph(5, 200, 0.04, 0.002, seed=1))
    _, nearest = KDTree(positions).query(positions, k=[2])
    assert (nearest.ravel() // 200 == np.arange(1_000) // 200).mean() > 0.95


def test_a_large_ring_is_a_band_with_room_for_each_and_no_bridge():
    ring = nx.cycle_graph(300)
    positions = positions_of(ring)
    assert np.hypot(*positions.T).min() > 0.75
    assert np.median(KDTree(positions).query(positions, k=[2])[0]) > 2 * (2 * np.pi / 300)
    assert not len(bridges(Network.from_graph(ring)))

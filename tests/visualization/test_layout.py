import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from belief_samples.model import Network
from belief_samples.visualization.layout import layout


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

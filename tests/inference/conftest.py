import networkx as nx
import pytest

from belief_samples.inference import record_declarations
from belief_samples.model import SocialLearningModel

URN = {...: [[0.6, 0.4], [0.4, 0.6]]}


@pytest.fixture
def society():
    graph = nx.connected_watts_strogatz_graph(30, 4, 0.2, seed=0)
    return {"network": graph, "states": ["A", "B"], "likelihoods": URN}


@pytest.fixture
def play(society):
    def play(rounds=20, seed=0, **arguments):
        model = SocialLearningModel(**society | {"self_confidence": 0.4} | arguments, rng=seed)
        return record_declarations(model, rounds)

    return play

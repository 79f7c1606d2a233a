import networkx as nx
import numpy as np
import pytest

from belief_samples.agents import Gaussian
from belief_samples.model import SocialLearningModel
from belief_samples.theory import forecast

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

LIKELIHOODS = {
    0: [[0.8, 0.2], [0.3, 0.7], [0.8, 0.2]],
    2: Gaussian([0, 0.5, 1]),
    4: Gaussian([0, 0, 2], spread=1.5),
    6: [[0.5, 0.5], [0.1, 0.9], [0.2, 0.8]],
}
CONNECTED = nx.lollipop_graph(4, 4)
# Two closed groups, a hermit (5), and two agents who hear several of them.
IN_PARTS = nx.DiGraph(
    [(0, 1), (1, 0), (1, 2), (2, 0), (3, 4), (4, 3), (6, 5), (6, 7), (7, 0), (7, 3), (7, 6)]
)
OWN = {0: 0.5, 3: 0.7, 6: 0.3}


def log_ratios(model):
    return (model.log_beliefs[:, :1] - model.log_beliefs[:, 1:]).ravel()


@pytest.mark.parametrize("network", [CONNECTED, IN_PARTS], ids=["connected", "in parts"])
@pytest.mark.parametrize("rule", ["belief-samples", "log-linear", "min", "isolated"])
def test_rates_match_a_run(rule, network):
    model = SocialLearningModel(
        network, likelihoods=LIKELIHOODS, self_confidence=OWN, rule=rule, rng=1
    )
    model.advance(200_000)
    assert log_ratios(model) / model.round == pytest.approx(forecast(model).rate, abs=0.01)


@pytest.mark.parametrize("network", [CONNECTED, IN_PARTS], ids=["connected", "in parts"])
@pytest.mark.parametrize("delta", [0.1, 1])
def test_adaptive_log_ratios_match_a_run(delta, network):
    model = SocialLearningModel(
        network, likelihoods=LIKELIHOODS, self_confidence=OWN, rule="adaptive", delta=delta, rng=1
    )
    seen = []
    for _ in range(10_000):
        model.advance(30)
        seen.append(log_ratios(model))
    table = forecast(model)
    assert np.mean(seen, axis=0) == pytest.approx(table.mean_log_ratio, abs=0.03)
    assert (table.rate == 0).all()


@pytest.mark.parametrize("network", ["random", "line", "star"])
def test_log_linear_weighs_an_agent_by_her_degree_on_a_large_mutual_network(network):
    model = SocialLearningModel(
        network, 3_000, likelihoods={7: Gaussian([0, 2])}, rule="log-linear"
    )
    degree = np.diff(model.society.trust.indptr)
    assert forecast(model).rate.to_numpy() == pytest.approx(2 * degree[7] / degree.sum(), rel=1e-7)

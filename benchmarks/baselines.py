"""The two ways a researcher would write the paper's rule, as speed baselines."""

import runpy
import time
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import scipy.sparse as sp

SELF_CONFIDENCE = 0.2
PlainModel = runpy.run_path(str(Path(__file__).parents[1] / "examples/plain_mesa.py"))["PlainModel"]


def workload(n_agents: int, n_states: int, seed: int = 0) -> tuple[nx.Graph, np.ndarray]:
    """A small world of degree 6 in which a fifth of the agents can rule out one state each."""
    graph = nx.connected_watts_strogatz_graph(n_agents, 6, 0.1, seed=seed)
    likelihoods = np.full((n_agents, n_states, 2), 0.5)
    experts = np.random.default_rng(seed).choice(
        n_agents, max(n_states, n_agents // 5), replace=False
    )
    likelihoods[experts, 1 + np.arange(len(experts)) % (n_states - 1)] = [0.3, 0.7]
    return graph, likelihoods


def plain_mesa(graph: nx.Graph, likelihoods: np.ndarray) -> Callable[[int], object]:
    """One Python object for each agent. The result plays so many rounds."""
    return PlainModel(graph, likelihoods, SELF_CONFIDENCE, rng=0).run_for


class VectorisedNumpy:
    """All agents at once, with one sparse product a round."""

    def __init__(self, graph: nx.Graph, likelihoods: np.ndarray, rng: int = 0) -> None:
        ties = nx.to_scipy_sparse_array(graph, weight=None, dtype=float)
        self.trust = sp.csr_array(sp.diags((1 - SELF_CONFIDENCE) / ties.sum(1)) @ ties)
        self.log_likelihood = np.log(likelihoods).transpose(0, 2, 1).copy()
        self.signal_cdf = likelihoods[:, 0].cumsum(1)[:, :-1]
        self.log_private = np.zeros(likelihoods.shape[:2])
        self.counts = np.ones(likelihoods.shape[:2])
        self.rng = np.random.default_rng(rng)

    def advance(self, rounds: int) -> None:
        n = len(self.counts)
        everyone = np.arange(n)
        for _ in range(rounds):
            signals = (self.rng.random((n, 1)) > self.signal_cdf).sum(1)
            self.log_private += self.log_likelihood[everyone, signals]
            score = SELF_CONFIDENCE * self.log_private + self.trust @ np.log(self.counts)
            cdf = np.exp(score - score.max(1, keepdims=True)).cumsum(1)
            actions = (self.rng.random((n, 1)) * cdf[:, -1:] > cdf[:, :-1]).sum(1)
            self.counts[everyone, actions] += 1


def ns_per_agent_round(advance: Callable[[int], object], n_agents: int, rounds: int) -> float:
    """The best of three timings, after a warm-up."""
    advance(1)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        advance(rounds)
        seconds.append(time.perf_counter() - start)
    return min(seconds) / rounds / n_agents * 1e9

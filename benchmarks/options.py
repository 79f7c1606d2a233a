"""Each option beside a vectorised NumPy version of it, and a user's rule beside the built-in."""

import subprocess
import sys

import numpy as np
import scipy.sparse as sp
from baselines import SELF_CONFIDENCE, VectorisedNumpy, ns_per_agent_round, workload
from measuring import table
from speed import direct

from belief_samples.agents import Rule, ties, weighted_average

N_AGENTS, ROUNDS = 1_000, 200
LAW = [[0.6, 0.4], [0.4, 0.6], [0.5, 0.5]]
OPTIONS = [
    {"samples": 10},
    {"samples": 1_000},
    {"sharpness": 2},
    {"sharpness": np.inf},
    {"lapse": 0.1},
    {"silence": 0.3},
    {"loss": 0.3},
    {"forgetting": 0.01},
    {"true_likelihoods": {...: LAW}},
    {"samples": 10, "sharpness": 2, "lapse": 0.1, "silence": 0.3, "loss": 0.3, "forgetting": 0.01},
]


class NumpyOptions(VectorisedNumpy):
    """It pays only for the options that are on."""

    def __init__(self, graph, likelihoods, **options):
        super().__init__(graph, likelihoods)
        self.options = options
        if "true_likelihoods" in options:
            self.signal_cdf = np.tile(np.cumsum(LAW[0])[:-1], (len(graph), 1))
        if "loss" in options:
            self.speakers, by_tie = self.trust.indices, np.arange(self.trust.nnz)
            self.trust = sp.csr_array((self.trust.data, by_tie, self.trust.indptr))
            self.counts = np.ones((len(by_tie), likelihoods.shape[1]))

    def advance(self, rounds):
        (n, m), on, rng = self.log_private.shape, self.options, self.rng
        everyone, one_hot = np.arange(n), np.eye(m)
        for _ in range(rounds):
            signals = (rng.random((n, 1)) > self.signal_cdf).sum(1)
            self.log_private += self.log_likelihood[everyone, signals]
            score = SELF_CONFIDENCE * self.log_private + self.trust @ np.log(self.counts)
            score -= score.max(1, keepdims=True)
            if on.get("sharpness") == np.inf:
                odds = score == 0
            else:
                odds = np.exp(on["sharpness"] * score if "sharpness" in on else score)
            if "lapse" in on:
                odds = (1 - on["lapse"]) * odds + on["lapse"] / m * odds.sum(1, keepdims=True)
            if "samples" in on:
                said = rng.multinomial(on["samples"], odds / odds.sum(1, keepdims=True))
            else:
                cdf = odds.cumsum(1)
                said = one_hot.take((rng.random((n, 1)) * cdf[:, -1:] > cdf[:, :-1]).sum(1), 0)
            if "silence" in on:
                said *= rng.random((n, 1)) >= on["silence"]
            if "loss" in on:
                said = said.take(self.speakers, 0)
                said *= rng.random((len(said), 1)) >= on["loss"]
            if "forgetting" in on:
                self.counts *= 1 - on["forgetting"]
                self.counts += on["forgetting"]
            self.counts += said


def in_loops_ties_outside(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = minds.self_confidence[i] * minds.log_private[i, state]
    for tie in ties(minds, i):
        j, weight = minds.neighbour[tie], minds.trust[tie]
        for state in range(minds.n_states):
            minds.score[i, state] += weight * minds.log_counts[j, state]


def in_loops_states_outside(minds, i):
    for state in range(minds.n_states):
        score = minds.self_confidence[i] * minds.log_private[i, state]
        for tie in ties(minds, i):
            score += minds.trust[tie] * minds.log_counts[minds.neighbour[tie], state]
        minds.score[i, state] = score


def with_our_helper(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)


def option_row(options):
    work = workload(N_AGENTS, 3)
    ours = ns_per_agent_round(direct(**options)(*work), N_AGENTS, ROUNDS)
    theirs = ns_per_agent_round(NumpyOptions(*work, **options).advance, N_AGENTS, ROUNDS)
    shown = [name if isinstance(it, dict) else f"{name}={it}" for name, it in options.items()]
    name = f"`{shown[0]}`" if len(shown) == 1 else "the six of speaking and hearing"
    return name, f"{ours:.1f}", f"{theirs:.0f}", f"**{theirs / ours:.1f}x**"


def rule_row(update):
    cells = []
    for n_agents, n_states in [(30, 3), (1_000, 3), (1_000, 10)]:
        work, rounds = workload(n_agents, n_states), 1_000_000 // n_agents
        own, stock = (
            ns_per_agent_round(direct(rule=rule)(*work), n_agents, rounds)
            for rule in (Rule("own", update), "belief-samples")
        )
        cells.append(f"{own / stock:.2f}x")
    script = (
        "import time, options; from belief_samples.model import SocialLearningModel as M;"
        "M().advance(1); start = time.perf_counter();"
        f"M(rule=options.Rule('own', options.{update.__name__})).advance(1);"
        "print(f'{time.perf_counter() - start:.2f} s')"
    )
    again = subprocess.check_output([sys.executable, "-c", script], cwd=sys.path[0], text=True)
    return update.__name__.replace("_", " "), *cells, again.strip()


if __name__ == "__main__":
    table("Options", ["option", "ns", "NumPy ns", "ratio"], map(option_row, OPTIONS))
    header = ["eq. 3, written", "30, 3", "1,000, 3", "1,000, 10", "first round of a second process"]
    table(
        "A user's rule",
        header,
        map(rule_row, (in_loops_ties_outside, in_loops_states_outside, with_our_helper)),
    )

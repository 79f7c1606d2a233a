"""How far a leap is from exact play. This takes about ten minutes on two cores.

Each leap is compared with the exact run of the same seed. The two share their first 1,000 rounds,
which a leap plays exactly, and that takes much of the noise out of the gap between their means.
"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import scipy.sparse as sp
from measuring import table
from scipy import stats

from belief_samples.agents import Gaussian
from belief_samples.model import AssumptionWarning, SocialLearningModel

STOPS = (10**4, 10**5, 10**6)
# Small societies play faster as unconnected copies within one model.
COPIES = 100
EXPERT = {0: [[0.7, 0.3], [0.3, 0.7]]}
WEAK = {0: [[0.5, 0.5], [0.5007, 0.4993]]}
# By round 10^4 this expert knows what the one above does by 10^6, so many more runs can be had.
LESS_WEAK = {0: [[0.5, 0.5], [0.507, 0.493]]}
NORMAL = {0: Gaussian([0, 0.02])}
# name, runs, (network, agents, states, likelihoods, self-confidence), other arguments[, stops]
SOCIETIES = [
    ("ring of 6, 2 states, a = 0.5", 2_000, ("ring", 6, 2, EXPERT, 0.5), {}),
    ("star of 6, 5 states, a = 0.2", 2_000, ("star", 6, 5, None, 0.2), {}),
    ("complete of 5, 2 states, a = 0.01", 2_000, ("complete", 5, 2, EXPERT, 0.01), {}),
    ("pair, expert's KL = 1e-6, a = 0.5", 10_000, ("line", 2, 2, WEAK, 0.5), {}),
    (
        "line of 4, Gaussian, stubborn end, a = 0.2",
        2_000,
        ("line", 4, 2, NORMAL, 0.2),
        {"stubborn": {3: 1}},
    ),
    ("Florentine, 5 states, a = 0.05", 1_000, ("florentine", 15, 5, None, 0.05), {}),
    ("pair, KL = 1e-4, round 10^4 only", 200_000, ("line", 2, 2, LESS_WEAK, 0.5), {}, STOPS[:1]),
]
STAR, RING = ("star", 6, 3, None, 0.2), ("ring", 6, 2, EXPERT, 0.5)
WITH_OPTIONS = [
    (f"{society[0]} of 6, {name}", 1_000, society, others, STOPS[:2])
    for name, society, others in [
        ("`min-samples`", RING, {"rule": "min-samples"}),
        ("`min-samples`", STAR, {"rule": "min-samples"}),
        ("`isolated`, KL = 1e-4", ("line", 6, 2, LESS_WEAK, 0.5), {"rule": "isolated"}),
        ("`samples=50`", STAR, {"samples": 50}),
        ("`sharpness=2`", STAR, {"sharpness": 2}),
        ("`sharpness=inf`", STAR, {"sharpness": np.inf}),
        ("a liar", RING, {"sharpness": {2: -1}}),
        ("`lapse=0.1`", STAR, {"lapse": 0.1}),
        ("`silence=0.8`", STAR, {"silence": 0.8}),
        ("`loss=0.5`, `samples=5`", STAR, {"loss": 0.5, "samples": 5}),
        ("a wrong likelihood", RING, {"true_likelihoods": {0: [[0.502, 0.498]] * 2}}),
        ("a new truth at 5,000", RING, {"events": [{"round": 5_000, "true_state": 1}]}),
    ]
]


def copies(arguments, others, seed):
    one = SocialLearningModel(*arguments, rng=0).society
    starts = range(0, COPIES * one.n_agents, one.n_agents)
    with warnings.catch_warnings(category=AssumptionWarning, action="ignore"):
        return SocialLearningModel(
            sp.block_diag([one.network.adjacency] * COPIES),
            likelihoods={s + i: one.likelihoods[i] for s in starts for i in range(one.n_agents)},
            self_confidence=arguments[-1],
            rng=seed,
            **{
                name: {s + i: each for s in starts for i, each in value.items()}
                if isinstance(value, dict)
                else value
                for name, value in others.items()
            },
        )


def both_ways(arguments, others, stops, seed):
    """(exact and leaped, copies, stops x agents): belief in the truth."""
    exact, leaped = (copies(arguments, others, seed) for _ in range(2))
    beliefs = []
    for stop in stops:
        exact.advance(stop - exact.round)
        leaped.leap(stop)
        beliefs.append([model.beliefs[:, 0].reshape(COPIES, -1) for model in (exact, leaped)])
    return np.concatenate(beliefs, axis=2)


def row(pool, name, runs, arguments, others, stops=STOPS):
    results = pool.map(partial(both_ways, arguments, others, stops), range(runs // COPIES))
    exact, leaped = np.concatenate(list(results), axis=1)
    gaps = leaped - exact
    worst = gaps[:, np.abs(gaps.mean(axis=0)).argmax()]
    distance = stats.ks_2samp(exact, leaped, method="asymp").statistic.max()
    gap = f"{abs(worst.mean()):.4f} ± {stats.sem(worst):.4f}"
    return name, f"{runs:,}", gap, f"{distance:.3f}", f"{1.36 * np.sqrt(2 / runs):.3f}"


def main(societies):
    with ProcessPoolExecutor() as pool:
        table(
            "Leaps against exact runs",
            ["society", "runs", "largest gap in means", "largest KS distance", "KS at p = 0.05"],
            (row(pool, *society) for society in societies),
        )


if __name__ == "__main__":
    main(WITH_OPTIONS if "--options" in sys.argv else SOCIETIES + WITH_OPTIONS)

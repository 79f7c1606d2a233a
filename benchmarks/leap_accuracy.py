"""How far a leap is from exact play. This takes about ten minutes on two cores.

Each leap is compared with the exact run of the same seed. The two share their first 1,000 rounds,
which a leap plays exactly, so the gap between their means is measured with little noise.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import networkx as nx
import numpy as np
from measuring import table
from scipy import stats

from belief_samples.agents import Gaussian
from belief_samples.model import SocialLearningModel

STOPS = (10**4, 10**5, 10**6)
EXPERT = {0: [[0.7, 0.3], [0.3, 0.7]]}
WEAK = {0: [[0.5, 0.5], [0.5007, 0.4993]]}  # KL 1e-6
# name, runs, arguments
SOCIETIES = [
    ("ring of 6, 2 states, a = 0.5", 2_000, ("ring", 6, 2, EXPERT, 0.5), {}),
    ("star of 6, 5 states, a = 0.2", 2_000, ("star", 6, 5, None, 0.2), {}),
    ("complete of 5, 2 states, a = 0.01", 2_000, ("complete", 5, 2, EXPERT, 0.01), {}),
    ("line of 3, KL = 1e-6, a = 0.5", 10_000, ("line", 3, 2, WEAK, 0.5), {}),
    (
        "line of 4, Gaussian, stubborn",
        2_000,
        (nx.path_graph(4), 4, 2, {0: Gaussian([0, 0.02])}, 0.2),
        {"stubborn": {3: 1}},
    ),
    ("Florentine, 5 states, a = 0.05", 1_000, ("florentine", 15, 5, None, 0.05), {}),
]


def both_ways(arguments, options, seed):
    """(exact and leaped, stops, agents): belief in the truth."""
    exact, leaped = (SocialLearningModel(*arguments, **options, rng=seed) for _ in range(2))
    beliefs = []
    for stop in STOPS:
        exact.advance(stop - exact.round)
        leaped.leap(stop)
        beliefs.append([exact.beliefs[:, 0], leaped.beliefs[:, 0]])
    return np.swapaxes(beliefs, 0, 1)


def row(pool, name, runs, arguments, options):
    results = pool.map(partial(both_ways, arguments, options), range(runs), chunksize=50)
    exact, leaped = np.swapaxes(list(results), 0, 1)
    gaps = (leaped - exact).reshape(runs, -1)
    worst = gaps[:, np.abs(gaps.mean(axis=0)).argmax()]
    distance = stats.ks_2samp(exact, leaped, method="asymp").statistic.max()
    gap = f"{abs(worst.mean()):.4f} ± {stats.sem(worst):.4f}"
    return name, f"{runs:,}", gap, f"{distance:.3f}", f"{1.36 * np.sqrt(2 / runs):.3f}"


def main():
    with ProcessPoolExecutor() as pool:
        table(
            "Leaps against exact runs",
            ["society", "runs", "largest gap in means", "largest KS distance", "KS at p = 0.05"],
            (row(pool, *society) for society in SOCIETIES),
        )


if __name__ == "__main__":
    main()

"""Whether a fit's intervals cover the truth, and how often it recognises the generating rule."""

import warnings
from collections import Counter

import networkx as nx
import numpy as np
from measuring import table
from threadpoolctl import threadpool_limits

from belief_samples.agents import RULES
from belief_samples.inference import fit, record_declarations
from belief_samples.model import AssumptionWarning, SocialLearningModel

CLASS = {"network": "small-world", "n_agents": 30, "likelihoods": {...: [[0.6, 0.4], [0.4, 0.6]]}}
TRIOS = CLASS | {"network": nx.disjoint_union_all([nx.complete_graph(3)] * 10)}
ROUNDS, N_COVERAGE, N_RECOGNITION = 20, 1_000, 100
PAPER = {"self_confidence": 0.4, "sharpness": 1}


def simulated(society, rule, truth, seed):
    return record_declarations(SocialLearningModel(**society, **truth, rule=rule, rng=seed), ROUNDS)


def coverage_rows(rule, truth, society=CLASS, cluster=False):
    found = {name: [] for name in truth}
    for seed in range(N_COVERAGE):
        data = simulated(society, rule, truth, seed)
        result = fit(data, **society, rng=seed, rules=rule, free=list(truth), cluster=cluster)
        for row in result.estimates.itertuples():
            found[row.parameter].append((row.estimate, row.low, row.high, row.note != ""))
    for name, rows in found.items():
        estimate, low, high, has_note = np.array(rows).T
        covered = np.mean((low <= truth[name]) & (truth[name] <= high))
        yield (
            f"`{rule}`" + ", ten groups, clustered" * cluster,
            f"`{name}`",
            truth[name],
            f"{np.nanmedian(estimate):.3f}",
            f"{covered:.1%}",
            f"{has_note.mean():.0%}",
        )


def recognition_row(rule):
    truth = {"self_confidence": 0.4} | ({"lapse": 0.1} if rule == "majority" else {"sharpness": 2})
    first = alone = rejected = 0
    rivals = Counter()
    for seed in range(N_RECOGNITION):
        result = fit(simulated(CLASS, rule, truth, seed), **CLASS, rng=seed, held_out=False)
        kept = set(result.comparison.query("not clearly_worse")["rule"])
        first += result.best == rule
        alone += kept == {rule}
        rejected += rule not in kept
        rivals.update(kept - {rule})
    usual = [f"`{name}` {n}" for name, n in rivals.most_common() if n >= N_RECOGNITION / 5]
    return f"`{rule}`", first, alone, rejected, ", ".join(usual)


def coverage():
    cases = (
        ("belief-samples", PAPER),
        ("belief-samples", PAPER, TRIOS, True),
        ("belief-samples", PAPER | {"sharpness": 3, "lapse": 0.1, "forgetting": 0.2}),
        ("sampled-linear", PAPER),
        ("linear", PAPER | {"sharpness": 2}),
        ("min-samples", {"sharpness": 1}),
    )
    table(
        f"95% intervals in {N_COVERAGE:,} classes",
        ["rule", "parameter", "truth", "median estimate", "covered", "with a note"],
        (row for case in cases for row in coverage_rows(*case)),
    )


def recognition():
    table(
        f"Recognition in {N_RECOGNITION} classes for each rule",
        ["generating rule", "lowest AIC", "clearly best", "wrongly rejected", "not told from"],
        map(recognition_row, RULES),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", AssumptionWarning)
    with threadpool_limits(1):
        coverage()
        recognition()

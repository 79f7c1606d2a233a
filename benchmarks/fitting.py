"""What a fit costs, beside a logit built by hand in pandas and fitted by statsmodels."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from measuring import peak_megabytes, seconds, table
from threadpoolctl import threadpool_limits

from belief_samples.inference import fit, record_declarations
from belief_samples.model import SocialLearningModel

ACCURACY = 0.6
EVIDENCE = np.log(ACCURACY / (1 - ACCURACY))
LIKELIHOODS = {...: [[ACCURACY, 1 - ACCURACY], [1 - ACCURACY, ACCURACY]]}


def simulated(n_agents, rounds):
    model = SocialLearningModel(
        "small-world", n_agents, likelihoods=LIKELIHOODS, self_confidence=0.4, rng=0
    )
    data = record_declarations(model, rounds).astype({"signal": int, "action": int})
    return data, model.society.network.adjacency


def in_long_tables(data, adjacency):
    """The usual way: join each tie to what its speaker has said, and average by listener."""
    edges, by_node = adjacency.tocoo(), data.groupby("node")
    ties = pd.DataFrame({"node": edges.row, "speaker": edges.col})
    ones = by_node["action"].cumsum() - data["action"]
    said = data[["round"]].assign(
        speaker=data["node"], heard=np.log((ones + 1) / (data["round"] - ones))
    )
    heard = ties.merge(said, on="speaker").groupby(["round", "node"])["heard"].mean()
    own = (2 * by_node["signal"].cumsum() - data["round"]) * EVIDENCE
    rows = data.assign(own=own).join(heard, on=["round", "node"])
    return logit(rows["action"], rows[["own", "heard"]])


def in_wide_tables(data, adjacency):
    """The quickest way that we found: a column for each person, and one sparse product."""
    wide = data.pivot(index="round", columns="node")
    own = (2 * wide["signal"] - 1).cumsum() * EVIDENCE
    ones, zeros = (said.cumsum() - said + 1 for said in (wide["action"], 1 - wide["action"]))
    heard = (adjacency @ np.log(ones / zeros).to_numpy().T).T / adjacency.sum(axis=1)
    features = pd.DataFrame({"own": own.to_numpy().ravel(), "heard": heard.ravel()})
    return logit(wide["action"].to_numpy().ravel(), features)


def logit(actions, features):
    found = sm.Logit(actions, features).fit(disp=False)
    return found.params["own"] / found.params.sum(), found.bse


def ours(data, adjacency, rules="belief-samples"):
    result = fit(data, network=adjacency, likelihoods=LIKELIHOODS, rules=rules)
    return result.estimates["estimate"].iloc[0], result.conclusion


def class_row(n_agents, rounds):
    data, adjacency = simulated(n_agents, rounds)
    took = seconds(lambda: ours(data, adjacency, None), 4)
    return f"{n_agents} people, {rounds} rounds", f"{took:.2f} s"


def size_row(n_agents, rounds):
    given = simulated(n_agents, rounds)
    jobs = [partial(way, *given) for way in (ours, in_long_tables, in_wide_tables)]
    assert np.ptp([job()[0] for job in jobs]) < 1e-4
    times = np.min([[seconds(job) for job in jobs] for _ in range(7)], axis=0)
    cells = [
        f"{took:.3f} s, {peak_megabytes(job):.0f} MB" for took, job in zip(times, jobs, strict=True)
    ]
    gains = f"{times[1] / times[0]:.1f}x, {times[2] / times[0]:.1f}x"
    return f"{len(given[0]):,}", f"{n_agents:,}", *cells, gains


def main():
    table(
        "A class under all ten rules, with intervals and cross-validation",
        ["class", "time"],
        (class_row(*size) for size in ((30, 20), (200, 20))),
    )
    sizes = (1_000, 100), (10_000, 100), (50_000, 20), (1_000, 1_000), (20_000, 100)
    table(
        "The paper's rule",
        ["declarations", "people", "fit", "long tables", "wide tables", "gains"],
        (size_row(*size) for size in sizes),
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

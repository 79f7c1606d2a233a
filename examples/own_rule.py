"""A rule of your own, at compiled speed: the paper's rule, but old declarations fade."""

import math

import mesa
import pandas as pd

from belief_samples.agents import Rule, weighted_average
from belief_samples.model import SocialLearningModel


def remember(minds, i):
    """memory[i] is the log of (1 + agent i's faded count of each state)."""
    for state in range(minds.n_states):
        faded = minds.keep * (math.exp(minds.memory[i, state]) - 1) + (minds.action[i] == state)
        minds.memory[i, state] = math.log(1 + faded)


def update(minds, i):
    weighted_average(minds, i, minds.log_private, minds.memory, minds.score)


# keep is the share of a declaration that survives each round.
forgetful = Rule("forgetful", update, remember=remember, parameters={"keep": 0.99})

if __name__ == "__main__":
    rows = mesa.batch_run(
        SocialLearningModel,
        {"rule": ["belief-samples", forgetful], "rounds_per_step": [10_000, 300_000]},
        rng=range(8),
        max_steps=1,
        number_processes=2,
        display_progress=False,
    )
    runs = pd.DataFrame(rows).astype({"rule": str})
    print("Mean belief in the truth, on the karate club:")
    print(runs.pivot_table("mean_belief", "rule", "round").round(3).to_string())

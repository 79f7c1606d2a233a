"""A rule of your own: it is the paper's rule, but agents slowly forget old declarations."""

import math

import mesa
import pandas as pd

from belief_samples.agents import Rule, weighted_average
from belief_samples.model import SocialLearningModel


def remember(minds, i):
    """memory[i, state] is log(1 + how many of i's declarations of that state are remembered)."""
    for state in range(minds.n_states):
        faded = minds.keep * (math.exp(minds.memory[i, state]) - 1) + (minds.action[i] == state)
        minds.memory[i, state] = math.log(1 + faded)


def update(minds, i):
    weighted_average(minds, i, minds.log_private, minds.memory, minds.score)


# In each round, the remembered declarations are multiplied by `keep`.
forgetful = Rule("forgetful", update, remember=remember, parameters={"keep": 0.99})

if __name__ == "__main__":
    rows = mesa.batch_run(
        SocialLearningModel,
        {"rule": ["belief-samples", forgetful], "rounds_per_step": [10_000, 300_000]},
        rng=range(4),
        max_steps=1,
        number_processes=2,
        display_progress=False,
    )
    runs = pd.DataFrame(rows).astype({"rule": str})
    print("Mean belief in the truth, on the karate club:")
    print(runs.pivot_table("mean_belief", "rule", "round").round(3).to_string())

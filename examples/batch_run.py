"""Run many models with mesa.batch_run: python examples/batch_run.py

It prints a DataFrame and writes batch_run.png to the current folder.
"""

import mesa
import pandas as pd

from belief_samples.model import SocialLearningModel
from belief_samples.visualization import plot_learning, save_figure


def main() -> None:
    rows = mesa.batch_run(
        SocialLearningModel,
        parameters={
            "network": "karate",
            "self_confidence": [0.05, 0.1, 0.3, 0.6],
            # Each step leaps to ten times the round: 1, 10, 100 and so on. For exact rounds,
            # give rounds_per_step instead.
            "leap_factor": 10,
        },
        rng=range(20),  # give the seeds here, not in `parameters`
        max_steps=13,
        data_collection_period=1,
        number_processes=None,  # use every core
    )
    results = pd.DataFrame(rows)
    print(results.pivot_table("mean_belief", index="round", columns="self_confidence").round(3))

    ax = plot_learning(results)
    save_figure(ax.figure, "batch_run.png")
    print("Wrote batch_run.png")


# batch_run's worker processes import this file.
if __name__ == "__main__":
    main()

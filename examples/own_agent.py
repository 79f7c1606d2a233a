"""An agent of your own: she declares her most likely state instead of a sample."""

import numpy as np

from belief_samples.agents import LearningAgent
from belief_samples.model import SocialLearningModel


class Decisive(LearningAgent):
    def declare(self):
        belief = self.belief
        # Among equally likely states, argmax would always choose state 0, the true state.
        self.action = self.random.choice(np.flatnonzero(belief == belief.max()))


if __name__ == "__main__":
    print("Mean belief in the truth at round 500, on the karate club, for five seeds:")
    for who, agent_class in [
        ("nobody", None),
        ("the two leaders", {0: Decisive, 33: Decisive}),
        ("everyone", Decisive),
    ]:
        beliefs = []
        for seed in range(5):
            model = SocialLearningModel("karate", agent_class=agent_class, rng=seed)
            model.advance(500)
            beliefs.append(model.summary()["mean_belief"])
        print(f"{who + ' decisive:':<26}", np.round(beliefs, 2))

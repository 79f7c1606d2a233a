"""The paper's algorithm in plain Mesa. An edge i -> j means that i listens to j."""

import mesa
import networkx as nx
import numpy as np


class Learner(mesa.Agent):
    def __init__(self, model, likelihood, self_confidence):
        super().__init__(model)
        self.likelihood = np.array(likelihood)  # [state][signal]
        self.self_confidence = self_confidence
        self.log_private = np.zeros(len(likelihood))  # up to a constant
        self.counts = {}  # {neighbour: how often she has declared each state, plus 1}

    def observe(self):  # eq. 2: Bayes' rule on a private signal
        chances = self.likelihood[self.model.true_state]
        (self.signal,) = self.random.choices(range(len(chances)), chances)
        self.log_private += np.log(self.likelihood[:, self.signal])

    def update_belief(self):  # eq. 3: combine the private belief with the neighbours' counts
        score = self.self_confidence * self.log_private
        for counts in self.counts.values():
            score = score + (1 - self.self_confidence) / len(self.counts) * np.log(counts)
        odds = np.exp(score - score.max())
        self.belief = odds / odds.sum()

    def declare(self):  # she tells her listeners one sample of her belief
        (self.action,) = self.random.choices(range(len(self.belief)), self.belief)

    def listen(self):  # eq. 1: count what each neighbour said
        for neighbour, counts in self.counts.items():
            counts[neighbour.action] += 1


class PlainModel(mesa.Model):
    def __init__(self, graph, likelihoods, self_confidence=0.1, true_state=0, rng=None):
        super().__init__(rng=rng)
        self.true_state = true_state
        at = {node: Learner(self, likelihoods[node], self_confidence) for node in graph}
        for node, agent in at.items():
            agent.counts = {at[other]: np.ones(len(agent.likelihood)) for other in graph[node]}

    def step(self):  # everyone finishes a stage before anyone starts the next
        for stage in ("observe", "update_belief", "declare", "listen"):
            self.agents.do(stage)


if __name__ == "__main__":
    expert, layman = [[0.7, 0.3], [0.3, 0.7]], [[0.5, 0.5], [0.5, 0.5]]
    model = PlainModel(nx.cycle_graph(4, nx.DiGraph), [expert, layman, layman, layman], rng=1)
    model.run_for(5_000)
    print("Belief in the truth:", *(f"{agent.belief[0]:.3f}" for agent in model.agents))

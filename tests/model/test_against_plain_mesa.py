"""Random sequences of public calls, against examples/plain_mesa.py on the same draws."""

import copy
import pickle
import random
import runpy
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from belief_samples.agents import InputError, LearningAgent
from belief_samples.model import SocialLearningModel

PlainModel = runpy.run_path(Path(__file__).parents[2] / "examples/plain_mesa.py")["PlainModel"]
STAGES = ("observe", "update_belief", "declare")


def splitmix64(seed, position):
    z = (seed + position * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return ((z ^ z >> 31) >> 11) / 2**53


class Scripted(random.Random):
    def random(self):
        return self.draws.pop(0)


class Relaying(LearningAgent):
    def observe(self):
        super().observe()

    def declare(self):
        super().declare()


class BothModels(RuleBasedStateMachine):
    @initialize(
        seed=st.integers(0, 1000),
        n=st.integers(2, 6),
        n_states=st.sampled_from([2, 3]),
        confidence=st.sampled_from([0.1, 0.6]),
        agent_class=st.sampled_from([None, Relaying, {1: Relaying}]),
        threads=st.sampled_from([None, 2]),
    )
    def build(self, seed, n, n_states, confidence, agent_class, threads):
        graph = nx.gnp_random_graph(n, 0.4, seed, directed=True)
        nx.add_cycle(graph, range(n))
        rng = np.random.default_rng(seed)
        tables = {i: rng.dirichlet(np.full(2 + i % 2, 20), n_states) for i in range(n)}
        tables[n - 1] = np.full((n_states, 2), 0.5)
        self.own = {"agent_class": agent_class, "threads": threads}
        self.model = SocialLearningModel(
            graph, likelihoods=tables, self_confidence=confidence, rng=seed, **self.own
        )
        self.plain = PlainModel(graph, tables, confidence)
        self.plain.random, self.round = Scripted(), 0
        streams = np.random.SeedSequence(seed, spawn_key=(2, 0)).generate_state(8).view(np.uint64)
        self.streams = streams[[0, 2]].tolist()

    def play_plain(self, rounds=1, signals=None, declarations=None):
        """A supplied value becomes the draw that gives it."""
        agents = list(self.plain.agents)
        n = len(agents)
        for _ in range(rounds):
            self.round += 1
            seen, said = (
                [splitmix64(s, self.round * n + i) for i in range(n)] for s in self.streams
            )
            for i, signal in (signals or {}).items():
                seen[i] = agents[i].likelihood[self.plain.true_state, :signal].sum() + 1e-9
            for i, state in (declarations or {}).items():
                said[i] = 1 - 1e-12 if state else 0.0
            self.plain.random.draws = seen + said
            self.plain.step()

    @rule(steps=st.integers(1, 3), rounds_per_step=st.integers(1, 3))
    def step(self, steps, rounds_per_step):
        self.model.rounds_per_step = rounds_per_step
        self.model.run_for(steps)
        self.play_plain(steps * rounds_per_step)
        assert self.model.datacollector.model_vars["round"][-1] == self.round

    @rule(rounds=st.integers(0, 5))
    def advance(self, rounds):
        self.model.advance(rounds)
        self.play_plain(rounds)

    @rule(by_hand=st.integers(1, 3), shuffled=st.booleans(), copied=st.booleans())
    def stages_by_hand(self, by_hand, shuffled, copied):
        for stage in STAGES[:by_hand]:
            if copied:
                self.model = copy.deepcopy(self.model)
            agents = self.model.agents
            (agents.shuffle_do if shuffled else agents.do)(stage)
        if by_hand < 3:
            self.model.close_round()
        self.play_plain()

    @rule()
    def one_agent_goes_first(self):
        self.model.learners[0].observe()
        with pytest.raises(InputError, match="out of turn"):
            self.model.learners[0].update_belief()
        self.model.close_round()
        self.play_plain()

    @rule(
        signals=st.dictionaries(st.integers(0, 1), st.integers(0, 1)),
        last_state=st.dictionaries(st.integers(0, 1), st.booleans()),
    )
    def open_and_close(self, signals, last_state):
        declarations = {i: last * (len(self.model.states) - 1) for i, last in last_state.items()}
        self.model.open_round(signals)
        self.model.close_round(declarations)
        self.play_plain(1, signals, declarations)

    @rule(stage=st.sampled_from(["update_belief", "declare", "step"]))
    def out_of_turn(self, stage):
        with pytest.raises(InputError, match="out of turn"):
            self.model.agents.do(stage)

    @rule(state=st.integers(0, 1))
    def change_the_truth(self, state):
        self.model.true_state = self.plain.true_state = state

    @rule()
    def shuffle_the_agents(self):
        self.model.agents.shuffle(inplace=True)

    @rule(how=st.sampled_from([copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]))
    def carry_on_with_a_copy(self, how):
        original, self.model = self.model, how(self.model)
        original.true_state = 1 - original.true_state
        original.advance(1)

    @rule()
    def save_and_load(self):
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(Path(folder, "run"))
            self.model = SocialLearningModel.load(Path(folder, "run"), **self.own)

    @invariant()
    def they_agree(self):
        assert self.model.round == self.round
        plain = list(self.plain.agents)
        for ours, theirs in zip(self.model.learners, plain, strict=True) if self.round else ():
            assert (ours.signal, ours.action) == (theirs.signal, theirs.action)
            np.testing.assert_allclose(ours.belief, theirs.belief, rtol=1e-11)
            assert {j: row.tolist() for j, row in ours.neighbour_counts.items()} == {
                plain.index(other): row.tolist() for other, row in theirs.counts.items()
            }


TestBothModels = BothModels.TestCase
TestBothModels.settings = settings(
    max_examples=60, stateful_step_count=15, derandomize=True, database=None, deadline=None
)

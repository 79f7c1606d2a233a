"""However the rounds are played, the run is the same; and users' own code takes effect."""

import _thread
import copy
import dataclasses
import math
import pickle
import threading

import numpy as np
import pytest

from belief_samples.agents import RULES, InputError, LearningAgent, Rule
from belief_samples.model import SocialLearningModel

ARRAYS = ("beliefs", "log_beliefs", "counts", "signals", "actions", "log_private_beliefs")


class InPython(LearningAgent):
    def observe(self):
        super().observe()

    def update_belief(self):
        super().update_belief()

    def declare(self):
        super().declare()


def played(rounds, **arguments):
    model = SocialLearningModel(**{"network": "small-world", "rng": 4} | arguments)
    model.advance(rounds)
    return model


def assert_same_run(one, other):
    assert one.summary() == other.summary()
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


@pytest.mark.parametrize("rule", RULES)
def test_every_driver_gives_the_same_bits(rule):
    society = {"rule": rule, "n_agents": 300, "stubborn": {7: 0}}
    reference = played(40, **society)
    assert_same_run(reference, played(40, **society, agent_class=InPython))
    assert_same_run(reference, played(40, **society, agent_class={0: InPython, 9: InPython}))
    assert_same_run(reference, played(40, **society, threads=3))
    stepped = played(5, **society, rounds_per_step=7)
    for _ in range(5):
        stepped.step()
    assert_same_run(reference, stepped)


def test_the_order_in_which_agents_act_does_not_matter():
    model = played(0, rule="linear", agent_class=InPython)
    for agents in model._overrides.custom.values():
        agents.shuffle(inplace=True)
    model.advance(30)
    assert_same_run(model, played(30, rule="linear"))


def test_a_copy_carries_on_alone():
    model = played(10)
    twins = [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    for twin in twins:
        twin.step()
        twin.advance(9)
        assert_same_run(twin, played(20))
    assert_same_run(model, played(10))


def test_overriding_declare_changes_only_the_chosen_agents():
    class Contrarian(LearningAgent):
        def declare(self):
            self.action = "c"

    model = played(50, states="a,b,c", agent_class={3: Contrarian})
    assert model.counts[3].tolist() == [1, 1, 51]
    assert (model.counts[:, 2] == 51).sum() == 1
    listeners = [agent for agent in model.agents if 3 in agent.neighbour_counts]
    assert {tuple(agent.neighbour_counts[3]) for agent in listeners} == {(1, 1, 51)}


def test_eq_3_written_by_hand_in_a_subclass_gives_the_stock_run():
    class ByHand(LearningAgent):
        def update_belief(self):
            belief = self.private_belief**self.self_confidence
            for neighbour, counts in self.neighbour_counts.items():
                belief *= counts ** self.trust[neighbour]
            self.belief = belief

    by_hand, stock = played(60, agent_class=ByHand, rule="isolated"), played(60)
    np.testing.assert_allclose(by_hand.beliefs, stock.beliefs, rtol=1e-10)
    np.testing.assert_array_equal(by_hand.counts, stock.counts)


def test_an_updating_agent_sees_her_new_belief_and_the_others_old_ones():
    class Averager(LearningAgent):
        def update_belief(self):
            super().update_belief()
            self.belief = self.belief + self.model.agents[self.index - 1].belief

    model = played(3, rule="isolated", agent_class=Averager)
    before = model.beliefs
    model.step()
    np.testing.assert_allclose(model.beliefs, (model.private_beliefs + np.roll(before, 1, 0)) / 2)


def test_overriding_observe_and_step():
    class Misled(LearningAgent):
        rounds_seen = 0

        def observe(self):
            self.receive(1)

        def step(self):
            self.rounds_seen += 1

    table = [[0.6, 0.4], [0.2, 0.8], [0.5, 0.5]]
    agent = played(3, likelihoods={0: table}, agent_class=Misled).agents[0]
    np.testing.assert_allclose(agent.private_belief, np.array([64, 512, 125]) / 701)
    assert (agent.signal, agent.rounds_seen) == (1, 3)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"declare": lambda self: 1}, "returned a value"),
        ({"declare": lambda self: None}, "node 0 must set self.action"),
        ({"declare": lambda self: setattr(self, "action", 7)}, "action of node 0.*7"),
        ({"observe": lambda self: self.receive(5)}, "signal of node 0"),
        ({"update_belief": lambda self: setattr(self, "belief", [0, 0, 0])}, "belief of node 0"),
        ({"observe": lambda self: setattr(self, "belief", [1, 0, 0])}, "only inside"),
    ],
)
def test_a_faulty_override_is_explained_and_its_round_undone(methods, message):
    model = played(0, agent_class=type("Faulty", (LearningAgent,), methods))
    with pytest.raises(InputError, match=message):
        model.step()
    assert_same_run(model, played(0))


def test_an_override_that_could_have_no_effect_is_refused():
    with pytest.raises(InputError, match="overrides neighbour_counts"):
        type("Deaf", (LearningAgent,), {"neighbour_counts": property(lambda self: {})})


def test_own_rule_with_its_own_declaration_and_memory():
    def update(minds, i):
        for state in range(minds.n_states):
            minds.score[i, state] = -minds.memory[i, state]

    def remember(minds, i):
        minds.memory[i, minds.action[i]] += math.log(2)

    rule = Rule("in turn", update, declare=lambda minds, i: minds.round % 3, remember=remember)
    model = played(5, rule=rule)
    assert model.counts[0].tolist() == [2, 3, 3]
    np.testing.assert_allclose(model.beliefs[0], [0.4, 0.2, 0.4])


def test_an_edited_built_in_rule_is_not_served_from_the_cache():
    edited = dataclasses.replace(RULES["belief-samples"], declare=lambda minds, i: 5)
    assert not edited.can_leap
    with pytest.raises(InputError, match="not a state"):
        played(1, rule=edited)


def test_own_rule_that_cannot_compile_or_gives_nan_is_explained():
    def allocates(minds, i):
        minds.score[i, 0] = np.zeros(3)[0]

    def nan(minds, i):
        minds.score[i, 0] = math.log(-minds.round)

    with pytest.raises(InputError, match="'mine' does not compile"):
        played(1, rule=Rule("mine", allocates))
    with pytest.raises(InputError, match="not numbers"):
        played(1, rule=Rule("mine", nan))


@pytest.mark.parametrize("arguments", [{}, {"threads": 2}, {"agent_class": InPython}])
def test_ctrl_c_leaves_a_whole_round(arguments):
    model = played(1, **arguments)
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.advance(10**12)
    assert_same_run(model, played(model.round))

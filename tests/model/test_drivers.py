"""However the rounds are played, the run is the same; and users' own code takes effect."""

import _thread
import copy
import dataclasses
import math
import pickle
import threading

import numpy as np
import pytest

from belief_samples.agents import RULES, InputError, LearningAgent, Rule, random_number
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
    assert not played(0, rule=edited).can_leap
    with pytest.raises(InputError, match="not a state"):
        played(1, rule=edited)


def misspelt(minds, i):
    minds.score[i, 0] = minds.beliefs[i, 0]


def nan_at_first(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = math.log(minds.round - 1.5)


def writes_nothing(minds, i):
    return minds.log_private[i, 0]


def out_of_range(minds, i):
    minds.score[minds.first_tie[i + 1] * 1000, 0] = 0


def unseeded(minds, i):
    minds.score[i, 0] = np.random.random()


@pytest.mark.parametrize(
    ("update", "message"),
    [
        (misspelt, "minds.beliefs, which does not exist. Did you mean 'belief'"),
        (nan_at_first, "'mine', round 1: update must write a number"),
        (writes_nothing, "'mine', round 1: update must write a number"),
        (out_of_range, "index is out of range"),
        (unseeded, "random_number"),
    ],
)
def test_a_slip_in_own_rule_is_explained(update, message):
    with pytest.raises(InputError, match=message):
        played(50, rule=Rule("mine", update))


def test_own_rule_in_numpy_idiom_gives_the_stock_run(caplog):
    def update(minds, i):
        minds.score[i] = minds.self_confidence[i] * minds.log_private[i]
        for tie in range(minds.first_tie[i], minds.first_tie[i + 1]):
            minds.score[i] += minds.trust[tie] * np.log(minds.counts[minds.neighbour[tie]])

    np.testing.assert_allclose(played(50, rule=Rule("rows", update)).beliefs, played(50).beliefs)
    assert "creates arrays" in caplog.text


TILT = 1.0


def tilt(state):
    return math.log(1 + TILT * state)


def tilted(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = tilt(state)


def test_own_rule_follows_a_changed_global_even_in_a_helper(monkeypatch):
    rule = Rule("tilted", tilted)
    np.testing.assert_allclose(played(1, rule=rule).beliefs[0], np.array([1, 2, 3]) / 6)
    monkeypatch.setitem(globals(), "TILT", 2.0)
    np.testing.assert_allclose(played(1, rule=rule).beliefs[0], np.array([1, 3, 5]) / 9)


def test_own_draws_follow_the_seed_and_the_stubborn_stay_so():
    def declare(minds, i):
        return (random_number(minds, i) < 0.5) + (random_number(minds, i, 1) < 0.5)

    class Loud(LearningAgent):
        def declare(self):
            self.action = 2

    society = {"rule": Rule("coins", tilted, declare=declare), "stubborn": {0: 1}}
    model = played(1_000, **society)
    assert_same_run(model, played(1_000, **society, agent_class={0: Loud}))
    assert model.counts[0].tolist() == [1, 1_001, 1]
    np.testing.assert_allclose(model.counts[1:].mean(axis=0), [251, 501, 251], atol=10)


def test_a_belief_changed_in_place_takes_effect_and_other_copies_are_read_only():
    class Denier(LearningAgent):
        def update_belief(self):
            super().update_belief()
            self.belief[0] = 0

    model = played(20, agent_class=Denier)
    assert (model.counts[:, 0] == 1).all()
    with pytest.raises(ValueError, match="read-only"):
        model.agents[0].private_belief[0] = 0


def test_other_slips_in_subclassing():
    with pytest.raises(InputError, match="Did you mean 'update_belief'"):
        played(0, agent_class=type("Typo", (LearningAgent,), {"update_beliefs": lambda self: 0}))
    with pytest.raises(InputError, match="Pass your class as agent_class"):
        InPython(played(0))
    with pytest.raises(AttributeError, match=r"model\.change"):
        played(0).self_confidence = 0.9


@pytest.mark.parametrize("arguments", [{}, {"threads": 2}, {"agent_class": InPython}])
def test_ctrl_c_leaves_a_whole_round(arguments):
    model = played(1, **arguments)
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.advance(10**12)
    assert_same_run(model, played(model.round))

"""A round played by hand, or opened and closed from outside."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from belief_samples.agents import RULES, InputError, LearningAgent
from belief_samples.model import SocialLearningModel

EXPERT = [[0.7, 0.3], [0.3, 0.7], [0.5, 0.5]]
STAGES = ("observe", "update_belief", "declare")
RECORDED = json.loads(Path(__file__).with_name("runs-of-0.1.0.json").read_text())


class ByHand(SocialLearningModel):
    def step(self):
        for stage in STAGES:
            self.agents.shuffle_do(stage)


def assert_same_arrays(snapshot, model):
    for name, array in model.engine.snapshot().items():
        np.testing.assert_array_equal(array, snapshot[name], name)


@pytest.mark.parametrize("rule", RECORDED)
def test_a_seed_gives_the_run_that_it_gave_in_the_first_release(rule):
    recorded = RECORDED[rule]
    tables = {
        0: [[0.7, 0.3], [0.3, 0.7], [0.7, 0.3]],
        33: [[0.5, 0.25, 0.25], [0.5, 0.25, 0.25], [0.125, 0.375, 0.5]],
    }
    society = {"self_confidence": {0: 0.5, ...: 0.25}, "stubborn": {16: 1}, "rule": rule}
    model = SocialLearningModel(nx.karate_club_graph(), likelihoods=tables, rng=7, **society)
    model.advance(150)
    model.true_state = 2
    model.advance(50)
    assert model.counts[[0, 5, 33]].tolist() == recorded["counts"]
    # NumPy's logs of the likelihoods may differ in the last bit from one processor to another.
    logs = list(map(float.fromhex, recorded["log_beliefs"]))
    np.testing.assert_allclose(model.log_beliefs[5], logs, rtol=1e-13)


@pytest.mark.parametrize("rule", RULES)
def test_a_mesa_users_own_step_gives_the_bits_of_advance(rule):
    by_hand, stock = (
        kind(rule=rule, stubborn={4: 1}, rng=2) for kind in (ByHand, SocialLearningModel)
    )
    by_hand.run_for(20)
    stock.advance(20)
    assert by_hand.summary() == stock.summary()
    for name in ("log_beliefs", "log_private_beliefs", "counts", "signals", "actions"):
        np.testing.assert_array_equal(getattr(by_hand, name), getattr(stock, name))


@pytest.mark.parametrize(
    ("played", "call", "message"),
    [
        (0, lambda m: m.learners[0].declare(), "no round is open"),
        (0, lambda m: setattr(m.learners[0], "action", 1), "no round is open"),
        (0, lambda m: m.agents.shuffle_do("step"), r"call model\.step"),
        (0, lambda m: m.close_round(), "No round is open"),
        (0, lambda m: m.open_round({0: 2}), "signal of node 0"),
        (1, lambda m: m.learners[0].declare(), "round 4 is at observe"),
        (1, lambda m: m.learners[0].receive(9), "signal of node 0"),
        (1, lambda m: m.advance(1), "round 4 is open"),
        (1, lambda m: m.step(), "round 4 is open"),
        (1, lambda m: m.leap(10**6), "round 4 is open"),
        (1, lambda m: m.save("never"), "round 4 is open"),
        (2, lambda m: m.learners[0].observe(), "is at declare, still to be called for 34 nodes"),
        (2, lambda m: m.learners[0].receive(0), "out of turn"),
        (2, lambda m: m.close_round({1: 0, 2: 7}), "declaration of node 2"),
        (2, lambda m: m.close_round({9: 0}), "she is stubborn"),
    ],
)
def test_a_call_out_of_turn_raises_and_changes_nothing(played, call, message):
    model, stock = (SocialLearningModel(stubborn={9: 1}, rng=1) for _ in range(2))
    model.advance(3)
    for stage in STAGES[:played]:
        model.agents.do(stage)
    before = model.engine.snapshot()
    with pytest.raises(InputError, match=message):
        call(model)
    assert_same_arrays(before, model)
    for stage in STAGES[played:]:
        model.agents.do(stage)
    stock.advance(4)
    assert_same_arrays(stock.engine.snapshot(), model)


def test_a_step_that_fails_leaves_the_last_whole_round():
    class Hasty(SocialLearningModel):
        def step(self):
            for agent in self.agents:
                agent.observe()
                agent.update_belief()

    model = Hasty(rng=1)
    before = model.engine.snapshot()
    with pytest.raises(InputError, match="update_belief of node 0 is out of turn"):
        model.step()
    assert_same_arrays(before, model)
    model.advance(1)


@pytest.mark.parametrize("method", ["declare", "step"])
def test_a_method_may_not_play_another_stage_or_round(method):
    for call in (lambda self: self.observe(), lambda self: self.model.advance(1)):
        model = SocialLearningModel(agent_class=type("Meddler", (LearningAgent,), {method: call}))
        with pytest.raises(InputError, match=f"agent's {method}"):
            model.advance(1)
        assert model.round == 0


def test_repeated_draws_are_independent_and_the_first_is_the_stock_one():
    class Thrice(LearningAgent):
        def observe(self):
            self.seen = [(LearningAgent.observe(self), self.signal)[1] for _ in range(3)]

        def declare(self):
            self.said = [(LearningAgent.declare(self), self.action)[1] for _ in range(3)]

    society = {"network": "ring", "n_agents": 5_000, "n_experts": 0, "n_states": 2, "rng": 1}
    with pytest.warns(UserWarning, match="Nobody's signals"):
        model, stock = (SocialLearningModel(**society, agent_class=k) for k in (Thrice, None))
    model.step()
    stock.step()
    seen, said = (np.array(model.agents.get(name)) for name in ("seen", "said"))
    np.testing.assert_array_equal(seen[:, 0], stock.signals)
    np.testing.assert_array_equal(said[:, 0], stock.actions)
    np.testing.assert_array_equal(model.counts[:, 1], 1 + said[:, 2])
    assert stats.chisquare(np.bincount(np.hstack([seen, said]) @ 2 ** np.arange(6))).pvalue > 0.001


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_counts_every_signal(rule):
    class Thrice(LearningAgent):
        def observe(self):
            for _ in range(3):
                self.receive(0)

    cubed = np.array(EXPERT)[:, :1] ** 3
    thrice, once = (
        SocialLearningModel("ring", 3, likelihoods={0: table}, rule=rule, agent_class=kind, rng=1)
        for table, kind in ((EXPERT, Thrice), (np.hstack([cubed, 1 - cubed]), None))
    )
    for _ in range(4):
        thrice.advance(1)
        once.open_round({...: 0})
        once.close_round()
    np.testing.assert_allclose(thrice.beliefs, once.beliefs, rtol=1e-12)


def test_supplied_signals_and_declarations_take_the_place_of_draws():
    model = SocialLearningModel(
        "ring", 3, likelihoods={...: EXPERT}, self_confidence=0.5, states="a,b,c", rng=1
    )
    model.open_round({0: 1, 1: None})
    assert (model.round, model.signals[:2].tolist()) == (1, [1, -1])
    root = np.sqrt([0.3, 0.7, 0.5])
    np.testing.assert_allclose(model.beliefs[:2], [root / root.sum(), [1 / 3] * 3])
    model.learners[1].action = "b"
    model.close_round({0: "c"})
    assert (model.round, model.counts[:2].tolist()) == (1, [[1, 1, 2], [1, 2, 1]])


def test_an_agent_knows_the_round_her_neighbours_and_her_log_beliefs():
    class Noting(LearningAgent):
        def observe(self):
            self.rounds = [self.model.round]
            super().observe()

        def update_belief(self):
            self.log_belief = [0, -2000, -np.inf]

        def step(self):
            self.rounds.append(self.model.round)

    model = SocialLearningModel("ring", 4, agent_class=Noting)
    model.advance(3)
    agent = model.learners[2]
    assert (agent.rounds, agent.neighbours) == ([3, 3], (model.learners[1],))
    assert agent.log_belief.tolist() == [0, -2000, -1e100]
    np.testing.assert_allclose(np.exp(agent.log_private_belief), agent.private_belief)


@pytest.mark.parametrize("rounds", [1, 300, 10_000])
def test_log_odds_stay_accurate_where_the_error_underflows(rounds):
    model = SocialLearningModel(rule="min", stubborn={0: 0}, rng=1)
    model.advance(rounds)
    logs = model.log_beliefs[1:]
    odds = logs[:, 0] - logsumexp(logs[:, 1:], axis=1)
    summary = model.summary()
    assert [summary["mean_log_odds"], summary["min_log_odds"]] == pytest.approx(
        [odds.mean(), odds.min()], rel=1e-12
    )

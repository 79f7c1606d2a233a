"""A user's rule can do what ours can, and a slip in it gives an error."""

import copy
import math
import pickle
import subprocess
import sys
import types

import mesa
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import RULES, InputError, Rule, random_number, ties, weighted_average
from belief_samples.model import SocialLearningModel
from belief_samples.model.engine.loop import build_loop


def played(rounds, rule, **arguments):
    model = SocialLearningModel(rule=rule, rng=1, **arguments)
    model.advance(rounds)
    return model


def powered(minds, i):
    for state in range(minds.n_states):
        score = minds.self_confidence[i] * minds.log_private[i, state]
        for tie in ties(minds, i):
            share = minds.counts[minds.neighbour[tie], state] / (minds.round + minds.n_states - 1)
            score += minds.power * minds.trust[tie] * math.log(share)
        minds.score[i, state] = score


EAGER = Rule("eager", powered, parameters={"power": 1.0})


def test_a_parameter_is_an_argument_that_compiles_nothing_and_is_saved(tmp_path, monkeypatch):
    np.testing.assert_allclose(played(50, EAGER).beliefs, played(50, "belief-samples").beliefs)
    monkeypatch.setitem(globals(), "power", 7)  # as a loop over its values would
    compiled = build_loop.cache_info().misses
    deaf = played(50, EAGER, power=0, self_confidence=0.5)
    root = np.sqrt(deaf.private_beliefs)
    np.testing.assert_allclose(deaf.beliefs, root / root.sum(axis=1, keepdims=True))
    assert build_loop.cache_info().misses == compiled
    deaf.save(tmp_path / "run")
    assert SocialLearningModel.load(tmp_path / "run", rule=EAGER).rule_parameters == {"power": 0}
    with pytest.raises(InputError, match="Did you mean 'power'"):
        played(0, EAGER, powr=2)
    with pytest.raises(InputError, match="power would have no effect"):
        played(0, "linear", power=2)


@pytest.mark.parametrize("options", [{}, {"loss": 0.3}])
def test_a_rule_on_running_totals_leaps_and_honours_loss_as_ours_does(options):
    own, stock = (played(1_000, rule, **options) for rule in (EAGER, "belief-samples"))
    np.testing.assert_allclose(own.beliefs, stock.beliefs)
    for model in (own, stock):
        model.leap(10**15)
    np.testing.assert_allclose(own.beliefs, stock.beliefs, rtol=0.05, atol=1e-6)


def own_belief(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = minds.log_belief[i, state] + minds.log_likelihood[i, state]


def row_of(array, who):
    return array[who, 0]


def through_a_helper(minds, i):
    beliefs = minds.belief
    minds.score[i, 0] = row_of(beliefs, i) + row_of(minds.counts, i - 1)


def neighbours_belief(minds, i):
    who = i
    for tie in ties(minds, i):
        who = minds.neighbour[tie]
    minds.score[i, 0] = row_of(minds.belief, who)


def by_turns(minds, i):
    minds.score[i, 0] = (int(minds.round) + 1) % 2


def unpacked(minds, i):
    private, logs, score = minds.log_private, minds.log_counts, minds.score
    for tie in ties(minds, i):
        own = private[int(i)][0]
        own += logs[minds.neighbour[tie], 0]
        score[i, 0] = own


def fading(minds, i):
    row = minds.log_private[i]
    row *= 0.9


def by_chance(minds, i):
    minds.score[i, 0] = random_number(minds, i)


@pytest.mark.parametrize(
    ("update", "bits", "can_leap"),
    [
        (own_belief, 0, False),
        (through_a_helper, math.log2(3), False),
        (neighbours_belief, 128, False),
        (lambda minds, i: minds.belief.sum(), 128, False),
        (by_turns, 0, False),
        (by_chance, 0, False),
        (unpacked, math.log2(3), True),
        (fading, 0, False),
        (RULES["min-samples"].update, math.log2(3), True),
    ],
)
def test_what_a_rule_sends_and_whether_it_leaps_follow_from_what_it_reads(update, bits, can_leap):
    rule = Rule("mine", update)
    assert (rule.bits(3), SocialLearningModel(rule=rule).can_leap) == (bits, can_leap)


def test_a_rule_that_reads_beliefs_gets_them_in_every_round():
    model = played(200, Rule("bayes", own_belief))
    np.testing.assert_allclose(model.beliefs, model.private_beliefs, atol=1e-9)


def by_distance(minds, i):
    for state in range(minds.n_states):
        minds.score[i, state] = minds.log_counts[i, state]
    for tie in ties(minds, i):
        minds.score[i, 0] += (
            abs(minds.neighbour[tie] - minds.neighbour[0])
            + 0 * minds.log_counts[minds.neighbour[tie], 0]
        )


def test_indices_subtract_and_she_forgets_her_own_counts_however_they_are_kept():
    rule, society = Rule("by distance", by_distance), {"network": "ring", "n_agents": 3}
    np.testing.assert_allclose(played(1, rule, **society).log_beliefs @ [1, -1, 0], [0, 2, 1])
    by_speaker, by_tie = (played(30, rule, **society, forgetting=0.2, loss=p) for p in (0, 1e-15))
    np.testing.assert_allclose(by_speaker.beliefs, by_tie.beliefs)


cfg = types.ModuleType("cfg")


def tilted(minds, i):
    minds.score[i] = np.arange(minds.n_states) * cfg.TILT


def test_globals_are_those_at_building_whatever_happens_later(tmp_path):
    rule, cfg.TILT = Rule("tilted", tilted), math.log(2)
    early = SocialLearningModel(rule=rule)
    early.save(tmp_path / "run")
    cfg.TILT = 0.0
    for model in (early, copy.deepcopy(early), pickle.loads(pickle.dumps(early))):
        model.advance(1)
        np.testing.assert_allclose(model.beliefs[0], np.array([1, 2, 4]) / 7)
    np.testing.assert_allclose(played(1, rule).beliefs[0], 1 / 3)
    with pytest.raises(InputError, match="variables that rule 'tilted' reads have changed"):
        SocialLearningModel.load(tmp_path / "run", rule=rule)


def always(state):
    return Rule(f"always {state}", declare=lambda minds, i: state)


def test_a_rule_from_a_factory_goes_to_workers_and_groups_as_one():
    rules = [always(1), EAGER, "min"]
    with pytest.warns(UserWarning, match="power has no effect on some runs"):
        alone = mesa.batch_run(
            SocialLearningModel, {"rule": rules, "power": 2}, 1, rng=[1, 2], max_steps=9
        )
    rows = mesa.batch_run(
        SocialLearningModel, {"rule": rules, "power": 2}, 2, rng=[1, 2], max_steps=9
    )
    means = [pd.DataFrame(it).groupby("rule")["mean_belief"].mean() for it in (alone, rows)]
    assert means[0].to_dict() == means[1].to_dict()
    assert len(means[1]) == 3


def test_a_second_process_compiles_nothing(tmp_path):
    played(1, always(1))
    (tmp_path / "again.py").write_text(
        "from belief_samples.agents import Rule\n"
        "from belief_samples.model import SocialLearningModel\n"
        "def always(state):\n"
        "    return Rule(f'always {state}', declare=lambda minds, i: state)\n"
        "model = SocialLearningModel(rule=always(1))\n"
        "model.advance(4)\n"
        "print(model.counts[0].tolist(), len(model.engine._loop.call.stats.cache_hits))\n"
    )
    for _ in range(2):
        said = subprocess.check_output([sys.executable, tmp_path / "again.py"], text=True)
    assert said == "[1, 5, 1] 1\n"


def rounded(minds, i):
    minds.score[i, 0], minds.score[i, 1], minds.score[i, -1] = 0.9, 0.1, minds.last


def test_a_probability_below_0_by_rounding_is_0_and_otherwise_an_error():
    rule = Rule("rounded", rounded, in_probabilities=True, parameters={"last": -1e-17})
    np.testing.assert_allclose(played(1, rule).beliefs[0], [0.9, 0.1, 0])
    assert played(1, rule, last=-800).log_beliefs[0, 2] == pytest.approx(-800)
    with pytest.raises(InputError, match="negative probability"):
        played(1, rule, last=-0.2)


def slips(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
    for tie in ties(minds, i):
        if minds.slip == 1:
            weighted_average(minds, tie, minds.log_private, minds.log_counts, minds.score)
        if minds.slip == 2:
            minds.score[i, 0] += len(ties(minds, tie))
        if minds.slip == 3:
            minds.score[i, minds.action[minds.neighbour[tie]]] += 1
        while minds.slip == 4:
            minds.score[i, 0] += 1


@pytest.mark.parametrize(
    ("slip", "message"),
    [(1, "out of range"), (2, "out of range"), (3, "index is negative"), (4, "while loop")],
)
def test_a_slip_raises_and_the_run_does_not_go_on(slip, message):
    model = SocialLearningModel(rule=Rule("slips", slips, parameters={"slip": 0}), slip=slip)
    with pytest.raises(InputError, match=f"'slips', round 1: .*{message}"):
        model.advance(5)
    with pytest.raises(InputError, match="stopped during a round"):
        model.advance(1)


def scribbles_on_a_neighbour(minds, i):
    for tie in ties(minds, i):
        minds.score[minds.neighbour[tie], 0] = 1


def scribbles_on_her_belief(minds, i):
    belief = minds.belief[i]
    belief *= 2


def votes_in_a_list(minds, i):
    votes = [0.0, 0.0, 0.0]
    votes[minds.action[i]] += 1
    minds.score[i] = votes


def votes_by_an_array(minds, i):
    minds.score[i] = np.eye(3)[minds.action[:2]][0]


def passes_memory_on(minds, i):
    weighted_average(minds, i, minds.log_private, minds.memory, minds.memory)


def hears_new_scores(minds, i):
    weighted_average(minds, i, minds.log_private, minds.score, minds.score)


def copies_a_neighbour(minds, i):
    return max(0, minds.action[minds.neighbour[minds.first_tie[i]]])


def scribbles(minds, i):
    minds.neighbour[i] = 10**9


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rule("x", own_belief, lean=True), "Leave out lean"),
        (
            lambda: Rule("x", neighbours_belief, sends="a sample"),
            "reads a belief of each neighbour",
        ),
        (lambda: Rule("x", powered), "minds.power, which does not exist"),
        (lambda: Rule("x", own_belief, parameters={"power": 1}), "never reads its parameter"),
        (lambda: Rule("x", powered, parameters={"trust": 1}), "cannot be called 'trust'"),
        (lambda: Rule("x", lambda m, i: m.loss, parameters={"loss": 1}), "'loss' is in use"),
        (lambda: Rule("x", lambda minds, i: minds[9]), "only read an attribute of minds"),
        (lambda: Rule("x", lambda minds: 0), "the wrong arguments"),
        (lambda: Rule("x", passes_memory_on), "update reads a neighbour's minds.memory"),
        (lambda: Rule("x", remember=passes_memory_on), "remember reads a neighbour's minds.memory"),
        (lambda: Rule("x", hears_new_scores), "depend on their order"),
        (lambda: Rule("x", declare=copies_a_neighbour), "neighbour's minds.action"),
        (lambda: Rule("x", lambda minds, i: minds.log_private[i]), "returns an array"),
        (lambda: Rule("x", scribbles), "writes to minds.neighbour"),
        (lambda: Rule("x", scribbles_on_a_neighbour), "a neighbour's row"),
        (lambda: Rule("x", scribbles_on_her_belief), "writes to minds.belief"),
        (lambda: Rule("x", votes_in_a_list), "index is negative"),
        (lambda: Rule("x", votes_by_an_array), "index is negative"),
        (lambda: Rule(powered), "first argument of a Rule"),
    ],
)
def test_a_rule_that_cannot_be_right_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        played(1, make())

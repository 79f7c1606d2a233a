"""Each check must fail on some broken rule, and none on a faithful copy of the paper's."""

import pytest

from belief_samples.agents import Rule, weighted_average
from belief_samples.experiments import claims
from belief_samples.experiments.claims.runs import EXPERT, LAST_LEAP, Runs


def faithful(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)


def forgetful(minds, i):
    """Private evidence fades."""
    for state in range(minds.n_states):
        minds.log_private[i, state] *= 0.7
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)


def overconfident(minds, i):
    """The weights sum to 3."""
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
    for state in range(minds.n_states):
        minds.score[i, state] *= 3


def contrarian(minds, i):
    """The neighbours' term has the wrong sign."""
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
    for state in range(minds.n_states):
        own = minds.self_confidence[i] * minds.log_private[i, state]
        minds.score[i, state] = 2 * own - minds.score[i, state]


def test_a_faithful_copy_gets_the_runs_of_the_built_in_rule():
    """Those pass every check, in tests/cli/test_verify.py."""
    ring = {"network": "ring", "n_agents": 4, "likelihoods": {0: EXPERT}}
    for last_round in (1_000, LAST_LEAP):
        copy, built_in = (
            Runs(rule, 1).play("", 5, last_round, **ring)
            for rule in (Rule("faithful", faithful, lean=True), "belief-samples")
        )
        assert (copy.counts == built_in.counts).all()
        assert copy.log_beliefs == pytest.approx(built_in.log_beliefs)
        assert copy.log_private == pytest.approx(built_in.log_private)


MUST_FAIL = {
    "forgetful": (forgetful, {"lemma_1", "lemma_2", "proposition_1", "lemma_5", "theorem_1"}),
    "overconfident": (overconfident, {"lemma_3"}),
    "contrarian": (contrarian, {"lemma_4", "lemma_6", "lemma_7", "forecast_slopes"}),
    "sampled-linear": (None, {"mislearning"}),
}


@pytest.mark.parametrize("name", MUST_FAIL)
def test_a_broken_rule_fails(name, monkeypatch):
    update, checks = MUST_FAIL[name]
    monkeypatch.setattr(claims, "CHECKS", [it for it in claims.CHECKS if it.__name__ in checks])
    rule = Rule(name, update, lean=True) if update else name
    assert [claim.failed for claim in claims.verify(rule)] == [True] * len(checks)


def test_each_check_has_a_rule_that_must_fail_it():
    named = set().union(*(checks for _, checks in MUST_FAIL.values()))
    assert named == {check.__name__ for check in claims.CHECKS}

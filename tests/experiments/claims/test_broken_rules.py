"""Each check must fail on some broken rule, and none on a faithful copy of the paper's."""

import pytest

from belief_samples.agents import Rule, weighted_average
from belief_samples.experiments.claims import verify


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


def failures(rule):
    return {claim.name for claim in verify(rule) if claim.failed}


def test_a_faithful_copy_passes():
    assert failures(Rule("faithful", faithful, lean=True)) == set()


@pytest.mark.parametrize(
    ("update", "must_fail"),
    [
        (forgetful, {"Lemma 1", "Lemma 2", "Proposition 1", "Lemma 5", "Theorem 1", "Forecast"}),
        (overconfident, {"Lemma 2", "Lemma 3", "Forecast"}),
        (contrarian, {"Lemma 4", "Lemma 6", "Lemma 7", "Theorem 1", "Forecast"}),
    ],
)
def test_a_broken_rule_fails(update, must_fail):
    assert failures(Rule(update.__name__, update, lean=True)) >= must_fail


def test_a_rule_that_locks_fails_the_comparison():
    assert "Mislearning" in failures("sampled-linear")

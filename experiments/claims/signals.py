"""The claims that rest on an agent's own signals, whatever her neighbours declare."""

import numpy as np

from ...common.arrays import Flags, Floats
from ...theory import gamma, kl_divergence
from .estimates import mean_text, range_curve, share_curve, share_text, within_bound
from .findings import Claim, Curve, Finding, Panel, Verdict, holds_if
from .runs import EXPERT, HERMIT, LIED_TO_EXPERT, LIED_TO_LAYMAN, TRUTH, WRONG, History, Runs

KL = kl_divergence(EXPERT, TRUTH, WRONG)
BETA = KL / 2
RATE_TOLERANCE = 0.01


def lemma_1(runs: Runs) -> Claim:
    history = runs.lied_to
    t, private = history.rounds, history.log_private[LIED_TO_EXPERT]
    slow = private[WRONG] - private[TRUTH] > -BETA * t[:, None]
    rate = gamma(EXPERT, TRUTH, WRONG, BETA)
    event = "private odds above exp(-beta t), with beta = K/2"
    finding, panel = _tail(history, slow, np.exp(-rate * t), event, 100)
    return Claim(
        "Lemma 1",
        "private odds fall exponentially",
        "An expert's private odds of a wrong state fall exponentially, "
        "except with probability exp(-gamma t).",
        [finding],
        [panel],
    )


def lemma_2(runs: Runs) -> Claim:
    history, ring = runs.lied_to, runs.short_ring
    t, own = history.rounds, history.model.society.self_confidence[LIED_TO_EXPERT]
    slow = history.log_beliefs[LIED_TO_EXPERT, WRONG] >= -own * BETA * t[:, None]
    # The proof ends with a spare factor (t + 1)^(1 - a_ii), which a larger beta absorbs.
    betas = BETA + (1 - own) * np.log(t + 1) / (own * t)
    bound = np.exp(-t * [gamma(EXPERT, TRUTH, WRONG, beta) for beta in betas])
    event = "belief above exp(-a_ii beta t), with beta = K/2"
    finding, panel = _tail(history, slow, bound, event, 100)

    rate = ring.model.society.self_confidence[0] * KL
    measured = -ring.log_beliefs[0, WRONG, -1] / ring.rounds[-1]
    on_the_rate = Finding(
        ring.name,
        f"the expert's rate is a_ii K = {rate:.4f}, within {RATE_TOLERANCE:.0%}",
        mean_text(measured),
        holds_if(abs(measured.mean() / rate - 1) < RATE_TOLERANCE),
    )
    return Claim(
        "Lemma 2",
        "an expert resists any neighbour",
        "An expert's belief in a wrong state falls at the rate a_ii K, whatever she hears.",
        [finding, on_the_rate],
        [panel],
    )


def lemma_3(runs: Runs) -> Claim:
    history = runs.lied_to
    t, society = history.rounds, history.model.society
    floor = (t + 1) ** (society.self_confidence[:, None] - 1) / society.n_states
    beliefs = np.exp(history.log_beliefs[:, TRUTH])
    low = beliefs <= floor[:, :, None] * (1 + 1e-12)
    bound = np.exp(-gamma(EXPERT, TRUTH, WRONG, 0) * t)
    expert, panel = _tail(
        history, low[LIED_TO_EXPERT], bound, "belief at or below the lower bound", 10
    )
    layman = Finding(
        "A non-expert who hears only a liar; exact rounds",
        "her belief is never at or below the lower bound",
        f"violated at a recorded round in {share_text(low[LIED_TO_LAYMAN].any(axis=0))}",
        holds_if(not low[LIED_TO_LAYMAN].any()),
    )
    hermit = Finding(
        "A non-expert who hears nobody (a_ii = 1); exact rounds",
        "the probability of a belief at or below the lower bound goes to 0",
        f"at round {t[-1]:,.0f}, in {share_text(low[HERMIT, -1])}",
        holds_if(not low[HERMIT, -1].any(), Verdict.NOT_AS_PRINTED),
        "The lemma is stated for any agent, but this agent's belief stays at 1/m, which equals the "
        "bound. Theorem 1 still holds, because a strongly connected network has no such agent.",
    )
    floors = Panel(
        "Both hear only a liar",
        "Belief in the truth",
        [
            range_curve(t, beliefs[LIED_TO_EXPERT], "Expert"),
            range_curve(t, beliefs[LIED_TO_LAYMAN], "Non-expert", 1),
            Curve(t, floor[LIED_TO_LAYMAN], "Lower bound", 1, predicted=True),
        ],
    )
    return Claim(
        "Lemma 3",
        "belief in the truth has a lower bound",
        "Belief in the truth stays above the lower bound 1 / (m (t + 1)^(1 - a_ii)), except with "
        "probability exp(-gamma t).",
        [expert, layman, hermit],
        [floors, panel],
    )


def proposition_1(runs: Runs) -> Claim:
    history = runs.lied_to
    t, declared = history.rounds, history.counts[LIED_TO_EXPERT, WRONG] - 1
    again = declared[-1] > declared
    quiet = int(np.searchsorted(t, 300))
    finding = Finding(
        history.name,
        f"she declares no wrong state from round {t[quiet]:.0f} to {t[-1]:,.0f}",
        f"one or more in {share_text(again[quiet])}; {mean_text(declared[-1])} in all",
        holds_if(not again[quiet].any()),
    )
    panel = Panel(
        "An expert who hears only a liar",
        "Share who will declare it again",
        [share_curve(t, again, "Measured")],
        x_scale="linear",
    )
    statement = "An expert declares a wrong state only finitely often."
    return Claim(
        "Proposition 1", "an expert stops declaring a wrong state", statement, [finding], [panel]
    )


def _tail(
    history: History, events: Flags, bound: Floats, event: str, quoted: int
) -> tuple[Finding, Panel]:
    """Test a bound on a chance at every round recorded, and quote one of them."""
    t, k = history.rounds, history.at(quoted)
    finding = Finding(
        history.name,
        f"{event}: probability at most {bound[k]:.2g} at round {quoted}",
        share_text(events[k]),
        holds_if(within_bound(events, bound)),
    )
    shown = bound > 1 / events.shape[1]
    curves = [
        share_curve(t, events, "Measured"),
        Curve(t[shown], bound[shown], "Bound", predicted=True),
    ]
    return finding, Panel(event[0].upper() + event[1:], "Share of runs", curves, x_scale="linear")

"""The claims on where beliefs end up, and how fast they get there."""

import numpy as np

from ...common.arrays import Flags, Floats
from ...model import SocialLearningModel
from ...theory import explain, exponents
from ...theory.phrases import round_from_log10
from .counts import hops_label
from .estimates import mean_text, range_curve, share_curve, share_text
from .findings import Claim, Curve, Finding, Panel, Verdict, holds_if
from .runs import EXPERT, LAST_LEAP, TRUTH, WRONG, History, Runs

SURE = 0.99
SLOPE_TOLERANCE = 0.02


def theorem_1(runs: Runs) -> Claim:
    ring = runs.short_ring
    errors = _worst_errors(ring)
    ratio = errors[-1] / max(errors[ring.at(1_000)].mean(), np.finfo(float).tiny)
    findings = [
        Finding(
            ring.name,
            "the worst agent's error keeps falling",
            f"at round 10^5 it is {mean_text(ratio)} times its mean at 10^3",
            holds_if(ratio.mean() < 0.75),
        )
    ]
    histories = [ring]
    if runs.can_leap:
        histories += [runs.fast_ring, runs.slow_ring]
        wait = round_from_log10(explain(runs.slow_ring.model).log10_rounds or 0)
        slow = f"The theorem gives no rate of learning. We forecast 99% here at about round {wait}."
        findings += [
            _all_are_sure(runs.fast_ring, Verdict.FAILS, ""),
            _all_are_sure(runs.slow_ring, Verdict.OUT_OF_REACH, slow),
        ]
    curves = [
        range_curve(history.rounds, _worst_errors(history), history.name, colour)
        for colour, history in enumerate(histories)
    ]
    return Claim(
        "Theorem 1",
        "everyone learns",
        "On a strongly connected network with an expert for each wrong state, everyone learns.",
        findings,
        [Panel("The agent who believes the truth least", "1 - belief in the truth", curves)],
    )


def mislearning(runs: Runs) -> Claim:
    findings, curves = [], []
    for colour, (rule, own, locks) in enumerate(
        [("sampled-linear", 0.3, True), ("sampled-linear", 0.8, False), (runs.rule, 0.3, False)]
    ):
        history = runs.play(
            f"{rule}, complete graph of 5, a_ii = {own}",
            1_000,
            3_000,
            network="complete",
            n_agents=5,
            likelihoods={0: [[0.5, 0.5], [0.1, 0.9]]},
            self_confidence=own,
            rule=rule,
        )
        locked: Flags = np.asarray((history.log_beliefs[:, WRONG] > np.log(SURE)).all(axis=0))
        findings.append(
            Finding(
                history.name,
                f"{'some runs settle' if locks else 'no run settles'} on the wrong state",
                f"all agents are 99% sure of it at round 3,000 in {share_text(locked[-1])}",
                holds_if(locked[-1].any() == locks),
                "Our derivation: a wrong consensus is stable when log a_ii + K < 0." * (own == 0.8),
            )
        )
        label = f"{rule}, a_ii = {own}" + " (never)" * (not locked.any())
        curves.append(share_curve(history.rounds, locked, label, colour, fewest=0))
    title, y_label = "Complete graph of 5, one expert", "Share of runs in a wrong consensus"
    return Claim(
        "Mislearning",
        "sampled-linear can settle on a wrong state",
        "On the same signals, sampled-linear can settle on a wrong state, but the paper's rule "
        "does not.",
        findings,
        [Panel(title, y_label, curves, y_scale="linear")],
    )


def forecast_slopes(runs: Runs) -> Claim:
    ring = runs.short_ring
    findings = [_fit(ring, [1], 1)]
    panels = [_odds_panel(ring)]
    if runs.can_leap:
        line = runs.play(
            "Line of 7, a_ii = 0.2, a liar at the far end",
            50,
            LAST_LEAP,
            network="line",
            n_agents=7,
            likelihoods={0: EXPERT},
            self_confidence=0.2,
            stubborn={6: WRONG},
        )
        histories = [runs.slow_ring, runs.fast_ring, line]
        findings += [_fit(history, [1, 2, 3, 4, 5], 3) for history in histories]
        panels = [_odds_panel(history) for history in histories]
        slow = (
            "The smaller self-confidence is, the later the slopes converge. No run is long enough "
            "to show whether these slopes reach the forecast."
        )
        for own, otherwise, note in (0.2, Verdict.FAILS, ""), (0.02, Verdict.OUT_OF_REACH, slow):
            club = runs.play(
                f"Karate club, a_ii = {own}",
                10,
                LAST_LEAP,
                network="karate",
                likelihoods={0: EXPERT},
                self_confidence=own,
            )
            findings.append(_fit(club, list(range(1, 34)), 3, otherwise, note))
    statement = "The odds of a wrong state fall as t^-r_i. This is our conjecture, not the paper's."
    return Claim(
        "Forecast",
        "the odds follow a power of the round (labels give the distance and the forecast r)",
        statement,
        findings,
        panels,
    )


def _worst_errors(history: History) -> Floats:
    return np.asarray(np.exp(history.log_beliefs[:, WRONG].max(axis=0)))


def _all_are_sure(history: History, otherwise: Verdict, note: str) -> Finding:
    beliefs = 1 - _worst_errors(history)[-1]
    return Finding(
        history.name,
        "every belief in the truth goes to 1",
        f"the lowest is {mean_text(beliefs)} at round 10^15",
        holds_if(beliefs.min() > SURE, otherwise),
        note,
    )


def _log_odds(history: History) -> Floats:
    return history.log_beliefs[:, WRONG] - history.log_beliefs[:, TRUTH]


def _forecast(model: SocialLearningModel) -> Floats:
    return exponents(model.society).values[:, WRONG]


def _fit(
    history: History,
    agents: list[int],
    decades: int,
    otherwise: Verdict = Verdict.FAILS,
    note: str = "",
) -> Finding:
    """Compare fitted and forecast exponents, and quote the agent for whom they differ most."""
    fitted = -history.slopes(_log_odds(history)[agents], decades)
    predicted = _forecast(history.model)[agents]
    gaps = np.abs(fitted.mean(axis=1) - predicted)
    worst, last = gaps.argmax(), np.log10(history.rounds[-1])
    return Finding(
        history.name,
        f"r = {predicted[worst]:.4f} within {SLOPE_TOLERANCE} for agent {agents[worst]}"
        + f", the worst fit of {len(agents)}" * (len(agents) > 1),
        f"{mean_text(fitted[worst])} from round 10^{last - decades:.0f} to 10^{last:.0f}",
        holds_if(gaps.max() <= SLOPE_TOLERANCE, otherwise),
        note,
    )


def _odds_panel(history: History) -> Panel:
    """The mean log-odds, with a line of the forecast slope through each curve's end."""
    t, predicted = history.rounds, _forecast(history.model)
    late = t[len(t) // 3 :]
    curves = []
    for i in np.flatnonzero(history.model.society.stubborn < 0)[1:].tolist():
        odds = np.exp(_log_odds(history)[i].mean(axis=1))
        line = odds[-1] * (late / t[-1]) ** -predicted[i]
        curves.append(Curve(t, odds, f"{hops_label(i)}: {predicted[i]:.3g}", i))
        curves.append(Curve(late, line, "Forecast slope" * (i == 1), None, predicted=True))
    return Panel(history.name.partition(";")[0], "Odds of the wrong state", curves, label_ends=True)

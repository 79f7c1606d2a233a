"""The claims on how often agents declare the truth and a wrong state.

Each holds from some round on, which the paper does not name. We test the last round played.
"""

import numpy as np

from ...common.arrays import Flags, Floats
from ...theory import count_bounds, forecast
from .estimates import mean_text, range_curve, share_text
from .findings import Claim, Curve, Finding, Panel, Verdict, holds_if
from .runs import LIED_TO_EXPERT, TRUTH, WRONG, History, Runs

# What we add to an exponent where the paper says "any beta greater than".
SLACK = 0.01


def lemma_4(runs: Runs) -> Claim:
    def check(
        history: History, alpha: float, otherwise: Verdict, note: str
    ) -> tuple[Finding, Panel]:
        t, counts = history.rounds, history.counts[:, TRUTH].min(axis=0)
        bound = (t + 1) ** (1 - alpha)
        prediction = f"every count exceeds (t + 1)^(1 - alpha), with alpha = {alpha}"
        curves = [
            range_curve(t, counts / (t[:, None] + 1), "The agent with the lowest count"),
            Curve(t, bound / (t + 1), f"Bound, alpha = {alpha}", predicted=True),
        ]
        return (
            _at_last_round(history, prediction, counts[-1] <= bound[-1], otherwise, note),
            Panel(history.name, "Declarations of the truth / (t + 1)", curves, y_scale="linear"),
        )

    as_printed = (
        "The paper claims this only for some alpha > 0, and it is trivially true for any "
        "alpha > 1. Lemma 6 needs it for every alpha, so we test small values."
    )
    checks = [check(runs.short_ring, 0.1, Verdict.FAILS, as_printed)]
    if runs.can_leap:
        late = "The smaller alpha is, the later the bound starts to hold."
        checks.append(check(runs.slow_ring, 0.001, Verdict.OUT_OF_REACH, late))
    statement = "Everyone declares the truth more than (t + 1)^(1 - alpha) times."
    return Claim(
        "Lemma 4",
        "everyone declares the truth often",
        statement,
        [row for row, _ in checks],
        [panel for _, panel in checks],
    )


def lemma_5(runs: Runs) -> Claim:
    history, beta = runs.lied_to, 0.8
    t, counts = history.rounds, history.counts[LIED_TO_EXPERT, WRONG]
    bound = (t + 1) ** beta
    prediction = f"her count is at most (t + 1)^{beta} = {bound[-1]:.0f}"
    note = f"The bound is not tight. The largest count was {counts.max():.0f} (see Proposition 1)."
    curves = [
        range_curve(t, counts, "Median run"),
        Curve(t, bound, "Bound, from some round on", predicted=True),
    ]
    return Claim(
        "Lemma 5",
        "an expert is rarely wrong",
        "An expert declares a wrong state at most (t + 1)^beta times, for any beta above 3/4.",
        [_at_last_round(history, prediction, counts[-1] > bound[-1], note=note)],
        [Panel(history.name, "Count of the wrong state", curves)],
    )


def lemma_6(runs: Runs) -> Claim:
    ring = runs.short_ring
    own = ring.model.society.self_confidence[0]
    # An expert meets the lemma's premise with any beta above 1/2.
    betas = [0.6]
    for _ in ring.model.nodes[1:]:
        betas.append(own + (1 - own) * betas[-1] + 3 * SLACK)
    finding, panel = _counts_by_distance(ring, np.array(betas))
    findings = [finding]

    if runs.can_leap:
        fast = runs.fast_ring
        growth = fast.slopes(np.log(fast.counts[:, WRONG]), 3)
        society = fast.model.society
        excess = (growth - society.self_confidence[:, None] - society.trust @ growth)[1:]
        worst = excess[excess.mean(axis=1).argmax()]
        findings.append(
            Finding(
                fast.name,
                "with the neighbours' measured exponents as beta_j, none exceeds the bound",
                f"largest excess {mean_text(worst)}, from round 10^12 to 10^15",
                holds_if(worst.mean() < SLACK),
                "The bound is met with equality. Our forecast is this recursion, started at 0.",
            )
        )

    growth = ring.slopes(np.log(ring.counts[2, WRONG]), 1)
    findings.append(
        Finding(
            ring.name,
            f"with beta_j = gamma_j = 0, a count at distance 2 grows no faster than t^{own}",
            f"exponent {mean_text(growth)}",
            holds_if(growth.mean() < own + SLACK, Verdict.NOT_AS_PRINTED),
            "The paper allows gamma_j = 0, which makes the premise true of any beta_j. The lemma "
            "needs gamma_j > 0 wherever beta_j < 1, and the paper uses it only in that case.",
        )
    )
    statement = (
        "If each neighbour's count of a wrong state grows no faster than t^beta_j, the listener's "
        "count grows no faster than t^(a_ii + sum of a_ij beta_j)."
    )
    return Claim(
        "Lemma 6", "a bound passes from neighbour to listener", statement, findings, [panel]
    )


def lemma_7(runs: Runs) -> Claim:
    ring = runs.short_ring
    finding, panel = _counts_by_distance(ring, count_bounds(ring.model.society, WRONG) + SLACK)
    findings = [finding]
    if runs.can_leap:
        slow = runs.slow_ring
        proved = forecast(slow.model).guaranteed_exponent.to_numpy()
        over = slow.log_beliefs[:, WRONG, -1] > -proved[:, None] * np.log(slow.rounds[-1] + 1)
        note = (
            "The bound is weak. At distance 5, it guarantees a belief of 99% only at round "
            f"10^{2 / proved[-1]:.0f}. The paper allows gamma_i = 0, which would guarantee "
            "nothing. Theorem 1 needs gamma_i > 0."
        )
        prediction = "every wrong belief is at most (t + 1)^-g_i (eq. 17)"
        findings.append(_at_last_round(slow, prediction, over.any(axis=0), note=note))
    statement = (
        "At distance l from an expert, the count of a wrong state is at most (t + 1)^beta_l, "
        "where beta_l < 1."
    )
    return Claim("Lemma 7", "the bounds reach every distance", statement, findings, [panel])


def _counts_by_distance(ring: History, betas: Floats) -> tuple[Finding, Panel]:
    t, counts = ring.rounds, ring.counts[:, WRONG]
    bounds = (t + 1) ** betas[:, None]
    listed = ", ".join(f"{beta:.2f}" for beta in betas)
    prediction = f"by distance, the counts are at most (t + 1) to the powers {listed}"
    curves = []
    for hops, (measured, bound) in enumerate(zip(counts, bounds, strict=True)):
        curves.append(range_curve(t, measured / (t[:, None] + 1), hops_label(hops), hops))
        curves.append(Curve(t, bound / (t + 1), "Bound" * (hops == 0), hops, predicted=True))
    return (
        _at_last_round(ring, prediction, (counts[:, -1] > bounds[:, -1:]).any(axis=0)),
        Panel(ring.name, "Count of the wrong state / (t + 1)", curves, label_ends=True),
    )


def hops_label(hops: int) -> str:
    return f"Distance {hops}" if hops else "Expert"


def _at_last_round(
    history: History,
    prediction: str,
    broken: Flags,
    otherwise: Verdict = Verdict.FAILS,
    note: str = "",
) -> Finding:
    measurement = f"violated at round 10^{np.log10(history.rounds[-1]):.0f} in {share_text(broken)}"
    return Finding(
        history.name, prediction, measurement, holds_if(not broken.any(), otherwise), note
    )

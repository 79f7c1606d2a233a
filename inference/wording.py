"""A fit as a table to read, and as a conclusion in plain words."""

import math
from collections.abc import Sequence

import pandas as pd

from ..common.words import counted, plural, some_of
from .one_rule import FittedRule
from .parameters import MOST_SHARPNESS
from .sample import ENOUGH_GROUPS, Sample
from .uncertainty import IN_STEPS, NO_EFFECT, NOT_DETERMINED, ON_BOUND, ONE_SIDED, STOPPED, Estimate

REVERSED = (
    "Warning: people clearly declare against their own signals, so the codes may be reversed. "
    "Check the order of signals (--signals) and of actions (--actions) before you use this result. "
)


def conclusion(fitted: Sequence[FittedRule], contenders: Sequence[str]) -> str:
    best, name = fitted[0], repr(fitted[0].rule.name)
    found = some_of([_in_words(it) for it in best.estimates if it.note != NO_EFFECT], 9, str)
    if len(fitted) == 1:
        verdict = f"The rule {name} fits better than guessing; no other rule was tried"
    elif len(contenders) > 1:
        rivals = some_of(contenders[1:], 4)
        verdict = f"The rule {name} fits best, but the data cannot distinguish it from {rivals}"
    elif len(fitted) == 2:
        verdict = f"The rule {name} fits clearly better than {fitted[1].rule.name!r}"
    else:
        verdict = f"The rule {name} is clearly the best of the {len(fitted)} rules that were tried"
    predicts = max(fitted, key=lambda each: each.held_out)
    if predicts.held_out > best.held_out + 1:
        verdict += f", and {predicts.rule.name!r} predicts held-out declarations better"
    return f"{verdict}." + f" Under {name}, {found}." * bool(found)


def _in_words(found: Estimate) -> str:
    name = "self-confidence" if found.parameter == "self_confidence" else found.parameter
    if found.note == NOT_DETERMINED:
        return f"{name} is not determined by the data"
    if found.note == STOPPED:
        return f"{name} is {_interval(found, 2) or 'unknown'} ({STOPPED})"
    if found.note in (ONE_SIDED, IN_STEPS):
        return f"{name} is {'somewhere from ' * (found.note == IN_STEPS)}{_interval(found, 2)}"
    value = _number(found.estimate, found, 2)
    if found.note == ON_BOUND:
        value = f"at its bound of {found.estimate:g}"
    return f"{name} is {value} (95% interval {_interval(found, 2)})"


def nothing_fits(fitted: Sequence[FittedRule]) -> str:
    which = "Every rule" if len(fitted) > 1 else f"The rule {fitted[0].rule.name!r}"
    return (
        f"{which} gives probability 0 to some of the declarations. Add lapse to the free "
        "parameters."
    )


def no_better_than_guessing(fitted: Sequence[FittedRule], sample: Sample) -> str:
    which = "any of these rules" if len(fitted) > 1 else f"the rule {fitted[0].rule.name!r}"
    return (
        f"With {counted(sample.size, 'declaration')} by {_people(sample)}, the data does not show "
        f"that {which} fits better than guessing at random."
    )


def too_few_groups(best: FittedRule, sample: Sample) -> str:
    return (
        f"With only {sample.n_groups:,} groups, the clustered test cannot show that the rule "
        f"{best.rule.name!r} fits better than guessing. The test across people does show it. Add "
        "more groups, or leave out cluster=True (--cluster)."
    )


def _people(sample: Sample) -> str:
    return "1 person" if sample.n_people == 1 else f"{sample.n_people:,} people"


def _number(value: float, found: Estimate, least_decimals: int) -> str:
    """With enough decimals to show the width of the interval."""
    width = found.high - found.low
    needed = 1 - math.floor(math.log10(width)) if 0 < width < math.inf else 0
    decimals = max(least_decimals, needed)
    if 0 < abs(value) < 10**-decimals:  # it must not look like 0
        return f"{value:.2g}"
    return "" if math.isnan(value) else f"{value:.{decimals}f}"


def _interval(found: Estimate, decimals: int) -> str:
    low, high = (_number(end, found, decimals) for end in (found.low, found.high))
    if found.note in (NO_EFFECT, NOT_DETERMINED) or found.high == -found.low == math.inf:
        return ""
    if math.isinf(found.high - found.low):
        return f"at least {low}" if math.isinf(found.high) else f"at most {high}"
    return f"{low} to {high}"


def table(fitted: Sequence[FittedRule], contenders: Sequence[str], sample: Sample) -> str:
    header = ["rule", "log-lik.", "AIC", "held out", "parameter", "estimate", "error"]
    rows = [[*header, "95% interval"]]
    for each in fitted:
        is_rival = len(contenders) > 1 and each.rule.name in contenders
        scores = (each.terms.sum(), each.aic, each.held_out)
        left = [each.rule.name + " *" * is_rival, *(f"{score:.1f}" for score in scores)]
        lines = [_cells(found) for found in each.estimates]
        if each.n_impossible:
            lines = [["", "", "", f"{each.n_impossible:,} impossible without lapse"]]
        for name, held in each.fixed.items():
            value = f"{held[0]:g}" if len(held) == 1 else "by person"
            lines.append([name, value, "", "fixed"])
        lines = lines or [["", "", "", ""]]
        rows += [(left if line is lines[0] else [""] * 4) + line for line in lines]
    if sample.held_out:
        body = _aligned(rows, "<>>><>><")
    else:
        body = _aligned([row[:3] + row[4:] for row in rows], "<>><>><")
    groups = f" in {sample.n_groups:,} groups" * (sample.n_groups > 1)
    rounds = counted(len(sample.record.actions), "round")
    title = f"{counted(sample.size, 'declaration')} by {_people(sample)}{groups}, over {rounds}"
    notes = _notes(fitted, contenders, sample)
    return "\n".join([title, "", *body, *[""] * bool(notes), *notes])


def _notes(fitted: Sequence[FittedRule], contenders: Sequence[str], sample: Sample) -> list[str]:
    notes = []
    if len(contenders) > 1:
        notes.append("* This rule is not clearly worse than the first. A lower AIC is better.")
    if sample.held_out:
        notes.append(f"Held out: the log-likelihood of {sample.held_out} left out of the fit.")
    if any(found.note == STOPPED for each in fitted for found in each.estimates):
        notes.append(
            "Stopped by a limit: values beyond the search may fit as well or better. By default, "
            f"sharpness stops at {MOST_SHARPNESS:,.0f}. To search further, use bounds (--bounds)."
        )
    if sample.is_clustered:
        notes.append("Errors and intervals are clustered by group.")
        if sample.n_groups < ENOUGH_GROUPS:
            notes[-1] += f" This is unreliable with fewer than {ENOUGH_GROUPS} groups."
    elif sample.n_groups >= ENOUGH_GROUPS:
        notes.append(
            "Errors are not clustered by group. To cluster them, use cluster=True (--cluster)."
        )
    if sample.absent:
        notes.append(
            f"The data has no rows for {plural('node', len(sample.absent))} "
            f"{some_of(sample.absent)}. A node without rows is treated as silent in every round."
        )
    return notes


def _cells(found: Estimate) -> list[str]:
    estimate = "" if found.note == IN_STEPS else _number(found.estimate, found, 3)
    note = "" if found.note == ONE_SIDED else found.note
    interval = ", ".join(filter(None, [_interval(found, 3), note]))
    return [found.parameter, estimate, _number(found.std_error, found, 3), interval]


def people_table(people: pd.DataFrame) -> str:
    rows = [["person", "declarations", "best rule", "log-lik.", ""]]
    for person in people.to_dict("records"):
        doubt = (
            "" if person.get("clear", True) else f"not clearly better than {person['runner_up']}"
        )
        height = f"{person['log_likelihood']:.1f}"
        rows.append([str(person["node"]), f"{person['n']:,}", person["rule"], height, doubt])
    return "\n".join(_aligned(rows, "<><><"))


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{sides[k]}{widths[k]}}" for k, cell in enumerate(row)).rstrip()
        for row in rows
    ]

"""The standard figures of a results folder, written to files."""

import hashlib
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...common.errors import InputError, whole_number
from ...common.limits import MAX_ROUND
from ...common.probabilities import TARGET, log_odds_of
from ...common.words import some_of, suggest
from ...experiments.sweep.replaying import Archive
from ...model import AssumptionWarning
from ...model.own_code import CodeSource
from ..colours import CURVE_COLOURS
from .axes import setting_label
from .curves import plot_bits, plot_error, plot_learning
from .data import Results
from .network import plot_network
from .outcomes import plot_heat_map, plot_mislearning
from .panels import plot_panels
from .style import MUTED, is_our_figure, save_figure, style
from .waiting import plot_waiting

DEFAULT_COLUMN = "mean_belief"
WITH_COLUMN = ("learning", "bits", "heat-map")
WITH_CURVES = (*WITH_COLUMN, "error", "mislearning", "waiting")
LONGEST_STEM = 80


class Request(NamedTuple):
    results: Results
    column: str
    # The varied arguments. The first tells curves apart, and the others get panels.
    order: list[str]
    belief: float


def write_figures(
    folder: Path,
    out: Path,
    formats: Sequence[str],
    kinds: Sequence[str] = (),
    by: str | None = None,
    where: Sequence[str] = (),
    column: str | None = None,
    until: int | None = None,
    inputs: Path | None = None,
    belief: float | None = None,
    code: CodeSource = None,
    overwrite: bool = True,
) -> Iterator[str]:
    """Write the figures named in `kinds`, or all that suit the sweep, and say what was done."""
    results = replace(Results.of(folder), archive=Archive(folder, inputs, code))
    for condition in where:
        results = _select(results, condition)
    if until is not None:
        results = results.where(
            results.rows["round"] <= whole_number(until, "--until", 1, MAX_ROUND)
        )
    for flag, given, shown_by in (
        ("--column", column, WITH_COLUMN),
        ("--by", by, WITH_CURVES),
        ("--belief", belief, ("waiting",)),
    ):
        if given and kinds and not set(kinds) & set(shown_by):
            raise InputError(f"{flag} would have no effect: it is for {some_of(shown_by)}.")
    choices = [*where, *[f"until={until}"] * (until is not None), *[f"by={by}"] * bool(by)]
    column = column or DEFAULT_COLUMN
    results.measure(column)
    first = results.names(by, "--by") if by else _best_for_curves(results)
    if not set(first) <= set(results.arguments):
        raise InputError(
            f"--by must be a swept argument: {', '.join(results.arguments) or 'none'}."
        )
    request = Request(
        results,
        column,
        list(dict.fromkeys([*first, *results.varied])),
        TARGET if belief is None else belief,
    )
    for kind in kinds or [kind for kind in FIGURES if _suits(kind, request)]:
        try:
            figure = FIGURES[kind](request)
        except InputError as error:
            if kinds:
                raise
            yield f"No {kind} figure: {error}"
            continue
        out.mkdir(parents=True, exist_ok=True)
        measure = [column] * (kind in WITH_COLUMN and column != DEFAULT_COLUMN)
        measure += [f"belief={belief}"] * (kind == "waiting" and belief is not None)
        paths = [out / f"{_file_stem(kind, *measure, *choices)}.{suffix}" for suffix in formats]
        for path in paths:
            if not overwrite and path.is_file() and not is_our_figure(path):
                raise InputError(
                    f"{path} was not made by belief-samples. Move it, or add --overwrite."
                )
            save_figure(figure, path)
        plt.close(figure)
        yield f"Wrote {', '.join(map(str, paths))}"


def _file_stem(*parts: str) -> str:
    """A figure of a selection has a name of its own, so that it never replaces the whole one."""
    stem = "_".join(parts)
    safe = re.sub(r"[^\w=,.+-]", "-", stem)[:LONGEST_STEM]
    return stem if safe == stem else f"{safe}_{hashlib.sha256(stem.encode()).hexdigest()[:6]}"


def _suits(kind: str, request: Request) -> bool:
    if kind == "bits":
        return bool({"rule", "n_states"} & set(request.order))
    if kind == "waiting":
        odds = request.results.rows.get("min_log_odds")
        return odds is not None and bool((odds > log_odds_of(request.belief)).any())
    if kind == "mislearning":
        return request.results.rows["seed"].nunique() > 1
    return kind != "heat-map" or len(request.order) > 1


def _best_for_curves(results: Results) -> list[str]:
    """The rule if it varies, or else the argument with the most values that colours can take."""
    if "rule" in results.varied:
        return ["rule"]
    counts = {name: len(results.levels(name)) for name in results.varied}
    return sorted(counts, key=lambda name: (counts[name] > len(CURVE_COLOURS), -counts[name]))[:1]


def _select(results: Results, condition: str) -> Results:
    name, _, listed = (part.strip() for part in condition.partition("="))
    if name not in results.arguments or not listed:
        raise InputError(
            f"--where {condition!r} must be NAME=VALUE,... for one of the swept arguments: "
            f"{', '.join(results.arguments) or 'none'}."
        )
    levels = results.levels(name)
    spelled = {str(level).lower(): level for level in levels}
    chosen = []
    for text in [listed] if listed.lower() in spelled else map(str.strip, listed.split(",")):
        number = pd.to_numeric(text, errors="coerce")
        matches = [v for v in levels if v in (text, number)] or [spelled.get(text.lower())]
        if matches[0] is None:
            raise InputError(f"--where: no run has {name} = {text}.{suggest(text, levels[:1000])}")
        chosen += matches
    return results.where(results.rows[name].isin(chosen))


def _figure(plot: Callable[..., Axes], results: Results, over: list[str], **options: Any) -> Figure:
    if over:
        return plot_panels(plot, results, over, **options)
    figure = plot(results, **options).figure
    assert isinstance(figure, Figure)
    return figure


def _means(plot: Callable[..., Axes], request: Request) -> Figure:
    results, column, order, _ = request
    return _figure(plot, results, order[1:], by=order[:1], column=column)


def _error(request: Request) -> Figure:
    return _figure(plot_error, request.results, request.order[1:], by=request.order[:1])


def _mislearning(request: Request) -> Figure:
    return _figure(plot_mislearning, request.results, request.order[2:], by=request.order[:2])


def _waiting(request: Request) -> Figure:
    results, _, order, belief = request
    return _figure(plot_waiting, results, order[2:], by=order[:2][::-1], belief=belief)


def _heat_map(request: Request) -> Figure:
    results, column, order, _ = request
    final = results.final()
    if len(order) < 3:
        return _figure(plot_heat_map, final, [], column=column)
    # The two arguments with the most values fill the map, which leaves the fewest panels.
    over = sorted(order[1:], key=lambda name: -len(final.levels(name)))[1:]
    means = final.rows.groupby(order, observed=True)[column].mean()
    return _figure(plot_heat_map, final, over, column=column, limits=(means.min(), means.max()))


def _network(request: Request) -> Figure:
    results = request.results
    assert results.archive is not None
    (row,) = results.first_rows(1)
    with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
        model = results.archive.replay(row)
    with style():
        figure, ax = plt.subplots(figsize=(5.4, 4.4))
        plot_network(model, ax)
        names = [name for name in results.arguments if name != "rule"] + ["replicate"]
        setting = setting_label(names, [row[name] for name in names]).replace("\n", ", ")
        figure.supxlabel(setting, x=0.01, ha="left", color=MUTED, fontsize="small")
    return figure


FIGURES: dict[str, Callable[[Request], Figure]] = {
    "learning": partial(_means, plot_learning),
    "error": _error,
    "bits": partial(_means, plot_bits),
    "mislearning": _mislearning,
    "waiting": _waiting,
    "heat-map": _heat_map,
    "network": _network,
}

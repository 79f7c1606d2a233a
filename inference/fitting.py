"""Fit rules to a table of who saw and said what."""

import os
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..agents import RULES, Rule
from ..agents.rules import find_rule
from ..common.errors import InputError
from ..common.words import shown_value, some_of, suggest
from ..model import AssumptionWarning, SocialLearningModel
from ..model.arguments import MODEL_ARGUMENTS, is_generated, parameters_of
from ..model.own_code import Code, CodeSource
from ..model.scenario import load_scenario
from ..model.society.labels import split_states
from .game_file import read_game
from .likelihood import check_can_be_fitted
from .one_rule import fit_rule
from .parameters import SHARED, parameters_for
from .reading import Coding, Data, Labels, read_record
from .result import Fit
from .sample import Sample

RANDOM_NETWORKS = ("random", "small-world", "scale-free", "two-communities")
# They say how to play or record a run, and nothing about the society.
ABOUT_RUNNING = ("leap_factor", "rounds_per_step", "collect_agents", "threads")


def fit(
    data: Data,
    *,
    scenario: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    rules: str | Rule | Sequence[str | Rule] | None = None,
    free: str | Sequence[str] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    held_out: bool | str | None = None,
    cluster: bool = False,
    columns: Mapping[str, str | int] | None = None,
    signals: Labels = None,
    actions: Labels = None,
    missing_signal: Labels = None,
    missing_action: Labels = None,
    reading: Mapping[str, Any] | None = None,
    code: CodeSource = None,
    **society: Any,
) -> Fit:
    """Estimate each rule's parameters by maximum likelihood, and compare the rules.

    The recorded signals and declarations are replayed through the model's own round. Then

        log-likelihood = sum over scored declarations of  log P(declaration | rule, the past).

    In this example ten people see a signal that gives odds of 3 to 1, and nine of them follow it.
    Those are odds of 9 = 3^2 to 1, so their sharpness is 2:

    >>> import pandas as pd
    >>> data = pd.DataFrame({"round": 1, "node": range(10), "signal": 0, "action": [0] * 9 + [1]})
    >>> urn = {...: [[0.75, 0.25], [0.25, 0.75]]}
    >>> result = fit(data, network="ring", n_agents=10, likelihoods=urn, rules="isolated")
    >>> result.estimates.set_index("parameter")["estimate"].round(2).to_dict()
    {'sharpness': 2.0}

    Args:
        data: A CSV file, workbook or DataFrame, with a row for each agent and round, in any order.
            Its columns are `round` (from 1), `node`, `signal` (a column of her likelihood, from 0,
            or the value of a Gaussian), `action` (a state's name, or its position from 0) and
            perhaps `human`. An empty signal is no signal, and an empty action is silence. A missing
            row is both. Data that has rows for less than 1% of over 100,000 pairs of agent and
            round is refused. A row with `human` 0, or of a stubborn agent, is heard by others but
            not scored. A classroom's file gives the last game that has ended, and its society.
        scenario: A scenario file that describes the society, or the arguments read from one. Its
            value for a parameter is used only if that parameter is not free.
        rules: Names or `Rule`s. By default all that are built in, and those in `code`.
        free: All parameters to estimate, each with one value for everyone: `self_confidence`,
            `sharpness`, `lapse`, `forgetting`, or a rule's own. A rule skips those that it lacks.
            The others are fixed at the scenario's value or the default, and are printed as fixed.
            By default they are `self_confidence`, `sharpness` and the rule's own, and `lapse` if
            the rule would give some declaration probability 0. A keyword such as `sharpness=1`
            fixes a parameter. An agent who listens to nobody keeps self-confidence 1.
        bounds: {parameter: (low, high)}, to narrow or widen the search. By default, sharpness goes
            from 0 to 10,000, and a rule's own parameter to 10,000 times its default on each side.
        held_out: Whether to do five-fold cross-validation, or what to hold out: "groups" or
            "people". By default it is done if there are several rules. Groups are held out if there
            are five or more and none has over half of the people. People who are held out are
            still heard by their neighbours.
        cluster: Whether errors and comparisons allow for dependence within each group, which is a
            separate part of the network. It gives sandwich errors, and widens the intervals.
            It is unreliable with fewer than five groups.
        columns: Your names for the columns, such as {"action": "guess"}.
        signals: The signals' names, in the order of a likelihood's columns.
        actions: The data's label for each state, in the order of the states, such as [1, 0].
        missing_signal, missing_action: Your codes for no signal and for no answer, such as
            ["timeout", -99]. An empty cell and `NA` need not be listed.
        reading: For a file: `sheet`, `separator`, `decimal`, `skip_rows` or `encoding`.
        code: A Python file with rules of your own.
        society: The model's arguments: `network`, `states`, `likelihoods`, `priors` and so on. An
            edge from i to j means that i saw the declarations of j.

    Method:
        SciPy's SLSQP climbs from the best points of a grid. The paper's rule is a conditional
        logit, which has one maximum and needs only three replays. Other likelihoods can have
        several peaks. If `lapse` and `sharpness` are both free and a rule is little better than
        guessing, the search can miss the highest. Standard errors come from the observed
        information, and intervals from the profile likelihood. Silence is assumed to say nothing
        about beliefs. A rule that passes on whole beliefs is replayed as if people could see them.

    Raises:
        InputError: For a bad row, with its line. Also for what cannot be fitted: `loss`, `samples`,
            an `agent_class`, events other than a change of `true_state`, and a rule that has its
            own `declare` or draws random numbers.
    """
    for name in society.keys() & {"rule", *ABOUT_RUNNING}:
        remedy = "Write rules=[...]." if name == "rule" else "Leave it out."
        raise InputError(f"fit does not use {name}. {remedy}")
    for name, value in {"bounds": bounds, "columns": columns, "reading": reading}.items():
        if not isinstance(value, Mapping | None):
            raise InputError(f"{name} must be a dict, not {shown_value(value)}.")
    if game := read_game(data):
        if columns or reading:
            raise InputError("columns and reading do not apply to a file of games. Leave them out.")
        data, scenario = game.rounds, game.society if scenario is None else scenario
    own_code, bounds = Code.of(code), bounds or {}
    society = {name: value for name, value in society.items() if value is not None}
    chosen = _rules(rules, own_code)
    offered = {rule: parameters_for(rule, bounds) for rule in chosen}
    known = {name for parameters in offered.values() for name in parameters}
    asked = None if free is None else _checked_free(free, known, society)
    _check_keywords(society, known)
    wanted = (known - {"lapse", "forgetting"}) - society.keys() if asked is None else asked
    may_lapse = asked is None and "lapse" not in society
    for name in bounds.keys() - wanted - ({"lapse"} if may_lapse else set()):
        raise InputError(
            f"bounds would have no effect on {name!r}, which is not free. Add it to free, or "
            "leave it out of bounds."
        )

    arguments = _arguments(scenario, society, own_code, chosen)
    model = _model(arguments)
    coding = Coding(signals, actions, missing_signal, missing_action)
    record, absent = read_record(data, model.society, columns or {}, coding, reading or {})
    held_out = len(chosen) > 1 if held_out is None else held_out
    sample = Sample(record, absent, model.society.network, held_out, cluster)
    fitted = [
        fit_rule(
            rule,
            model.society,
            {name: arguments.get(name) for name in parameters_of(rule)},
            sample,
            [parameter for name, parameter in parameters.items() if name in wanted],
            [parameters["lapse"]] if may_lapse else [],
        )
        for rule, parameters in offered.items()
    ]
    settled = {"network": model.society.network, "rng": model.seed}
    return Fit(fitted, sample, model.society, arguments | settled)


def _rules(rules: str | Rule | Sequence[str | Rule] | None, code: Code) -> list[Rule]:
    listed = [*RULES, *code.rules] if rules is None else split_states(rules)
    chosen = [
        find_rule(code.rule(rule) if isinstance(rule, str) else rule)
        for rule in (listed if isinstance(listed, Collection) else [listed])
    ]
    if not chosen or len({rule.name for rule in chosen}) < len(chosen):
        raise InputError("rules must list one or more rules, with different names.")
    for rule in chosen:
        check_can_be_fitted(rule)
    return chosen


def _checked_free(free: object, known: set[str], keywords: Mapping[str, Any]) -> set[str]:
    names = split_states(free)
    if not isinstance(names, Collection):
        raise InputError(f"free must be a list of names, not {shown_value(free)}.")
    for name in names:
        if name not in known and name not in (*SHARED, "delta"):
            raise InputError(
                f"{shown_value(name)} cannot be free.{suggest(name, known)} "
                f"These rules have {some_of(sorted(known), 12)}."
            )
        if name in keywords:
            raise InputError(f"{name} is both free and given a value. Choose one.")
    return set(names)


def _check_keywords(keywords: Mapping[str, Any], known: set[str]) -> None:
    for name in sorted(keywords.keys() - known):
        if name in (*SHARED, "delta"):
            raise InputError(
                f"{name} would have no effect: none of these rules has it. Leave it out."
            )
        if name not in MODEL_ARGUMENTS:
            hint = suggest(name, [*MODEL_ARGUMENTS, *known, *(fit.__kwdefaults__ or ())])
            raise InputError(f"fit has no argument {name!r}.{hint}")


def _arguments(
    scenario: object, keywords: dict[str, Any], code: Code, rules: Sequence[Rule]
) -> dict[str, Any]:
    if isinstance(scenario, str | os.PathLike):
        named = Code.of(code)
        for rule in rules:
            named.add(rule)
        arguments = load_scenario(scenario, overrides=keywords, code=named)
    elif isinstance(scenario, Mapping | None):
        arguments = {**(scenario or {}), **keywords}
    else:
        raise InputError(f"scenario must be a file, not {shown_value(scenario)}.")
    in_use = [*rules, find_rule(arguments.get("rule") or rules[0])]
    if code != Code() and not any(rule.name in code.rules for rule in in_use):
        raise InputError(
            "code would have no effect: none of the rules comes from it. Leave it out, or add one "
            "of its rules to rules."
        )
    _check_keywords(
        arguments, {*SHARED, "delta", *(it for rule in in_use for it in rule.parameters)}
    )
    arguments = {
        name: value
        for name, value in arguments.items()
        if value is not None and name not in ("rule", *ABOUT_RUNNING)
    }
    if "network" not in arguments and scenario is None:
        raise InputError("Say who listens to whom, with network= or scenario=.")
    if "rng" not in arguments:
        network = arguments.get("network")
        if "likelihoods" not in arguments:
            raise InputError(
                "Say what the signals mean: give likelihoods, in Python or in a scenario file. "
                "For a simulated run whose experts were placed at random, give its seed."
            )
        if is_generated(network) and network in RANDOM_NETWORKS:
            raise InputError(f"The network {network!r} is random. Give the seed that made it.")
    return arguments


def _model(arguments: Mapping[str, Any]) -> SocialLearningModel:
    """Built to check the arguments, and for its society."""
    if "agent_class" in arguments:
        raise InputError("An agent_class cannot be fitted. Write its behaviour as a Rule.")
    shared = {name: arguments[name] for name in arguments.keys() & MODEL_ARGUMENTS - {"delta"}}
    # Whether the society would learn in the long run has no bearing on a fit.
    with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
        model = SocialLearningModel(**shared)
    if "loss" in model.society.options:
        raise InputError(
            "loss cannot be fitted, because the data does not say who missed which message. Leave "
            "it out."
        )
    if "samples" in model.society.options:
        raise InputError(
            "samples cannot be fitted, because the data has one declaration for each agent and "
            "round. Leave it out."
        )
    assert model.start_and_events
    for event in model.start_and_events[1]:
        for key in event.changes.keys() - {"true_state"}:
            raise InputError(
                f"A fit needs the same society in every round, but {key} changes after round "
                f"{event.round:,}. Leave out the event, and the data that follows it."
            )
    return model

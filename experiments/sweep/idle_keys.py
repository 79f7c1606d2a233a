"""Keys of a sweep that would change nothing, and so give the same runs under several names."""

import warnings
from collections.abc import Iterator
from typing import Any

from ...agents.prepared_rule import prepare
from ...agents.rules import find_rule
from ...common.errors import InputError
from ...model.arguments import DECIDED_BY, DEFAULT_DELTA, DEFAULT_RULE, unused_arguments
from ...model.society.labels import state_index
from ...model.society.options import OPTIONS
from .experiment import Experiment

BY_AGENT = (
    "likelihoods",
    "true_likelihoods",
    "self_confidence",
    "priors",
    "stubborn",
    "agent_class",
    *OPTIONS,
)


def check_keys(plan: Experiment) -> None:
    """A key may go unused in some combinations, so long as one of them uses it."""
    design = plan.design
    for key, decider in (DECIDED_BY | dict.fromkeys(plan.code.parameters, "rule")).items():
        if key in design.sweep or key in design.model:
            reasons = [unused_arguments(each).get(key) for each in _along(plan, decider)]
            if all(reasons) and len(design.sweep.get(key, ())) > 1:
                raise InputError(f"Sweeping {key} would have no effect: {reasons[0]}")
            # Scenarios that we write hold the default delta, and are pasted into sweeps.
            if all(reasons) and (key, design.model.get(key)) != ("delta", DEFAULT_DELTA):
                warnings.warn(f"{key} has no effect: {reasons[0]}", stacklevel=3)
    if len(design.sweep.get("self_confidence", ())) > 1:
        _check_weights_are_read(plan)
    if len(design.sweep.get("groups", ())) > 1:
        _check_groups(plan)
    if "true_state" in design.sweep:
        _check_true_states(plan)


def _along(plan: Experiment, key: str) -> Iterator[dict[str, Any]]:
    for number in plan.grid.along(key):
        with plan.naming(number):
            arguments = plan.given_arguments(number)
        yield arguments


def _check_weights_are_read(plan: Experiment) -> None:
    rules = [find_rule(each.get("rule", DEFAULT_RULE)) for each in _along(plan, "rule")]
    is_read = any(prepare(rule).habits.reads({"self_confidence", "trust"}) for rule in rules)
    if not (is_read or plan.values("agent_class") or plan.run.measures):
        raise InputError(
            f"Sweeping self_confidence would have no effect: the rule {rules[0].name!r} uses no "
            "weights. Leave it out, or choose another rule."
        )


def _check_groups(plan: Experiment) -> None:
    named = {name for at in plan.grid.along("groups") for name in plan.table(at)["groups"]}
    if plan.values("events"):
        return
    for key in BY_AGENT:
        for number in plan.grid.along(key):
            entries = plan.table(number).get(key)
            in_a_file = isinstance(entries, str) or (
                isinstance(entries, dict) and "file" in entries
            )
            if in_a_file or (isinstance(entries, dict) and named & entries.keys()):
                return
    raise InputError(
        "Sweeping groups would have no effect: no table names a group. "
        "Use a group in a table, such as likelihoods, or remove groups from [sweep]."
    )


def _check_true_states(plan: Experiment) -> None:
    seen: dict[int, object] = {}
    for value, given in zip(
        plan.design.sweep["true_state"], _along(plan, "true_state"), strict=True
    ):
        if states := given.get("states"):
            state = state_index(given["true_state"], states, "true_state")
            if seen.setdefault(state, value) != value:
                raise InputError(
                    f"true_state lists the state {states[state]!r} twice, as {seen[state]!r} and "
                    f"as {value!r}. List the states by their names, in quotes."
                )

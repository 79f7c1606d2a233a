"""A scenario's arguments, with some of them replaced by the caller's."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...agents import Gaussian
from ...common.errors import InputError
from ...common.words import some_of
from ..arguments import unused_arguments
from ..society.building import state_names
from ..society.labels import state_index


def overridden(
    arguments: Mapping[str, Any], overrides: Mapping[str, Any], name: str
) -> dict[str, Any]:
    """The file's own keys are dropped where they have no effect. The caller's are kept."""
    arguments = dict(arguments)
    if "states" in overrides and "states" in arguments:
        arguments |= _for_states(arguments, state_names(overrides["states"]))
    merged = arguments | dict(overrides)
    for key, why in unused_arguments(merged).items():
        # delta stays, for whoever goes on to choose the rule that reads it.
        if key not in overrides and key != "delta":
            del merged[key]
            if key in unused_arguments(arguments):
                package = str(Path(__file__).parents[1])
                message = f"{name}: {key} has no effect: {why}"
                warnings.warn(message, skip_file_prefixes=(package,))
    return merged


def _for_states(arguments: Mapping[str, Any], new: Sequence[str]) -> dict[str, Any]:
    """What the file says of a state follows its name, or its place if that has a new name."""
    old = arguments["states"]
    if set(old) == set(new):
        order = [old.index(name) for name in new]
    elif moved := [name for at, name in enumerate(new) if name in old and old.index(name) != at]:
        if arguments.keys() & {"likelihoods", "true_likelihoods", "priors"}:
            raise InputError(
                f"states moves {some_of(moved)} and also changes other names, so it is not clear "
                "which of the scenario's numbers belong to which state. The scenario's states are "
                f"{some_of(old)}. Change only their order, or only their names."
            )
        return {}
    else:
        order = list(range(len(old)))

    def position(state: object) -> int:
        return order.index(state_index(state, old, "state"))

    def reordered(rows: Any) -> Any:
        if isinstance(rows, Gaussian):
            return Gaussian(reordered(rows.means), rows.spread)
        # A wrong length is left for the model to report.
        return [rows[at] for at in order] if len(rows) == len(order) else rows

    def translated(part: Mapping[str, Any]) -> dict[str, Any]:
        changed = dict(part)
        if "true_state" in part:
            changed["true_state"] = position(part["true_state"])
        for key in part.keys() & {"likelihoods", "true_likelihoods", "priors", "stubborn"}:
            change = position if key == "stubborn" else reordered
            # Agents who shared a value still do, so that it is checked and stored once.
            shared = {id(value): value for value in part[key].values()}
            shared = {identity: change(value) for identity, value in shared.items()}
            changed[key] = {node: shared[id(value)] for node, value in part[key].items()}
        if "events" in part:
            changed["events"] = list(map(translated, part["events"]))
        return changed

    return translated({"true_state": 0, **arguments})

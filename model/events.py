"""Changes to a society in mid-run: the argument `events`, and `model.change`."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import BATCH_RUN_HINT, InputError, whole_number
from ..common.limits import MAX_ROUND
from ..common.words import shown_value, some_of, suggest
from .arguments import find_network
from .engine.layout import check_tie_states
from .society.building import stubborn_states
from .society.network import Network
from .society.society import Society
from .society.trust import asked_self_confidence, weigh

KEYS = ("true_state", "network", "self_confidence", "stubborn")


class Event(NamedTuple):
    round: int
    changes: dict[str, Any]  # checked: states by position, and the network as a Network


def checked_events(events: object, society: Society, seed: int) -> list[Event]:
    """In the order of their rounds."""
    example = '[{"round": 1000, "true_state": 1}]'
    if not isinstance(events, Sequence) or not all(isinstance(it, Mapping) for it in events):
        raise InputError(
            f"events must be a list such as {example}, not {shown_value(events)}.{BATCH_RUN_HINT}"
        )
    checked = []
    for number, event in enumerate(events, 1):
        try:
            if "round" not in event:
                raise InputError(f"it needs a round, as in {example}.")
            when = whole_number(event["round"], "round", 0, MAX_ROUND)
            changes = {key: value for key, value in event.items() if key != "round"}
            checked.append(Event(when, checked_changes(changes, society, seed, when)))
            changed(society, checked[-1].changes)  # so that a mistake shows now and not in an hour
        except InputError as error:
            raise InputError(f"event {number}: {error}") from None
    return sorted(checked, key=lambda event: event.round)


def checked_changes(
    changes: Mapping[str, Any], society: Society, seed: int, when: int
) -> dict[str, Any]:
    for key in changes.keys() - KEYS:
        raise InputError(
            f"{key!r} cannot be changed.{suggest(key, KEYS)} You can change {some_of(KEYS)}."
        )
    if not changes or any(value is None for value in changes.values()):
        raise InputError(f"Give a value for one or more of {some_of(KEYS)}.")
    checked, nodes, index = dict(changes), society.nodes, society.node_index
    if "true_state" in changes:
        checked["true_state"] = society.state_index(changes["true_state"], "true_state")
    if "network" in changes:
        given = {"network": changes["network"], "n_agents": len(nodes)}
        checked["network"] = _on_the_same_nodes(find_network(given, seed, when + 1), society)
    if "self_confidence" in changes:
        asked = asked_self_confidence(changes["self_confidence"], index)
        named = {nodes[i]: asked.item(i) for i in np.flatnonzero(~np.isnan(asked))}
        is_one_number = not isinstance(changes["self_confidence"], Mapping)
        checked["self_confidence"] = asked.item(0) if is_one_number else named
    if "stubborn" in changes:
        held = stubborn_states(changes["stubborn"], index, society.states)
        checked["stubborn"] = {nodes[i]: held.item(i) for i in np.flatnonzero(held >= 0)}
    return checked


def changed(society: Society, changes: Mapping[str, Any]) -> Society:
    index, new = society.node_index, {"true_state": changes.get("true_state", society.true_state)}
    if "stubborn" in changes:
        new["stubborn"] = stubborn_states(changes["stubborn"], index, society.states)
    if changes.keys() & {"network", "self_confidence"}:
        asked = asked_self_confidence(changes.get("self_confidence"), index)
        new["asked_confidence"] = np.where(np.isnan(asked), society.asked_confidence, asked)
        new["network"] = changes.get("network", society.network)
        new["self_confidence"], new["trust"] = weigh(new["network"], new["asked_confidence"])
    society = dataclasses.replace(society, **new)
    check_tie_states(society)
    return society


def _on_the_same_nodes(network: Network, society: Society) -> Network:
    if network.nodes == society.nodes:
        return network
    places = [society.index_of(node, "network") for node in network.nodes]
    if len(set(places)) != society.n_agents or len(places) != society.n_agents:
        absent = sorted(set(range(society.n_agents)) - set(places))
        raise InputError(
            "network must have the same nodes as the model, and it lacks "
            f"{some_of([society.nodes[i] for i in absent])}."
        )
    order = np.argsort(places)
    return Network.from_matrix(network.adjacency[order][:, order], society.nodes)

"""What goes into a checkpoint."""

import os
import sys
from typing import Any

from ...agents import LearningAgent
from ...agents.rules import is_built_in
from ...common.errors import InputError
from ..base import SocietyModel
from ..mesa_internals import has_events, registered_agents
from . import npz_file
from .collected_rows import columns_of, rows_of
from .plain_data import NotPlainError, encode
from .societies import society_arrays, stored_events

_STOCK_AGENT_ATTRIBUTES = {"model", "unique_id", "_turns", "_index"}
_PICKLE = "To keep them, save the model with pickle instead."


def save(model: SocietyModel, path: str | os.PathLike[str]) -> None:
    """Write a checkpoint, as `model.save` does. The file is replaced only if all of it is written.

    It holds the society, the state of the run and the collected rows, but no code.
    """
    if has_events(model):
        raise InputError(f"A checkpoint cannot hold scheduled events. Cancel them first. {_PICKLE}")
    if not all(isinstance(agent, LearningAgent) for agent in registered_agents(model)):
        raise InputError(
            f"A checkpoint cannot hold the agents that you added. Remove them first. {_PICKLE}"
        )
    try:
        events, networks = stored_events(model.events_to_come)
        arrays = society_arrays(model.society) | networks | model.engine.changing_arrays()
        header = _header(model) | {"events": events}
        npz_file.write(path, header, arrays, rows_of(model.datacollector))
    except NotPlainError as error:
        raise InputError(
            f"Cannot save the model: {error}. A checkpoint can hold node labels and attributes "
            "that are numbers, text, arrays, agents, or tuples, lists, sets and dicts of those."
        ) from None


def custom_classes(model: SocietyModel) -> dict[str, list[int]]:
    """{name of a subclass: the positions of its agents}"""
    positions: dict[str, list[int]] = {}
    for agent in registered_agents(model):
        if isinstance(agent, LearningAgent) and type(agent) is not LearningAgent:
            positions.setdefault(type(agent).__name__, []).append(agent.index)
    return {name: sorted(members) for name, members in positions.items()}


def _header(model: SocietyModel) -> dict[str, Any]:
    agents = registered_agents(model)
    order = [agent.index for agent in agents]
    record = {
        "steps": model.steps,
        "time": model.time,
        "running": model.running,
        "rng": model.rng.bit_generator.state,
        "random": model.random.getstate(),
        "model": model.own_attributes(),
        "agents": {agent.index: own for agent in agents if (own := _own_attributes(agent))},
    }
    return {
        "nodes": encode(model.nodes),
        "model_class": type(model).__name__,
        "rule": model.rule.name,
        "own_rule": not is_built_in(model.rule),
        "rule_code": {sys.implementation.cache_tag: model.engine.prepared.key},
        "rule_globals": model.engine.prepared.globals_digest,
        "agent_classes": custom_classes(model),
        "agent_order": None if order == sorted(order) else order,
        "arguments": {
            "states": model.states,
            "true_state": model.true_state,
            "rng": model.seed,
            **model.engine.parameters,
            "rounds_per_step": model.rounds_per_step,
            "leap_factor": encode(model.leap_factor),
            "collect_agents": bool(model.datacollector.agent_reporters),
        },
        "columns": columns_of(model.datacollector),
        "round": model.round,
        "leaped": model.leaped,
        "has_silences": model.engine.has_silences,
        "has_had_events": model.start_and_events is None
        or len(model.start_and_events[1]) > len(model.events_to_come),
        "record": encode(record, {}),
    }


def _own_attributes(agent: LearningAgent) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(agent).items()
        if name not in _STOCK_AGENT_ATTRIBUTES and (name, value is None) != ("pos", True)
    }

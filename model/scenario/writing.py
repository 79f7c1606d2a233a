"""A model as a scenario that needs no other file and gives the same run."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from typing import Any

import numpy as np
import tomli_w

from ...agents import RULES, Gaussian, LearningAgent
from ...agents.likelihoods import Likelihoods
from ...agents.rules import is_built_in
from ...common.arrays import Floats
from ...common.errors import InputError
from ..arguments import DEFAULT_DELTA
from ..base import SocietyModel
from ..events import Event
from ..mesa_internals import registered_agents
from ..society.network import Network
from ..society.options import OPTIONS
from ..society.society import Society
from .schema import VERSION


def scenario_text(model: SocietyModel) -> str:
    """A model as the text of a scenario file, which needs no other file.

    The scenario repeats the model's run from round 0, bit for bit. It holds the society as it is
    now, or as it was before the first of its `events`. Your own rule and agent classes are written
    by name. Labels other than text and integers become text. To continue a run, use `model.save`.

    >>> import tomllib
    >>> from belief_samples.model import SocialLearningModel
    >>> table = tomllib.loads(scenario_text(SocialLearningModel("line", 3, rng=7)))
    >>> table["seed"], table["network"]["ties"]
    (7, [[0, 1], [1, 0], [1, 2], [2, 1]])
    """
    if model.start_and_events is None:
        raise InputError(
            "This model cannot be written as a scenario, because its checkpoint does not hold the "
            "society as it was before its events. Use model.save instead."
        )
    if model.rule.name in RULES and not is_built_in(model.rule):
        raise InputError(f"Your rule {model.rule.name!r} has a built-in rule's name. Rename it.")
    if any(not isinstance(agent, LearningAgent) for agent in registered_agents(model)):
        raise InputError("A scenario cannot describe the agents that you added. Remove them first.")
    society, events = model.start_and_events
    labels = [_label(node) for node in society.nodes]
    keys = [str(label) for label in labels]
    if len(set(keys)) < len(keys):
        raise InputError(
            "Two nodes have labels that are the same as text, such as 1 and '1'. Rename one of "
            "them."
        )
    table: dict[str, Any] = {
        "version": VERSION,
        "states": list(society.states),
        "true_state": society.states[society.true_state],
        "rule": model.rule.name,
        **({} if model.delta == DEFAULT_DELTA else {"delta": model.delta}),
        **model.rule_parameters,
        "seed": model.seed,
        "self_confidence": _by_agent(society.asked_confidence, keys, np.nan),
        **{k: _by_agent(it, keys, OPTIONS[k].default) for k, it in society.options.items()},
    }
    if model.rounds_per_step != 1:
        table["rounds_per_step"] = model.rounds_per_step
    if model.leap_factor is not None:
        table["leap_factor"] = float(model.leap_factor)
    groups: dict[str, list[str | int]] = {}
    likelihoods = _likelihoods(society.likelihoods, labels, groups, leave_out_coins=True)
    law, classes = society.true_likelihoods, model.learners if model.has_custom_agents else ()
    sections = {
        "true_likelihoods": law and _likelihoods(law, labels, groups, leave_out_coins=False),
        "groups": groups,
        "priors": _priors(society, keys),
        "stubborn": {keys[i]: society.states[s] for i, s in enumerate(society.stubborn) if s >= 0},
        "agent_class": {
            keys[it.index]: type(it).__name__ for it in classes if type(it) is not LearningAgent
        },
    }
    table = {name: value for name, value in table.items() if value != {}}
    table |= {name: section for name, section in sections.items() if section}
    table["likelihoods"] = likelihoods
    network = _network("network", society.network, labels)
    return _dump(table) + network + "".join(_event(it, society, labels) for it in events)


def _event(event: Event, society: Society, labels: list[str | int]) -> str:
    table: dict[str, Any] = {"round": event.round} | event.changes
    network = table.pop("network", None)
    if "true_state" in table:
        table["true_state"] = society.states[table["true_state"]]
    if "stubborn" in table:
        table["stubborn"] = {node: society.states[s] for node, s in table["stubborn"].items()}
    for key, value in table.items():
        if isinstance(value, dict):
            table[key] = {str(_label(node)): each for node, each in value.items()}
    text = "\n[[events]]\n" + _dump(table, "events.")
    return text + _network("events.network", network, labels) if network else text


def _label(node: Hashable) -> str | int:
    return int(node) if isinstance(node, int | np.integer) and type(node) is not bool else str(node)


def _by_agent(values: Floats, keys: list[str], default: float) -> float | dict[str, float]:
    listed = [int(it) if it.is_integer() and abs(it) < 1e15 else it for it in values.tolist()]
    if (values == values[0]).all():
        return listed[0]
    is_given = (values != default) & ~np.isnan(values)
    return {keys[i]: listed[i] for i in np.flatnonzero(is_given)}


def _likelihoods(
    likelihoods: Likelihoods,
    labels: list[str | int],
    groups: dict[str, list[str | int]],
    leave_out_coins: bool,
) -> dict[str, Any]:
    """Agents who share a likelihood form a group, which is added to `groups`."""
    sharers = defaultdict(list)
    for i, block in enumerate(likelihoods.first.tolist()):
        sharers[block].append(i)
    taken = {*map(str, labels), *groups}
    names = (name for k in count(1) if (name := f"group-{k}") not in taken)
    entries = {}
    for members in sharers.values():
        likelihood = likelihoods[members[0]]
        entry: Any
        if isinstance(likelihood, Gaussian):
            entry = {"means": list(likelihood.means), "spread": likelihood.spread}
        elif leave_out_coins and likelihood.shape[1] == 2 and (likelihood == 0.5).all():
            continue
        else:
            entry = likelihood.tolist()
        key = str(labels[members[0]]) if len(members) == 1 else next(names)
        entries[key] = entry
        if len(members) > 1:
            groups[key] = [labels[i] for i in members]
    return entries


def _priors(society: Society, keys: list[str]) -> dict[str, list[float]]:
    logs = society.log_priors
    priors = np.exp(logs)
    # The model keeps logarithms, so find the neighbouring float that has exactly that one.
    for _ in range(4):
        gap = logs - np.log(priors)
        priors = np.nextafter(priors, priors + np.sign(gap))
    uniform = np.log(np.full(society.n_states, 1 / society.n_states))
    return {keys[i]: priors[i].tolist() for i in np.flatnonzero((logs != uniform).any(axis=1))}


def _scalar(value: object) -> str:
    if type(value) in (int, float):
        return repr(value)
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")


def _inline(value: object) -> str:
    """tomli_w gives every number of a list its own line, which makes a table hard to read."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(item)}" for key, item in value.items()) + " }"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else _scalar(value)


def _dump(table: dict[str, Any], within: str = "") -> str:
    plain = [f"{key} = {_inline(it)}" for key, it in table.items() if not isinstance(it, dict)]
    for name, section in table.items():
        if isinstance(section, dict):
            plain += [
                f"\n[{within}{name}]",
                *(f"{_scalar(k)} = {_inline(v)}" for k, v in section.items()),
            ]
    return "\n".join(plain) + "\n"


def _network(section: str, network: Network, labels: list[str | int]) -> str:
    names, entries = [_scalar(label) for label in labels], network.adjacency.tocoo()
    ties = "".join(
        f"  [{names[i]}, {names[j]}{'' if weight == 1 else f', {weight!r}'}],\n"
        for i, j, weight in zip(
            entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True
        )
    )
    return (
        f"\n[{section}]\nnodes = [{', '.join(names)}]\n"
        f"# The first of each pair listens to the second.\nties = [\n{ties}]\n"
    )

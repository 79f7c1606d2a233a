"""A model as a scenario that needs no other file and gives the same run."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from typing import Any

import numpy as np
import tomli_w

from ...agents import Gaussian
from ...agents.rules import is_built_in
from ...common.errors import InputError
from ..base import SocietyModel
from ..society.society import Society
from .schema import VERSION


def scenario_text(model: SocietyModel) -> str:
    """TOML from which `load_scenario` plays the model's run again from round 0, bit for bit.

    It holds the truth as it now stands. Labels other than text and integers become text.
    """
    if model.has_custom_agents or not is_built_in(model.rule):
        raise InputError("A scenario holds no code, so it cannot describe a custom rule or agent.")
    society = model.society
    labels = [_label(node) for node in society.nodes]
    keys = [str(label) for label in labels]
    if len(set(keys)) < len(keys):
        raise InputError("Two nodes' labels are the same as text. Rename one of them.")
    table: dict[str, Any] = {
        "version": VERSION,
        "states": list(society.states),
        "true_state": society.states[society.true_state],
        "rule": model.rule.name,
        "delta": model.delta,
        "seed": model.seed,
        "self_confidence": _self_confidence(society, keys),
    }
    if model.rounds_per_step != 1:
        table["rounds_per_step"] = model.rounds_per_step
    if model.leap_factor is not None:
        table["leap_factor"] = float(model.leap_factor)
    groups, likelihoods = _likelihoods(society, labels)
    stubborn = np.flatnonzero(society.stubborn >= 0)
    sections = {
        "groups": groups,
        "priors": _priors(society, keys),
        "stubborn": {keys[i]: society.states[society.stubborn[i]] for i in stubborn},
    }
    table |= {name: section for name, section in sections.items() if section}
    table["likelihoods"] = likelihoods
    return _dump(table) + _network(society, labels)


def _label(node: Hashable) -> str | int:
    return int(node) if isinstance(node, int | np.integer) and type(node) is not bool else str(node)


def _self_confidence(society: Society, keys: list[str]) -> float | dict[str, float]:
    # Whoever listens to nobody has self-confidence 1, whatever is asked.
    adjacency = society.network.adjacency
    listens = np.diff(adjacency.indptr) > (adjacency.diagonal() > 0)
    values = np.unique(society.self_confidence[listens])
    if len(values) > 1:
        return dict(zip(keys, society.self_confidence.tolist(), strict=True))
    return float(values[0]) if len(values) else 1.0


def _likelihoods(
    society: Society, labels: list[str | int]
) -> tuple[dict[str, list[str | int]], dict[str, Any]]:
    """Agents who share a likelihood form a group. The model's default for the rest is left out."""
    sharers = defaultdict(list)
    for i, block in enumerate(society.likelihoods.first.tolist()):
        sharers[block].append(i)
    taken = set(map(str, labels))
    names = (name for k in count(1) if (name := f"group-{k}") not in taken)
    groups, entries = {}, {}
    for members in sharers.values():
        likelihood = society.likelihoods[members[0]]
        entry: Any
        if isinstance(likelihood, Gaussian):
            entry = {"means": list(likelihood.means), "spread": likelihood.spread}
        elif likelihood.shape[1] == 2 and (likelihood == 0.5).all():
            continue
        else:
            entry = likelihood.tolist()
        key = str(labels[members[0]]) if len(members) == 1 else next(names)
        entries[key] = entry
        if len(members) > 1:
            groups[key] = [labels[i] for i in members]
    return groups, entries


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


def _dump(table: dict[str, Any]) -> str:
    plain = [f"{key} = {_inline(it)}" for key, it in table.items() if not isinstance(it, dict)]
    for name, section in table.items():
        if isinstance(section, dict):
            plain += [f"\n[{name}]", *(f"{_scalar(k)} = {_inline(v)}" for k, v in section.items())]
    return "\n".join(plain) + "\n"


def _network(society: Society, labels: list[str | int]) -> str:
    names, entries = [_scalar(label) for label in labels], society.network.adjacency.tocoo()
    ties = "".join(
        f"  [{names[i]}, {names[j]}{'' if weight == 1 else f', {weight!r}'}],\n"
        for i, j, weight in zip(
            entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True
        )
    )
    return (
        f"\n[network]\nnodes = [{', '.join(names)}]\n"
        f"# The first of each pair listens to the second.\nties = [\n{ties}]\n"
    )

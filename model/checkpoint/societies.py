"""A society and its events, as a checkpoint's arrays and back as the model's arguments."""

import dataclasses
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...agents.likelihoods import Likelihoods
from ..events import Event
from ..society.network import Network
from ..society.options import OPTIONS
from ..society.society import Society
from .plain_data import decode, encode

type Arrays = dict[str, Any]

_LIKELIHOOD_ARRAYS = [field.name for field in dataclasses.fields(Likelihoods)]
_NETWORK_ARRAYS = {"weights": "data", "speakers": "indices", "first_edges": "indptr"}


def society_arrays(society: Society) -> Arrays:
    laws = {"likelihood": society.likelihoods, "true_likelihood": society.true_likelihoods}
    return {
        **_network_arrays(society.network, ""),
        "self_confidence": society.asked_confidence,
        "log_priors": society.log_priors,
        "stubborn": society.stubborn,
        **{
            f"{prefix}_{name}": getattr(law, name)
            for prefix, law in laws.items()
            for name in _LIKELIHOOD_ARRAYS
            if law
        },
        **{f"option_{name}": values for name, values in society.options.items()},
    }


def society_arguments(nodes: tuple[Hashable, ...], arrays: Arrays) -> dict[str, Any]:
    """Compiled code trusts every index, so each is checked here."""
    likelihoods = _likelihoods(arrays, "likelihood", len(nodes))
    for name in arrays.keys() & {"action", "held_action"}:
        if not ((arrays[name] >= -1) & (arrays[name] < likelihoods.n_states)).all():
            raise ValueError("an index is out of range")

    def by_node(name: str, kept: Any) -> dict[Hashable, Any]:
        return {nodes[i]: arrays[name].item(i) for i in np.flatnonzero(kept).tolist()}

    arguments = {
        "network": _network(arrays, "", nodes),
        "likelihoods": likelihoods,
        "self_confidence": by_node("self_confidence", ~np.isnan(arrays["self_confidence"])),
        "stubborn": by_node("stubborn", arrays["stubborn"] >= 0),
    }
    if "true_likelihood_table" in arrays:
        arguments["true_likelihoods"] = _likelihoods(arrays, "true_likelihood", len(nodes))
    for name, option in OPTIONS.items():
        if (key := f"option_{name}") in arrays:
            arguments[name] = by_node(key, arrays[key] != option.default)
    return arguments


def stored_events(events: Sequence[Event]) -> tuple[list[Any], Arrays]:
    """For the header, and the arrays of their networks."""
    arrays: Arrays = {}
    for number, event in enumerate(events):
        if "network" in event.changes:
            arrays |= _network_arrays(event.changes["network"], f"event_{number}_")
    listed = [{"round": event.round} | event.changes | {"network": None} for event in events]
    return [encode({k: v for k, v in it.items() if v is not None}) for it in listed], arrays


def restored_events(stored: list[Any], arrays: Arrays, nodes: tuple[Hashable, ...]) -> list[Any]:
    events = [decode(event) for event in stored]
    for number, event in enumerate(events):
        if f"event_{number}_weights" in arrays:
            event["network"] = _network(arrays, f"event_{number}_", nodes)
    return events


def _network_arrays(network: Network, prefix: str) -> Arrays:
    return {prefix + key: getattr(network.adjacency, it) for key, it in _NETWORK_ARRAYS.items()}


def _network(arrays: Arrays, prefix: str, nodes: tuple[Hashable, ...]) -> Network:
    ties = tuple(arrays[prefix + key] for key in _NETWORK_ARRAYS)
    adjacency = sp.csr_array(ties, shape=(len(nodes), len(nodes)))
    adjacency.check_format()
    return Network.from_matrix(adjacency, nodes)


def _likelihoods(arrays: Arrays, prefix: str, n_agents: int) -> Likelihoods:
    likelihoods = Likelihoods(*(arrays[f"{prefix}_{name}"] for name in _LIKELIHOOD_ARRAYS))
    first, size = likelihoods.first, likelihoods.size
    if not (
        first.shape == size.shape == likelihoods.spread.shape == (n_agents,)
        and ((first >= 0) & (size > 0) & (size <= len(likelihoods.table) - first)).all()
    ):
        raise ValueError("an index is out of range")
    return likelihoods

"""The forms that the `network` argument takes, and the arguments that others leave unused."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mesa.discrete_space
import networkx as nx
import numpy as np
import scipy.sparse as sp

from ..agents import RULES
from ..agents.rules import find_rule, is_built_in
from ..common.errors import BATCH_RUN_HINT, InputError, whole_number
from ..common.limits import MAX_AGENTS
from ..common.probabilities import as_floats
from ..common.words import suggest
from .mesa_internals import called_by_batch_run
from .society.building import check_stated_size
from .society.generators import GENERATORS, NETWORKS, OBSERVED_NETWORKS
from .society.network import Network
from .society.seeds import Stream, generator

DEFAULT_NETWORK = "karate"
DEFAULT_AGENTS = 30
DEFAULT_RULE = "belief-samples"
DEFAULT_DELTA = 0.1

# An argument, and the one that decides whether it is used.
DECIDED_BY = {"n_agents": "network", "accuracy": "likelihoods", "delta": "rule"}


def find_network(arguments: Mapping[str, Any], seed: int) -> Network:
    network = DEFAULT_NETWORK if arguments["network"] is None else arguments["network"]
    if isinstance(network, Network):
        return network
    if isinstance(network, mesa.discrete_space.Network):
        network = network.G
    if isinstance(network, nx.Graph):
        return Network.from_graph(network)
    if sp.issparse(network):
        return Network.from_matrix(network)
    if isinstance(network, str) and network in GENERATORS:
        size = DEFAULT_AGENTS if arguments["n_agents"] is None else arguments["n_agents"]
        size = whole_number(size, "n_agents", 1, MAX_AGENTS)
        if is_generated(network):
            check_stated_size(size, arguments["n_states"], arguments["states"])
        return GENERATORS[network](size, generator(seed, Stream.NETWORK))
    if isinstance(network, os.PathLike) or (isinstance(network, str) and names_a_file(network)):
        from .files import load_network

        return load_network(network).network
    if isinstance(network, np.ndarray) and network.ndim == 2:
        return Network.from_matrix(sp.csr_array(as_floats(network, "network")))
    raise InputError(
        f"network {network!r:.200} is no built-in name, file, networkx graph or sparse matrix."
        f"{suggest(network, NETWORKS) or BATCH_RUN_HINT} The names are {', '.join(NETWORKS)}."
    )


def names_a_file(network: str) -> bool:
    return network not in GENERATORS and (os.path.isfile(network) or bool(Path(network).suffix))  # noqa: PTH113


def is_generated(network: object) -> bool:
    return isinstance(network, str) and network in GENERATORS and network not in OBSERVED_NETWORKS


def unused_arguments(arguments: Mapping[str, Any]) -> dict[str, str]:
    """{name: why} for each argument that is given, and that the others leave without effect."""
    given = {name: value for name, value in arguments.items() if value is not None}
    network, unused = given.get("network", DEFAULT_NETWORK), {}
    if "n_agents" in given and not is_generated(network):
        name = repr(network) if isinstance(network, str) else "this network"
        unused["n_agents"] = (
            f"{name} has a size of its own. Leave it out, or choose a generated network, such as "
            "'small-world'."
        )
    if "accuracy" in given and "likelihoods" in given:
        unused["accuracy"] = (
            "it is for experts that the model places, and here likelihoods are given. "
            "Leave it out, or change the likelihoods."
        )
    if "delta" in given:
        rule = find_rule(given.get("rule", DEFAULT_RULE))
        if is_built_in(rule) and rule != RULES["adaptive"]:
            unused["delta"] = (
                f"it is the step size of the rule 'adaptive', and the rule is {rule.name!r}. "
                "Leave it out, or choose that rule."
            )
    return unused


def without_unused(arguments: Mapping[str, Any]) -> dict[str, Any]:
    unused = unused_arguments(arguments)
    return {name: value for name, value in arguments.items() if name not in unused}


def refuse_unused(arguments: Mapping[str, Any], n_nodes: int) -> None:
    # Where nodes are numbered, the key of a dict that was taken apart would pass for a value.
    confidence = arguments["self_confidence"]
    if type(confidence) is int and confidence == 0 and called_by_batch_run():
        raise InputError(f"For no self-confidence at all, write 0.0.{BATCH_RUN_HINT}")
    for name, why in unused_arguments(arguments).items():
        is_chosen = arguments[DECIDED_BY[name]] is not None
        # A loop over rules may pass one delta to them all.
        if (name == "delta" and is_chosen) or (name == "n_agents" and arguments[name] == n_nodes):
            continue
        if not (is_chosen and called_by_batch_run()):
            raise InputError(f"{name} would have no effect: {why}")
        # batch_run passes each argument to every combination, and another may need it.
        warnings.warn(
            f"{name} has no effect on some runs, because of their {DECIDED_BY[name]}.", stacklevel=3
        )

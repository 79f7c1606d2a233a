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

from ..agents import Rule
from ..agents.prepared_rule import prepare
from ..agents.rules import find_rule
from ..common.errors import BATCH_RUN_HINT, InputError, number, whole_number
from ..common.limits import MAX_AGENTS
from ..common.probabilities import as_floats
from ..common.words import suggest
from .mesa_internals import batch_run_parameters
from .reporters import Summary
from .society.building import check_stated_size
from .society.generators import GENERATORS, NETWORKS, OBSERVED_NETWORKS
from .society.network import Network
from .society.options import OPTIONS
from .society.seeds import Stream, generator

DEFAULT_NETWORK = "karate"
DEFAULT_AGENTS = 30
DEFAULT_RULE = "belief-samples"
DEFAULT_DELTA = 0.1

MODEL_ARGUMENTS = frozenset(
    {
        *("network", "n_agents", "n_states", "states", "true_state", "rng"),
        *("likelihoods", "true_likelihoods", "n_experts", "accuracy", "priors"),
        *("self_confidence", "stubborn", "events", *OPTIONS),
        *("rule", "delta", "agent_class"),
        *("rounds_per_step", "leap_factor", "collect_agents", "threads"),
    }
)
# Keys of scenarios and columns of results, which a rule's parameter would be mistaken for.
RESERVED = ("version", "title", "description", "groups", "seed", "replicate", *Summary._fields)
SYNONYMS = {"seed": "rng", "graph": "network", "truth": "true_state"}

# An argument, and the one that decides whether it is used. For a parameter, that is the rule.
DECIDED_BY = {"n_agents": "network", "accuracy": "likelihoods", "delta": "rule"}


def find_network(arguments: Mapping[str, Any], seed: int, from_round: int = 0) -> Network:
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
            check_stated_size(size, arguments.get("n_states"), arguments.get("states"))
        return GENERATORS[network](size, generator(seed, Stream.NETWORK, from_round))
    if isinstance(network, os.PathLike) or (isinstance(network, str) and names_a_file(network)):
        from .files import load_network

        return load_network(network).network
    if isinstance(network, np.ndarray) and network.ndim == 2:
        return Network.from_matrix(sp.csr_array(as_floats(network, "network")))
    raise InputError(
        f"network {network!r:.200} is not a built-in name, a file, a graph or a sparse matrix."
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
    for name in given.keys() - MODEL_ARGUMENTS | given.keys() & {"delta"}:
        rule = find_rule(given.get("rule", DEFAULT_RULE))
        if name not in parameters_of(rule):
            unused[name] = (
                f"the rule {rule.name!r} has no such parameter. Leave it out, or choose "
                + ("the rule 'adaptive'." if name == "delta" else "a rule that has it.")
            )
    return unused


def without_unused(arguments: Mapping[str, Any]) -> dict[str, Any]:
    unused = unused_arguments(arguments)
    return {name: value for name, value in arguments.items() if name not in unused}


def refuse_unused(arguments: Mapping[str, Any], n_nodes: int) -> None:
    # Where nodes are numbered, the key of a dict that was taken apart would pass for a value.
    swept = batch_run_parameters()
    for name in ("self_confidence", *OPTIONS):
        if swept and isinstance(swept.get(name), Mapping):
            raise InputError(f"{name} was given to batch_run as a dict.{BATCH_RUN_HINT}")
    confidence = arguments["self_confidence"]
    if swept == {} and type(confidence) is int and confidence == 0:
        raise InputError(f"For a self-confidence of zero, write 0.0.{BATCH_RUN_HINT}")
    for name, why in unused_arguments(arguments).items():
        decider = DECIDED_BY.get(name, "rule")
        is_chosen = arguments[decider] is not None
        # A loop over rules may pass one delta to them all.
        is_shared = name == "delta" and is_chosen and swept is None
        if is_shared or (name == "n_agents" and arguments[name] == n_nodes):
            continue
        known = [*MODEL_ARGUMENTS, *find_rule(arguments["rule"] or DEFAULT_RULE).parameters]
        if name not in MODEL_ARGUMENTS and (hint := suggest(SYNONYMS.get(name, name), known, 0.8)):
            raise InputError(f"The model has no argument {name!r}.{hint}")
        if not (is_chosen and swept is not None):
            raise InputError(f"{name} would have no effect: {why}")
        # batch_run passes each argument to every combination, and another may need it.
        warnings.warn(
            f"{name} has no effect on some runs, because of their {decider}.", stacklevel=3
        )


def parameters_of(rule: Rule) -> dict[str, float]:
    """With their defaults. Any rule may read `delta` without declaring it."""
    if clashing := sorted(rule.parameters.keys() & {*MODEL_ARGUMENTS, *RESERVED} - {"delta"}):
        raise InputError(f"rule {rule.name!r}: the name {clashing[0]!r} is in use. Choose another.")
    reads_delta = "delta" in rule.parameters or prepare(rule).habits.reads({"delta"})
    return ({"delta": DEFAULT_DELTA} if reads_delta else {}) | dict(rule.parameters)


def rule_parameters(rule: Rule, arguments: Mapping[str, Any]) -> dict[str, float]:
    """The values for one run."""
    values = {"delta": DEFAULT_DELTA, **parameters_of(rule)}
    for name in values:
        if arguments.get(name) is not None:
            values[name] = number(arguments[name], name)
    if not 0 < values["delta"] <= 1:
        raise InputError(f"delta must be above 0 and at most 1, not {values['delta']}.")
    return values

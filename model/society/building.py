"""From the model's arguments, checked, to a Society."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral

import numpy as np

from ...agents.likelihoods import Likelihoods, expert_table
from ...common.arrays import Floats, Integers
from ...common.errors import BATCH_RUN_HINT, InputError, number, whole_number
from ...common.limits import MAX_AGENT_STATES, MAX_STATES
from ...common.probabilities import as_floats, check_distributions
from .labels import NodeIndex, split_states, state_index
from .network import Network
from .options import checked_options
from .seeds import Stream, generator
from .society import Society
from .trust import asked_self_confidence, weigh

DEFAULT_STATES = 3
DEFAULT_ACCURACY = 0.7
AGENTS_PER_EXPERT = 5


def build_society(
    *,
    network: Network,
    n_states: object,
    states: object,
    true_state: object,
    likelihoods: object,
    n_experts: object,
    accuracy: object,
    self_confidence: object,
    priors: object,
    stubborn: object,
    options: Mapping[str, object],
    true_likelihoods: object,
    seed: int,
) -> Society:
    index = NodeIndex(network.nodes)
    names = state_names(states)
    count = _stated_count(n_states, names)
    if likelihoods is None or (isinstance(likelihoods, Mapping) and not likelihoods):
        count = count or DEFAULT_STATES
    if count:
        _check_states(count, len(network.nodes))
    sources = None if likelihoods is None else _likelihoods(likelihoods, index, count)
    count = sources.n_states if sources else count or DEFAULT_STATES
    _check_states(count, len(network.nodes))
    names = names or tuple(map(str, range(count)))
    truth = state_index(true_state, names, "true_state")
    if sources is None:
        sources = _place_experts(index, count, truth, n_experts, accuracy, seed)
    elif n_experts is not None:
        raise InputError("n_experts and likelihoods both say who is an expert. Give only one.")
    asked = asked_self_confidence(self_confidence, index)
    own_weight, trust = weigh(network, asked)
    return Society(
        network=network,
        states=names,
        true_state=truth,
        self_confidence=own_weight,
        trust=trust,
        likelihoods=sources,
        log_priors=_log_priors(priors, index, count),
        stubborn=stubborn_states(stubborn, index, names),
        asked_confidence=asked,
        options=checked_options(options, index),
        true_likelihoods=_true_likelihoods(true_likelihoods, sources, index),
    )


def check_stated_size(n_agents: int, n_states: object, states: object) -> None:
    """Refuse too many agents for these states, before their network is generated."""
    if count := _stated_count(n_states, state_names(states)):
        _check_states(count, n_agents)


def state_names(states: object) -> tuple[str, ...]:
    if states is None:
        return ()
    listed = split_states(states)
    given = list(listed) if isinstance(listed, Iterable) else []
    if any(isinstance(name, Integral) and name != at for at, name in enumerate(given)):
        raise InputError(
            "states must be text, because in other arguments a whole number means the position of "
            f"a state. Write {[str(name) for name in given]!r:.100}."
        )
    names = tuple(str(name).strip() for name in given)
    if len(names) < 2 or len(set(names)) < len(names) or not all(names):
        raise InputError(
            f"states must be two or more different names, such as 'rain,sun', not {states!r:.200}."
            + BATCH_RUN_HINT * (len(names) < 2)
        )
    return names


def _stated_count(n_states: object, names: tuple[str, ...]) -> int | None:
    if n_states is None:
        return len(names) or None
    count = whole_number(n_states, "n_states", 2, MAX_STATES)
    if names and count != len(names):
        raise InputError(
            f"n_states is {count}, but states has {len(names)} names. Leave out n_states."
        )
    return count


def _check_states(n_states: int, n_agents: int) -> None:
    whole_number(n_states, "The number of states", 2, MAX_STATES)
    if n_agents * n_states > MAX_AGENT_STATES:
        raise InputError(
            f"n_agents times n_states is {n_agents * n_states:,}; "
            f"the limit is {MAX_AGENT_STATES:,}."
        )


def _likelihoods(given: object, index: NodeIndex, n_states: int | None) -> Likelihoods:
    if isinstance(given, Likelihoods) and len(given.first) == len(index.nodes):
        return given
    if isinstance(given, Mapping):
        tables = index.by_position(given, "likelihoods", "table")
        return Likelihoods.from_mapping(tables, index.nodes, n_states)
    array = as_floats(given, "likelihoods") if isinstance(given, np.ndarray | list) else np.empty(0)
    if array.ndim != 3 or len(array) != len(index.nodes) or not array.size:
        found = f"one of shape {array.shape}" if array.size else f"{given!r:.60}"
        raise InputError(
            f"likelihoods must be a dict, {{node: table}}, or an array of shape "
            f"({len(index.nodes)} agents, states, signals), not {found}.{BATCH_RUN_HINT}"
        )
    if n_states not in (None, array.shape[1]):
        raise InputError(
            f"likelihoods cover {array.shape[1]} states, but n_states or states says {n_states}."
        )
    return Likelihoods.from_array(array, index.nodes)


def _true_likelihoods(given: object, believed: Likelihoods, index: NodeIndex) -> Likelihoods | None:
    """An agent who is left out has the law that she believes in."""
    if given is None or (isinstance(given, Mapping) and not given):
        return None
    try:
        law = _likelihoods(given, index, believed.n_states)
    except InputError as error:
        raise InputError(re.sub(r"^likelihoods", "true_likelihoods", str(error))) from None
    if isinstance(given, Mapping):
        is_named = np.zeros(len(index.nodes), bool)
        is_named[list(index.by_position(given, "true_likelihoods", "table"))] = True
        law = law.where(is_named, believed)
    differs = (law.size != believed.size) | ((law.spread > 0) != (believed.spread > 0))
    for i in np.flatnonzero(differs)[:1].tolist():
        kind = "a Gaussian" if believed.spread[i] else f"a table of {believed.size[i]} signals"
        raise InputError(
            f"true_likelihoods of node {index.nodes[i]!r} must be {kind}, as her likelihood is."
        )
    return law


def _place_experts(
    index: NodeIndex, n_states: int, truth: int, n_experts: object, accuracy: object, seed: int
) -> Likelihoods:
    """Deal the wrong states out among experts chosen at random."""
    n_agents = len(index.nodes)
    wrong = [state for state in range(n_states) if state != truth]
    if n_experts is None:
        n_experts = min(n_agents, max(len(wrong), n_agents // AGENTS_PER_EXPERT))
    count = whole_number(n_experts, "n_experts", 0, n_agents)
    chance = DEFAULT_ACCURACY if accuracy is None else number(accuracy, "accuracy")
    if not 0.5 < chance < 1:
        raise InputError(f"accuracy must be above 0.5 and below 1, not {chance}.")
    kinds = min(count, len(wrong))
    tables = [expert_table(wrong[kind::kinds], n_states, chance) for kind in range(kinds)]
    experts = generator(seed, Stream.EXPERTS).permutation(n_agents)[:count]
    table_of = np.full(n_agents, -1)
    table_of[experts] = np.arange(count) % max(1, kinds)
    return Likelihoods.from_blocks([(table.T, 0.0) for table in tables], table_of, n_states)


def _log_priors(priors: object, index: NodeIndex, n_states: int) -> Floats:
    rows = np.full((len(index.nodes), n_states), 1 / n_states)
    if priors is not None:
        for i, prior in index.by_position(priors, "priors", "probabilities").items():
            argument = f"priors of node {index.nodes[i]!r}"
            row = as_floats(prior, argument)
            if row.shape != (n_states,):
                raise InputError(f"{argument} must be one probability for each state.")
            rows[i] = row
        check_distributions(rows, lambda i: f"priors of node {index.nodes[i]!r}")
    return np.log(rows)


def stubborn_states(stubborn: object, index: NodeIndex, states: tuple[str, ...]) -> Integers:
    held = np.full(len(index.nodes), -1)
    if stubborn is not None:
        for i, state in index.by_position(stubborn, "stubborn", "state").items():
            held[i] = state_index(state, states, f"stubborn node {index.nodes[i]!r}: state")
    return held

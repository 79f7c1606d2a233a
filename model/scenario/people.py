"""From a scenario's tables, keyed by agent, group or state, to the model's arguments."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from ...agents import Gaussian
from ...common.errors import InputError
from ...common.words import quote, some_of, suggest
from ..files.labels import composed
from ..society.labels import MOST_SUGGESTED_FROM
from .schema import GaussianSignal, misplaced

EVERYONE = "everyone"


class People:
    """Resolves names. `nodes` is None for a built-in network, whose names the model checks."""

    def __init__(
        self, groups: Mapping[str, Sequence[str | int]], nodes: Sequence[Hashable] | None
    ) -> None:
        self.nodes = nodes
        self.groups = {composed(name): members for name, members in groups.items()}
        for name in self.groups:
            if name == EVERYONE or self._is_node(name):
                raise InputError(f"groups: {name!r} already names an agent or everyone. Rename it.")
        self.members = {
            name: [self._node(member, f"groups.{name}") for member in members]
            for name, members in self.groups.items()
        }

    @cached_property
    def _labels(self) -> dict[str, Hashable]:
        return {composed(node): node for node in self.nodes or ()}

    def _is_node(self, name: str) -> bool:
        return name.isdecimal() if self.nodes is None else name in self._labels

    def _node(self, name: str | int, where: str) -> Hashable:
        text = composed(name)
        if self._is_node(text):
            return text if self.nodes is None else self._labels[text]
        # Of the built-in networks only one has names, and the model knows them.
        hint = misplaced(text) or suggest(
            text[:100], [*self.groups, EVERYONE][:MOST_SUGGESTED_FROM]
        )
        if self.nodes is None and not (hint and text.islower()):
            return text
        hint = suggest(text[:100], islice(self._labels, MOST_SUGGESTED_FROM)) or hint
        raise InputError(f"{where}: no agent or group is called {quote(name)}.{hint}")

    def spread[Value](self, entries: Mapping[str, Value], section: str) -> dict[Any, Value]:
        """{node: value}. An agent's own entry beats her group's, which beats everyone's."""
        values: dict[Any, Value] = {}
        own: dict[Any, Value] = {}
        group_of: dict[Hashable, str] = {}
        for key, value in entries.items():
            name = composed(key)
            if name in self.groups:
                for node in self.members[name]:
                    if values.setdefault(node, value) != value:
                        group_of[node] = name
            elif name == EVERYONE and not self._is_node(name):
                own[...] = value
            else:
                own[self._node(key, section)] = value
        for node in group_of.keys() - own.keys():
            raise InputError(
                f"{section}: {quote(node)} is in {group_of[node]!r} and in another group with a "
                "different value. Give her an entry of her own."
            )
        return values | own


def in_state_order[Value](
    given: Sequence[Value] | Mapping[str, Value], states: Sequence[str], where: str
) -> list[Value]:
    if not isinstance(given, Mapping):
        return list(given)
    by_name = {composed(state): value for state, value in given.items()}
    for state in by_name.keys() - set(states):
        raise InputError(
            f"{where}: {quote(state)} is not a state.{suggest(state.lower()[:100], states)} "
            f"The states are {some_of(states)}."
        )
    if lacking := [state for state in states if state not in by_name]:
        raise InputError(
            f"{where}: nothing is given for the state {some_of(lacking)}. Give a value for every "
            "state."
        )
    return [by_name[state] for state in states]


def named_states(likelihood: object) -> list[str]:
    by_state = likelihood.means if isinstance(likelihood, GaussianSignal) else likelihood
    return list(map(composed, by_state)) if isinstance(by_state, Mapping) else []


def as_likelihood(given: Any, states: Sequence[str], where: str) -> Gaussian | list[list[float]]:
    if isinstance(given, GaussianSignal):
        return Gaussian(tuple(in_state_order(given.means, states, where)), given.spread)
    return in_state_order(given, states, where)

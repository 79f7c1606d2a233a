"""From the labels that users give nodes and states to positions in the arrays, and back."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from numbers import Integral

from ...common.errors import BATCH_RUN_HINT, InputError
from ...common.words import shown_value, some_of, suggest

# Searching more labels than this for a near miss would hold up the error.
MOST_SUGGESTED_FROM = 5_000


class NodeIndex:
    def __init__(self, nodes: Sequence[Hashable]) -> None:
        self.nodes = nodes

    @cached_property
    def _by_label(self) -> dict[Hashable, int]:
        return {node: i for i, node in enumerate(self.nodes)}

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {str(node): i for i, node in enumerate(self.nodes)}

    def find(self, node: Hashable, argument: str) -> int:
        if node in self._by_label:
            return self._by_label[node]
        if str(node) in self._by_text:
            return self._by_text[str(node)]
        near_miss = suggest(node, itertools.islice(self.nodes, MOST_SUGGESTED_FROM))
        raise InputError(
            f"{argument}: the network has no node {node!r}.{near_miss} "
            f"Its nodes are {some_of(self.nodes)}."
        )

    def by_position(self, given: object, argument: str, value: str) -> dict[int, object]:
        """{node: value} as {position: value}. The key `...` stands for everyone not named."""
        if not isinstance(given, Mapping):
            raise InputError(
                f"{argument} must be a dict, {{node: {value}}}, not {given!r:.60}.{BATCH_RUN_HINT}"
            )
        found: dict[int, object] = {}
        for node, item in given.items():
            if node is ...:
                continue
            position = self.find(node, argument)
            if position in found:
                raise InputError(f"{argument} names node {node!r} twice. Keep one.")
            found[position] = item
        return dict.fromkeys(range(len(self.nodes)), given[...]) | found if ... in given else found


def split_states[T](states: str | T) -> list[str] | T:
    """Names typed as "rain, sun" become a list. Any other form is left as it is."""
    return [name.strip() for name in states.split(",")] if isinstance(states, str) else states


def state_index(state: object, states: Sequence[str], argument: str) -> int:
    if isinstance(state, str):
        if state in states:
            return states.index(state)
        if state.isdecimal() and len(state) < 10 and int(state) < len(states):
            return int(state)
    elif isinstance(state, Integral) and 0 <= int(state) < len(states):
        return int(state)
    shown = shown_value(state)
    raise InputError(
        f"{argument} {shown} is unknown.{suggest(shown.strip("'"), states)} The states are "
        f"{some_of(states)}: give a name, or a position from 0 to {len(states) - 1}."
    )

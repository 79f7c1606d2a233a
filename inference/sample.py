"""The scored declarations: whose they are, and how they divide into groups and folds."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..common.arrays import Flags, Integers
from ..common.errors import InputError
from ..common.words import shown_value
from ..model.engine.replay import Record
from ..model.society.network import Network

N_FOLDS = 5
# With fewer groups, a clustered test can show almost nothing.
ENOUGH_GROUPS = 5


class Sample:
    def __init__(
        self,
        record: Record,
        absent: Sequence[Hashable],
        network: Network,
        held_out: bool | str,
        cluster: bool,
    ) -> None:
        """`absent` lists the nodes that have no row in the data."""
        self.absent = absent
        self.record, self._network, self.is_clustered = record, network, cluster
        self.by_agent: Integers = np.count_nonzero(record.is_scored, axis=0)
        self.size, self.n_people = int(self.by_agent.sum()), int(np.count_nonzero(self.by_agent))
        # A group is a separate part of the network. Those with nothing to score are not counted.
        self.parts: Integers = connected_components(network.adjacency, connection="weak")[1]
        self._group_of_person = np.unique(self.parts[self.by_agent > 0], return_inverse=True)[1]
        self.n_groups = int(self._group_of_person.max()) + 1
        if not isinstance(cluster, bool):
            raise InputError(f"cluster must be True or False, not {shown_value(cluster)}.")
        if cluster and self.n_groups < 2:
            raise InputError(
                "Errors can be clustered only with several groups, but this network is one group. "
                "Groups are parts of the network with no edge between them. Leave out cluster."
            )
        self.held_out = self._what_to_hold_out(held_out)

    def _what_to_hold_out(self, asked: bool | str) -> str:
        if asked is True:
            largest = np.bincount(self._group_of_person).max()
            if self.n_groups >= N_FOLDS and 2 * largest <= self.n_people:
                return "groups"
            return "people" if self.n_people > 1 else ""
        if asked not in (False, "groups", "people"):
            raise InputError(
                f"held_out must be 'groups', 'people', True or False, not {shown_value(asked)}."
            )
        if asked and (self.n_groups if asked == "groups" else self.n_people) < 2:
            raise InputError(f"To hold out {asked}, the data needs two or more of them.")
        return asked or ""

    @cached_property
    def people(self) -> Integers:
        """By declaration: its speaker's number among those who have any scored."""
        number = np.cumsum(self.by_agent > 0) - 1
        return np.broadcast_to(number, self.record.is_scored.shape)[self.record.is_scored]

    @cached_property
    def groups(self) -> Integers:
        """By declaration."""
        groups: Integers = self._group_of_person[self.people]
        return groups

    def units(self, clustered: bool) -> Integers:
        """By declaration: the blocks that are taken as independent when rules are compared."""
        if clustered:
            return self.groups
        return self.people if self.n_people > 1 else np.arange(self.size)

    def folds(self) -> Iterator[Flags]:
        """Groups or people are dealt into folds in turn."""
        if self.held_out:
            fold = (self.groups if self.held_out == "groups" else self.people) % N_FOLDS
            for k in range(fold.max() + 1):
                yield fold == k

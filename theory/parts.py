"""How far an expert's news can travel on a network, wherever the experts are."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse as sp
from scipy.sparse import csgraph

from ..common.arrays import Flags, Integers


@dataclass(frozen=True, eq=False)
class Parts:
    """A network's strongly connected parts.

    A part is closed if none of its members listens to anyone outside it. Everyone has a path to a
    closed part, so all can learn if and only if each one has an expert on each wrong state.
    """

    ties: sp.csr_array
    part: Integers  # by agent
    size: Integers  # by part
    closed: Flags  # by part

    @classmethod
    def of(cls, ties: sp.csr_array) -> Self:
        count, part = csgraph.connected_components(ties, connection="strong")
        listeners, speakers = ties.nonzero()
        closed = np.ones(count, bool)
        closed[part[listeners[part[listeners] != part[speakers]]]] = False
        return cls(ties, part, np.bincount(part), closed)

    @property
    def n_closed(self) -> int:
        return int(self.closed.sum())

    @property
    def in_largest(self) -> Flags:
        return np.asarray(self.part == self.part[self.size[self.part].argmax()])

    @property
    def audience_of_largest(self) -> int:
        """How many agents an expert in the largest part would reach, that part included."""
        start = self.in_largest.argmax()
        return len(csgraph.breadth_first_order(self.ties.T, start, return_predecessors=False))

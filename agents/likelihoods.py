"""How each agent's private signal depends on the state of the world."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..common.arrays import Flags, Floats, Integers
from ..common.errors import InputError, number
from ..common.probabilities import as_floats, check_distributions
from .kernel.numerics import TIE


@dataclass(frozen=True)
class Gaussian:
    """A normal signal: its mean under each state, and one standard deviation for all."""

    means: Sequence[float]
    spread: float = 1.0


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """Everyone's likelihood, stacked so that alphabets may differ in size.

    A finite agent has l_i(signal | state) = table[first[i] + signal, state], for size[i] signals.
    A Gaussian one has spread[i] > 0 and a single row, her means. Agents may share rows: each
    likelihood is a block of rows, and every block is in use.
    """

    table: Floats
    first: Integers
    size: Integers
    spread: Floats

    @property
    def n_states(self) -> int:
        return int(self.table.shape[1])

    def __getitem__(self, i: int) -> Floats | Gaussian:
        rows = self.table[self.first[i] : self.first[i] + self.size[i]]
        if self.spread[i] > 0:
            return Gaussian(tuple(rows[0].tolist()), float(self.spread[i]))
        return rows.T.copy()

    def tells_apart(self, state: int) -> Flags:
        """(agents, states): whether each agent's signals tell each state from `state`."""
        return self._by_agent(np.logical_or, self.table != self.table[:, [state]]).astype(bool)

    def kl(self, state: int) -> Floats:
        """(agents, states): KL(l_i(. | state) || l_i(. | each state))."""
        log_ratio = self.evidence(state)
        # Summing p (q/p - 1 - log q/p), whose terms are never negative, keeps tiny divergences.
        p = self.table[:, [state]]
        near = p * (np.expm1(np.minimum(log_ratio, 1)) - log_ratio)
        terms = np.where(log_ratio < 1, near, self.table - p - p * log_ratio)
        divergence = self._by_agent(np.add, terms)
        gaussian = self.spread > 0
        gaps = log_ratio[self.first[gaussian]] / self.spread[gaussian, None]
        divergence[gaussian] = gaps**2 / 2
        return divergence

    def evidence(self, state: int) -> Floats:
        """By row: log-likelihoods, or Gaussian means, less those of `state`."""
        finite = np.ones((len(self.table), 1), bool)
        finite[self.first[self.spread > 0]] = False
        values: Floats = np.log(self.table, out=self.table.copy(), where=finite)
        return values - values[:, [state]]

    def cdf(self, state: int) -> Floats:
        """By row: the chance under `state` of that signal or an earlier one."""
        cdf = self.table[:, state].copy()
        starts, sizes = self._blocks()
        for size in np.unique(sizes):
            rows = starts[sizes == size, None] + np.arange(size)
            cdf[rows] = cdf[rows].cumsum(axis=1)
        return cdf

    def where(self, chosen: Flags, otherwise: Self) -> Self:
        """These for the chosen agents, and the others' for the rest."""
        table = np.concatenate([self.table, otherwise.table])
        first = np.where(chosen, self.first, otherwise.first + len(self.table))
        size = np.where(chosen, self.size, otherwise.size)
        spread = np.where(chosen, self.spread, otherwise.spread)
        _, owners, block_of = np.unique(first, return_index=True, return_inverse=True)
        blocks = [(table[first[i] : first[i] + size[i]], spread[i]) for i in owners]
        return self.from_blocks(blocks, block_of, self.n_states)

    def _blocks(self) -> tuple[Integers, Integers]:
        sizes = np.zeros(len(self.table), np.int64)
        sizes[self.first] = self.size
        starts = sizes.nonzero()[0]
        return starts, sizes[starts]

    def _by_agent(self, combine: np.ufunc, by_row: Floats | Flags) -> Floats:
        starts, _ = self._blocks()
        by_block: Floats = combine.reduceat(by_row, starts)
        return by_block[starts.searchsorted(self.first)]

    @classmethod
    def from_array(cls, tables: Floats, nodes: Sequence[Hashable]) -> Self:
        """From an (agents, states, signals) array."""
        n_agents, n_states, n_signals = tables.shape
        # Agents with the same table share it, so that a large society's tables stay in cache.
        as_bytes = tables.reshape(n_agents, -1).view(f"V{tables[0].nbytes}").ravel()
        _, owners, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
        checked = _checked_tables(tables[owners], [nodes[i] for i in owners.tolist()])
        return cls(
            table=np.ascontiguousarray(checked.transpose(0, 2, 1)).reshape(-1, n_states),
            first=kind * n_signals,
            size=np.full(n_agents, n_signals),
            spread=np.zeros(n_agents),
        )

    @classmethod
    def from_mapping(
        cls, given: Mapping[int, object], nodes: Sequence[Hashable], n_states: int | None
    ) -> Self:
        """From {position: table or Gaussian}."""
        blocks: list[tuple[Floats, float]] = []
        block_of = np.full(len(nodes), -1)
        seen: dict[int, int] = {}
        for i, likelihood in given.items():
            if id(likelihood) not in seen:
                seen[id(likelihood)] = len(blocks)
                blocks.append(_block(likelihood, nodes[i], n_states))
                n_states = blocks[-1][0].shape[1]
            block_of[i] = seen[id(likelihood)]
        assert n_states is not None
        return cls.from_blocks(blocks, block_of, n_states)

    @classmethod
    def from_blocks(
        cls, blocks: list[tuple[Floats, float]], block_of: Integers, n_states: int
    ) -> Self:
        """From checked (rows, spread) pairs and each agent's pair. At -1 she tosses a fair coin."""
        if block_of.min() < 0:
            blocks = [*blocks, (np.full((2, n_states), 0.5), 0.0)]
        sizes = np.array([len(rows) for rows, _ in blocks])
        return cls(
            table=np.ascontiguousarray(np.concatenate([rows for rows, _ in blocks])),
            first=(sizes.cumsum() - sizes)[block_of],
            size=sizes[block_of],
            spread=np.array([spread for _, spread in blocks])[block_of],
        )


def expert_table(spots: Sequence[int], n_states: int, accuracy: float) -> Floats:
    """The table of an agent who can tell each state in `spots` from every other state.

    She has a signal for each of them and signal 0 for the rest, right with chance `accuracy`.
    """
    right_signal = np.zeros(n_states, int)
    right_signal[list(spots)] = np.arange(1, len(spots) + 1)
    table = np.full((n_states, len(spots) + 1), (1 - accuracy) / len(spots))
    table[np.arange(n_states), right_signal] = accuracy
    return table


def _block(likelihood: object, node: Hashable, n_states: int | None) -> tuple[Floats, float]:
    argument = f"likelihoods of node {node!r}"
    if isinstance(likelihood, Gaussian):
        rows, spread = _checked_gaussian(likelihood, argument)
    else:
        table = as_floats(likelihood, argument)
        if table.ndim != 2 or table.size == 0:
            raise InputError(
                f"{argument} must be a Gaussian or a table with a row for each state and a "
                "column for each signal, such as [[0.7, 0.3], [0.3, 0.7]]."
            )
        rows, spread = _checked_tables(table[None], [node])[0].T, 0.0
    if n_states not in (None, rows.shape[1]):
        raise InputError(
            f"{argument} cover {rows.shape[1]} states, but the model has {n_states}. "
            "Give one row, or one mean, for each state."
        )
    return rows, spread


def _checked_gaussian(gaussian: Gaussian, argument: str) -> tuple[Floats, float]:
    means = as_floats(gaussian.means, argument)
    if means.ndim != 1 or not means.size or not np.isfinite(means).all():
        raise InputError(f"{argument}: means must be one finite number for each state.")
    spread = number(gaussian.spread, f"{argument}: spread")
    if spread <= 0:
        raise InputError(f"{argument}: spread must be above 0, not {spread}.")
    if np.abs(means).max() > 1e12 * spread:
        raise InputError(f"{argument}: spread {spread} is lost in rounding beside these means.")
    return _tie(means[None, :, None])[0].T, spread


def _checked_tables(tables: Floats, nodes: Sequence[Hashable]) -> Floats:
    return _tie(
        check_distributions(
            tables, lambda i, state: f"likelihoods of node {nodes[i]!r}, row for state {state}"
        )
    )


def _tie(tables: Floats) -> Floats:
    """Make rows that differ only by rounding identical, so that no evidence builds between them."""
    # Sorting by a projection brings such rows together without comparing all pairs.
    weights = np.sqrt(np.arange(2.0, tables.shape[2] + 2))
    logs = np.log(np.abs(tables) + np.finfo(float).tiny)
    order = ((tables + logs) @ weights).argsort(axis=1, kind="stable")
    agents = np.arange(len(tables))[:, None]
    rows = tables[agents, order]
    same = (np.abs(rows[:, 1:] - rows[:, :-1]) <= TIE * np.abs(rows[:, 1:])).all(axis=2)
    leader = np.zeros(order.shape, int)
    leader[:, 1:] = np.maximum.accumulate(np.arange(1, order.shape[1]) * ~same, axis=1)
    tables[agents, order] = rows[agents, leader]
    return tables

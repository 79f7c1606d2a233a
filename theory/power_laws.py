"""Our forecast for the paper's rule. The paper does not state it, and it has no proof.

Agent i's odds of a wrong state against the truth go as t^-r_i, where

    r_i = sum over j != i of a_ij r_j,

r = 1 at experts and at those who hold to the truth, r = -1 at those who hold to that wrong state,
and r = 0 at those who hold to a third. Without stubborn agents, r_i is the chance that a walk on
A from i meets an expert before it takes a self-loop.

An expert on one state may be misled about another, and then declares the truth only a share
t^-e of the time. She enters with r = 1 - e, which couples the states' systems.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Flags, Floats
from ..common.errors import InputError
from ..model import Society
from .identifiability import wrong_states
from .walks import log, log_walk_sum, positive_exp, scale_rows

# Pulls towards and away from the truth that agree to this share cancel.
BALANCED = 1e-9
MOST_PASSES = 200


@dataclass(frozen=True, eq=False)
class Exponents:
    """r = sign * exp(log_size), as (agents, states) arrays. The truth's column holds 1."""

    sign: Floats
    log_size: Floats

    @cached_property
    def values(self) -> Floats:
        return self.sign * positive_exp(self.log_size)

    @cached_property
    def learns(self) -> Flags:
        return np.asarray((self.sign > 0).all(axis=1))


def exponents(society: Society) -> Exponents:
    """r for every agent and state, with its logarithm, which holds what a float cannot."""
    return Pulls(society).exponents(society.likelihoods.tells_apart(society.true_state))


class Pulls:
    """Solves for r with any choice of experts, and never solves the same system twice."""

    def __init__(self, society: Society) -> None:
        self.society = society
        self._solved: dict[tuple[bytes, bytes], Floats] = {}

    def exponents(self, experts: Flags) -> Exponents:
        sign, log_size = np.ones(experts.shape), np.zeros(experts.shape)
        worth = np.ones(len(experts))
        free_experts = experts.any(axis=1) & (self.society.stubborn < 0)
        for _ in range(MOST_PASSES):
            for state in wrong_states(self.society):
                sign[:, state], log_size[:, state] = self.balance(state, experts[:, state], worth)
            doubt = np.exp(log_size, out=np.zeros(experts.shape), where=sign < 0).max(axis=1)
            if np.abs(1 - doubt - worth)[free_experts].max(initial=0) <= BALANCED / 10:
                return Exponents(sign, log_size)
            worth = np.maximum(1 - doubt, 0)
        raise InputError(
            "The forecast does not settle for these stubborn agents, who pull towards several "
            "wrong states. Use a larger self-confidence, or leap to see what happens."
        )

    def balance(self, state: int, experts: Flags, worth: Floats) -> tuple[Floats, Floats]:
        """The sign and the log of the size of r, with each expert entering at her `worth`."""
        held, truth = self.society.stubborn, self.society.true_state
        fixed = experts | (held >= 0)
        towards = self._pull(fixed, np.where(held < 0, experts * worth, held == truth))
        away = self._pull(fixed, (held == state).astype(float))
        larger = np.maximum(towards, away)
        lead = np.subtract(towards, away, out=np.zeros(len(held)), where=larger > -np.inf)
        lead[np.abs(lead) < BALANCED] = 0
        return np.sign(lead), np.minimum(larger, 0) + log(-np.expm1(-np.abs(lead)))

    def _pull(self, fixed: Flags, values: Floats) -> Floats:
        if not values.any():
            return log(values)
        system = np.packbits(fixed).tobytes(), values[fixed].tobytes()
        if system not in self._solved:
            self._solved[system] = log_walk_sum(scale_rows(self.society.trust, ~fixed), log(values))
        return self._solved[system]

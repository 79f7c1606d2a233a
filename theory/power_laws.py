"""Our forecast for the paper's rule. The paper does not state it, and it has no proof."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Flags, Floats
from ..common.errors import InputError
from ..model import Society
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
    """Our forecast that agent i's odds of a wrong state against the truth fall as t^-r_i.

    It is a conjecture, which agrees with simulations. With a_ij the weight that i gives to j,

        r_i = sum over j != i of a_ij r_j,

    and r = 1 at experts. The reason is this: if j's odds fall as t^-r_j, so does the ratio of her
    counts, and the rule takes a weighted geometric mean of such ratios. An expert's count of the
    state stops growing, which gives her 1. So r_i is the probability that a random walk on A from
    i meets an expert before it takes a self-loop.

    A stubborn agent has r = 1 if she holds the truth, -1 if she holds that wrong state, and 0 if
    she holds a third. An agent with r < 0 becomes sure of a wrong state. An expert on one state may
    be misled about another, so that she declares the truth in a share t^-e of rounds. She then
    has r = 1 - e, which couples the equations of the states.

    The equations are solved in logarithms. `values` shows any size below 2.2e-308 as that number,
    and `log_size` keeps it. Accuracy is lost only if a walk can be trapped for about 10^12 steps,
    and such a society may be refused.

    >>> from belief_samples.model import SocialLearningModel
    >>> expert = {0: [[0.7, 0.3], [0.3, 0.7]]}
    >>> ring = SocialLearningModel("ring", 3, likelihoods=expert, self_confidence=0.2)
    >>> exponents(ring.society).values[:, 1].round(2).tolist()
    [1.0, 0.8, 0.64]
    """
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
            for state in self.society.wrong_states:
                sign[:, state], log_size[:, state] = self.balance(state, experts[:, state], worth)
            doubt = np.exp(log_size, out=np.zeros(experts.shape), where=sign < 0).max(axis=1)
            if np.abs(1 - doubt - worth)[free_experts].max(initial=0) <= BALANCED / 10:
                return Exponents(sign, log_size)
            worth = np.maximum(1 - doubt, 0)
        raise InputError(
            "The forecast does not converge, because the stubborn agents hold several different "
            "wrong states. Use a larger self-confidence, or simulate the society with a leap."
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

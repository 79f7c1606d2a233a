"""What makes a rule of learning."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from ..common.errors import InputError
from .kernel.minds import Minds
from .kernel.stages import sample

BITS_PER_NUMBER = 64


def remember_nothing(minds: Minds, i: int) -> None:
    pass


@dataclass(frozen=True, repr=False)
class Rule:
    """Plain functions of `(minds, i)`, which the model compiles into its loop.

    `update` writes agent i's new log-belief, up to a constant, to `minds.score[i]`.
    `declare` returns the state that she then declares: by default, a sample of that belief.
    `remember` runs once her declaration is counted, and may write to `minds.memory[i]`.
    `sends` is what a neighbour must be told each round.
    `in_probabilities=True` lets `update` write the belief itself, not its log. An entry that is
    negative is still read as a log, for a probability too small for a float.
    `lean=True` promises that none of them reads `minds.belief`, `log_belief` or `signal`, which
    are then worked out only for the last round of each `advance`.
    """

    name: str
    update: Callable[[Minds, int], None]
    _: KW_ONLY
    declare: Callable[[Minds, int], int] = sample
    remember: Callable[[Minds, int], None] = remember_nothing
    sends: Literal["a sample", "a belief", "nothing"] = "a sample"
    in_probabilities: bool = False
    lean: bool = False

    def __post_init__(self) -> None:
        if self.sends not in ("a sample", "a belief", "nothing"):
            raise InputError(
                f"sends must be 'a sample', 'a belief' or 'nothing', not {self.sends!r}."
            )

    def __repr__(self) -> str:
        return self.name

    def __lt__(self, other: "Rule | str") -> bool:
        """By name, so that pandas can group a column of rules and names."""
        return self.name < str(other)

    def __gt__(self, other: "Rule | str") -> bool:
        return self.name > str(other)

    def bits(self, n_states: int) -> float:
        """Bits sent to one neighbour in one round. A belief is all but one of its numbers."""
        if self.sends == "a sample":
            return math.log2(n_states)
        return BITS_PER_NUMBER * (n_states - 1.0) if self.sends == "a belief" else 0.0

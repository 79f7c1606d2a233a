"""Guards around a user's rule, so that a slip gives an error and not a wrong run."""

import math
import re
import textwrap
from collections.abc import Callable

from ...agents import Minds, Rule
from ...agents.kernel.numerics import LOG_ZERO, compiled
from ...common.errors import InputError


def checked_update(update: Callable[[Minds, int], None]) -> Callable[[Minds, int], None]:
    @compiled
    def checked(minds: Minds, i: int) -> None:
        for state in range(minds.n_states):
            minds.score[i, state] = math.nan
        update(minds, i)
        unusable = impossible = 0
        for state in range(minds.n_states):
            unusable += not minds.score[i, state] < math.inf
            impossible += minds.score[i, state] == -math.inf
            minds.score[i, state] = max(minds.score[i, state], LOG_ZERO)
        if unusable or impossible == minds.n_states:
            raise InputError(
                "update must write a number to every minds.score[i, state]. Look for an entry left "
                "out, a division by 0, or the log of 0 or less."
            )

    return checked


def checked_declare(declare: Callable[[Minds, int], int]) -> Callable[[Minds, int], int]:
    @compiled
    def checked(minds: Minds, i: int) -> int:
        action = declare(minds, i)
        if not 0 <= action < minds.n_states or action != int(action):
            raise InputError("declare returned something that is not a state.")
        return int(action if minds.stubborn[i] < 0 else minds.stubborn[i])

    return checked


def explain_failure(rule: Rule, round_number: int, error: Exception) -> InputError:
    where = f"rule {rule.name!r}, round {round_number:,}"
    if isinstance(error, InputError):
        return InputError(f"{where}: {error}")
    if isinstance(error, IndexError):
        return InputError(
            f"{where}: an index is out of range. Rows go by agent (i, or minds.neighbour[tie]), "
            "columns by state, and only minds.neighbour and minds.trust by tie."
        )
    # Numba's report nests once for each call. The innermost part names the user's line.
    innermost = re.split(r"Failed in nopython mode pipeline.*", str(error))[-1]
    cause = textwrap.dedent(innermost.split("During:")[0]).strip()
    cause = re.sub(r"Minds\(.*\)", "Minds", cause)
    return InputError(f"rule {rule.name!r} does not compile. Numba says:\n{cause}")

"""Guards around a user's rule, so that a mistake gives an error and not a wrong run."""

import math
import re
import textwrap
from collections.abc import Callable

from ...agents import Minds, Rule
from ...agents.kernel.numerics import LOG_ZERO, compiled
from ...common.errors import InputError

# A sum of probabilities may fall this far below 0 by rounding.
ROUNDING = 1e-9
# Under `in_probabilities`, an entry below this is the log of a probability too small for a float.
LARGEST_LOG = -600.0


def checked_update(
    update: Callable[[Minds, int], None], in_probabilities: bool
) -> Callable[[Minds, int], None]:
    impossible = 0.0 if in_probabilities else -math.inf

    @compiled
    def checked(minds: Minds, i: int) -> None:
        for state in range(minds.n_states):
            minds.score[i, state] = math.nan
        update(minds, i)
        total = 0.0
        for state in range(minds.n_states):
            total += minds.score[i, state]
        if in_probabilities or not abs(total) < -LOG_ZERO:
            _mend_or_refuse(minds, i, in_probabilities, impossible)

    return checked


@compiled
def _mend_or_refuse(minds: Minds, i: int, in_probabilities: bool, impossible: float) -> None:
    unusable = possible = 0
    for state in range(minds.n_states):
        score = minds.score[i, state]
        if in_probabilities and LARGEST_LOG < score < 0:
            if score < -ROUNDING:
                raise InputError("update wrote a negative probability to minds.score.")
            score = 0.0
        unusable += not score < math.inf
        possible += score != impossible and score != -math.inf
        minds.score[i, state] = max(score, LOG_ZERO)
    if unusable or not possible:
        raise InputError(
            "update must write a number to every minds.score[i, state], and leave some state "
            "possible. Set each entry with = before you use +=. Look also for a division by 0, "
            "or the log of 0 or less."
        )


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
    if isinstance(error, InputError | ArithmeticError):
        return InputError(f"{where}: {error}")
    if isinstance(error, IndexError):
        return InputError(
            f"{where}: an index is out of range. A row is an agent (i, or minds.neighbour[tie]) "
            "and a column is a state. Only minds.neighbour and minds.trust take a tie."
        )
    # Numba's report nests once for each call. The innermost part names the user's line.
    innermost = re.split(r"Failed in nopython mode pipeline.*", str(error))[-1]
    cause = textwrap.dedent(innermost.split("During:")[0]).strip()
    if re.search(r"setitem.*\(readonly array|[Cc]annot modify readonly", cause) or isinstance(
        error, AttributeError
    ):
        return InputError(
            f"rule {rule.name!r} writes to an array that is fixed, such as minds.trust or "
            "minds.action. Keep values of your own in minds.memory."
        )
    if "Only accept returning of array" in cause:
        return InputError(
            f"rule {rule.name!r} returns an array. update must write to minds.score[i] and return "
            "nothing, and declare must return one state."
        )
    cause = re.sub(r"Minds\(.*\)", "Minds", cause)
    return InputError(f"rule {rule.name!r} does not compile. Numba says:\n{cause}")

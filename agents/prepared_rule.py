"""A rule as one model runs it: with its globals as they were when that model was built."""

import functools
from dataclasses import dataclass
from typing import Self

from ..common.errors import InputError
from ..common.words import suggest
from .kernel.minds import CHANGING, Minds
from .rule import FUNCTIONS, Rule
from .rules import RULES, is_built_in
from .user_code.habits import BELIEFS, SENDS, Habits
from .user_code.snapshots import digest, is_ours

# The other arrays hold indices that compiled code trusts, or belong to the society.
WRITABLE = frozenset({*CHANGING, "score_level"}) - {"action"}

_habits: dict[str, Habits] = {}


@dataclass(frozen=True, eq=False)
class PreparedRule:
    rule: Rule
    habits: Habits
    is_built_in: bool
    key: str  # the same for rules that compile to the same code, in any process

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PreparedRule) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def number(self) -> int:
        """For `minds.rule`."""
        return list(RULES).index(self.rule.name) if self.is_built_in else -1

    @property
    def own_parameters(self) -> list[str]:
        """In the order of `minds.parameters`."""
        return sorted(self.rule.parameters.keys() - {"delta"})

    @property
    def globals_digest(self) -> str:
        return digest([getattr(self.rule, name) for name in FUNCTIONS], with_code=False)


def prepare(rule: Rule) -> PreparedRule:
    if is_built_in(rule):
        return _prepare_built_in(rule)
    rule = rule.frozen()
    functions = [getattr(rule, name) for name in FUNCTIONS]
    key = "own_" + digest(functions, sorted(rule.parameters), rule.in_probabilities, rule.sends)
    if key not in _habits:
        _habits[key] = rule.habits()
    _check(rule, _habits[key])
    return PreparedRule(rule, _habits[key], False, key)


@functools.cache
def _prepare_built_in(rule: Rule) -> PreparedRule:
    return PreparedRule(rule, rule.habits(), True, rule.name.replace("-", "_"))


def _check(rule: Rule, habits: Habits) -> None:
    known = {*Minds._fields, *rule.parameters} - {"talk", "rule", "parameters"}
    for name in sorted(habits.fields - known):
        raise InputError(
            f"rule {rule.name!r} reads minds.{name}, which does not exist.{suggest(name, known)} "
            f"For a number of your own, give the Rule parameters={{{name!r}: ...}}."
        )
    # Her neighbours are reading her last belief while she updates.
    for name in sorted(habits.written - WRITABLE | habits.update.written & BELIEFS):
        raise InputError(
            f"rule {rule.name!r} writes to minds.{name}, which is fixed. Work on a copy, or keep "
            "values of your own in minds.memory."
        )
    for function, name in habits.races():
        raise InputError(
            f"rule {rule.name!r}: {function} reads a neighbour's minds.{name} while the agents are "
            "changing it, so the result would depend on their order. Read neighbours in update, "
            "and write minds.memory in remember."
        )
    for name in sorted(rule.parameters.keys() - habits.fields):
        raise InputError(f"rule {rule.name!r} never reads its parameter, minds.{name}.")
    if rule.lean and habits.reads({*BELIEFS, "signal"}):
        raise InputError(f"rule {rule.name!r} reads beliefs or signals. Leave out lean=True.")
    is_own = not all(is_ours(getattr(rule, name)) for name in FUNCTIONS)
    if is_own and SENDS.index(habits.sends) < SENDS.index(habits.needs_told):
        raise InputError(
            f"rule {rule.name!r} reads {habits.needs_told} of each neighbour. Leave out sends=."
        )

"""Which of `minds` a function reads, and in whose rows, found by following its variables.

Where a row could be anyone's, it counts as another agent's.
"""

import inspect
import operator
import types
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from numba.core import ir
from numba.core.compiler import run_frontend

from ...common.errors import InputError
from .snapshots import Function, as_function


class Reads(NamedTuple):
    own: frozenset[str]
    others: frozenset[str]
    written: frozenset[str]
    is_periodic: bool  # whether it takes the round modulo something

    @property
    def fields(self) -> frozenset[str]:
        return self.own | self.others


class _Field(NamedTuple):
    name: str


class _Known(NamedTuple):
    """A function or a module."""

    value: Any


# A variable may hold those two, `minds`, her own index, an index that begins with it, or else.
MINDS, HER, HER_ROW, OTHER = "minds", "her", "her row", "other"
type Values = frozenset[Any]
_OTHER: Values = frozenset({OTHER})
_SHAPES = ("shape", "size", "ndim", "dtype")


def reads(function: Function) -> Reads:
    """For a function of `(minds, i)`."""
    reader = _Reader()
    reader.escape(reader.call(function, [frozenset({MINDS}), frozenset({HER})], {}))
    return Reads(
        frozenset(reader.named - reader.others),
        frozenset(reader.others),
        frozenset(reader.written),
        reader.periodic,
    )


class _Reader:
    def __init__(self) -> None:
        self.named: set[str] = set()
        self.others: set[str] = set()
        self.written: set[str] = set()
        self.periodic = False
        self._returned: dict[Any, Values] = {}

    def call(
        self, function: Function, arguments: list[Values], keywords: dict[str, Values]
    ) -> Values:
        key = function, *arguments, *keywords.items()
        if key not in self._returned:
            signature = inspect.signature(function)
            try:
                given = signature.bind(*arguments, **keywords).arguments
            except TypeError as error:
                raise InputError(f"{function.__name__} is called wrongly: {error}.") from None
            for name, parameter in signature.parameters.items():
                if not isinstance(given.setdefault(name, _known(parameter.default)), frozenset):
                    raise InputError(f"{function.__name__} must name its arguments, without *.")
            self._returned[key] = self._follow(function, given)
        return self._returned[key]

    def _follow(self, function: Function, given: dict[str, Values]) -> Values:
        blocks = run_frontend(function, inline_closures=True).blocks
        statements = [statement for label in sorted(blocks) for statement in blocks[label].body]
        held: dict[str, Values] = defaultdict(frozenset)
        returned: Values = frozenset()
        before = None
        while held != before:  # the sets only grow, and so does what is noted of them
            before = dict(held)
            for statement in statements:
                if isinstance(statement, ir.Assign):
                    held[statement.target.name] |= self._value(statement.value, held, given)
                elif isinstance(statement, ir.SetItem):
                    self._index(held[statement.target.name], held[statement.index.name])
                    self.escape(held[statement.value.name])
                    targets = held[statement.target.name]
                    self.written |= {it.name for it in targets if isinstance(it, _Field)}
                elif isinstance(statement, ir.Return):
                    returned |= held[statement.value.name]
                else:
                    self.escape(*(held[each.name] for each in statement.list_vars()))
        return returned

    def _value(self, value: Any, held: dict[str, Values], given: dict[str, Values]) -> Values:
        if isinstance(value, ir.Arg):
            return given[value.name]
        if isinstance(value, ir.Var):
            return held[value.name]
        if isinstance(value, ir.Global | ir.FreeVar):
            return _known(value.value)
        if not isinstance(value, ir.Expr):
            return _OTHER
        if value.op == "cast":
            return held[value.value.name]
        if value.op == "getattr":
            return _union(self._attribute(owner, value.attr) for owner in held[value.value.name])
        if value.op == "getitem":
            self._index(held[value.value.name], held[value.index.name])
            return _OTHER
        if value.op == "call" and not value.vararg:
            arguments = [held[each.name] for each in value.args]
            keywords = {name: held[each.name] for name, each in value.kws}
            return _union(self._called(f, arguments, keywords) for f in held[value.func.name])
        used = [held[each.name] for each in value.list_vars()]
        self.escape(*used)
        if value.op == "build_tuple" and used:
            return frozenset(HER_ROW if first == HER else OTHER for first in used[0])
        operation = value.fn if value.op == "binop" else None
        if operation in (operator.mod, operator.and_):
            self.periodic |= any(_Field("round") in values for values in used)
        is_sum = operation in (operator.add, operator.sub, operator.floordiv)
        return _OTHER | (_union(used) & {_Field("round")} if is_sum else frozenset())

    def _attribute(self, owner: Any, name: str) -> Values:
        if owner == MINDS:
            self.named.add(name)
            return frozenset({_Field(name)})
        if isinstance(owner, _Known):
            return _known(getattr(owner.value, name, None))
        if name not in _SHAPES:
            self.escape(frozenset({owner}))
        return _OTHER

    def _called(self, callee: Any, arguments: list[Values], keywords: dict[str, Values]) -> Values:
        known = callee.value if isinstance(callee, _Known) else None
        passed = _union([*arguments, *keywords.values()])
        if (function := as_function(known)) and passed - _OTHER:
            return self.call(function, arguments, keywords)
        if known is not len:
            self.escape(passed)
        return _OTHER

    def _index(self, array: Values, index: Values) -> None:
        self.escape(index, array if index - {HER, HER_ROW} else array & {MINDS})

    def escape(self, *values: Values) -> None:
        """They go where we cannot follow, so any row of them may be read."""
        for value in _union(values):
            if value == MINDS:
                raise InputError(
                    "Read minds by its names, as in minds.trust, or pass it to a function."
                )
            if isinstance(value, _Field):
                self.others.add(value.name)


def _known(value: object) -> Values:
    is_followed = value is len or as_function(value) or isinstance(value, types.ModuleType)
    return frozenset({_Known(value)}) if is_followed else _OTHER


def _union(sets: Iterable[Values]) -> Values:
    return frozenset().union(*sets)

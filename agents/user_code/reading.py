"""Which of `minds` a function reads, and in whose rows, found by following its variables.

Where a row could be anyone's, it counts as another agent's.
"""

import inspect
import operator
import types
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir
from numba.core.compiler import run_frontend

from ...common.errors import InputError
from ..kernel.minds import CHANGING
from .snapshots import Function, as_function


class Reads(NamedTuple):
    own: frozenset[str]
    others: frozenset[str]
    neighbours: frozenset[str]  # those of `others` that are certainly read in a neighbour's row
    written: frozenset[str]
    is_periodic: bool  # whether it takes the round modulo something

    @property
    def fields(self) -> frozenset[str]:
        return self.own | self.others


@dataclass(frozen=True)
class _Field:
    name: str


@dataclass(frozen=True)
class _Row:
    """A view of part of an array, through which it can be written."""

    of: _Field


@dataclass(frozen=True)
class _Known:
    """A function or a module."""

    value: Any


@dataclass(frozen=True)
class _Tuple:
    items: tuple["Values", ...]


# A variable may hold those, `minds`, her own index, a neighbour's, a slice, or something else.
MINDS, HER, NEIGHBOUR, SLICE, OTHER = "minds", "her", "neighbour", "slice", "other"
type Values = frozenset[Any]
_OTHER: Values = frozenset({OTHER})
_ROUND = _Field("round")
_SHAPES = ("shape", "size", "ndim", "dtype")
_BY_STATE = {*CHANGING} - {"signal", "scratch", "action"}
_CASTS = (int, np.int32, np.int64, np.uint32, np.uint64)


def reads(function: Function) -> Reads:
    """For a function of `(minds, i)`."""
    reader = _Reader()
    reader.escape(reader.call(function, [frozenset({MINDS}), frozenset({HER})], {}))
    return Reads(
        frozenset(reader.named - reader.others),
        frozenset(reader.others),
        frozenset(reader.neighbours),
        frozenset(reader.written),
        reader.periodic,
    )


class _Reader:
    def __init__(self) -> None:
        self.named: set[str] = set()
        self.others: set[str] = set()
        self.neighbours: set[str] = set()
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
                raise InputError(
                    f"{function.__name__} is called with the wrong arguments: {error}."
                ) from None
            for name, parameter in signature.parameters.items():
                if not isinstance(given.setdefault(name, _known(parameter.default)), frozenset):
                    raise InputError(
                        f"{function.__name__} must name each argument. Remove *args and **kwargs."
                    )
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
                    self._write(
                        self._item(held[statement.target.name], held[statement.index.name], True)
                    )
                    self.escape(held[statement.value.name])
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
        if value.op in ("cast", "exhaust_iter"):
            return held[value.value.name]
        if value.op == "getattr":
            return _union(self._attribute(owner, value.attr) for owner in held[value.value.name])
        if value.op == "getitem":
            return self._item(held[value.value.name], held[value.index.name])
        if value.op == "static_getitem":  # as in a, b = minds.trust, minds.counts
            whole = held[value.value.name]
            tuples = [it for it in whole if isinstance(it, _Tuple)]
            self.escape(whole.difference(tuples))
            parts = (_union(it.items[value.index : value.index + 1]) for it in tuples)
            return _union(parts) | (_OTHER if len(tuples) < len(whole) else frozenset())
        if value.op == "call" and not value.vararg:
            arguments = [held[each.name] for each in value.args]
            keywords = {name: held[each.name] for name, each in value.kws}
            return _union(self._called(f, arguments, keywords) for f in held[value.func.name])
        used = [held[each.name] for each in value.list_vars()]
        if value.op == "build_tuple" and not any(isinstance(it, _Tuple) for it in _union(used)):
            return frozenset({_Tuple(tuple(used))})
        self.escape(*used)
        if value.op == "inplace_binop":
            self._write(frozenset(it for it in held[value.lhs.name] if isinstance(it, _Row)))
        operation = value.fn if value.op == "binop" else None
        if operation in (operator.mod, operator.and_):
            self.periodic |= _ROUND in _union(used)
        is_sum = operation in (operator.add, operator.sub, operator.floordiv)
        return _OTHER | (_union(used) & {_ROUND} if is_sum else frozenset())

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
        if any(known is cast for cast in _CASTS):
            return passed
        if known is not len:
            self.escape(passed)
        return frozenset({SLICE}) if known is slice else _OTHER

    def _item(self, arrays: Values, index: Values, is_written: bool = False) -> Values:
        """arrays[index]"""
        tuples = [it for it in index if isinstance(it, _Tuple) and it.items]
        rows = index.difference(tuples) | _union(it.items[0] for it in tuples)
        fields = frozenset(it for it in arrays if isinstance(it, _Field))
        self.escape(index, arrays - fields, fields if rows - {HER} else frozenset())
        if is_written and NEIGHBOUR in rows and fields:
            raise InputError("It writes to a neighbour's row. A rule may write only to row i.")
        if NEIGHBOUR in rows:
            self.neighbours |= {it.name for it in fields}
        if is_written:
            return frozenset(map(_Row, fields)) | arrays - fields
        is_part = len(tuples) < len(index) or any(SLICE in _union(it.items) for it in tuples)
        parts = {_Row(it) for it in fields if is_part and it.name in _BY_STATE}
        return frozenset(parts) | {NEIGHBOUR if _Field("neighbour") in fields else OTHER}

    def _write(self, values: Values) -> None:
        self.written |= {it.of.name for it in values if isinstance(it, _Row)}

    def escape(self, *values: Values) -> None:
        """They go where we cannot follow, so any row of them may be read."""
        for value in _union(values):
            if value == MINDS:
                raise InputError(
                    "A rule may only read an attribute of minds, such as minds.trust, "
                    "or pass minds to a function."
                )
            if isinstance(value, _Field):
                self.others.add(value.name)
            if isinstance(value, _Tuple):
                self.escape(*value.items)


def _known(value: object) -> Values:
    is_followed = (
        any(value is it for it in (len, slice, *_CASTS))
        or as_function(value)
        or isinstance(value, types.ModuleType)
    )
    return frozenset({_Known(value)}) if is_followed else _OTHER


def _union(sets: Iterable[Values]) -> Values:
    return frozenset().union(*sets)

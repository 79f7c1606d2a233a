"""A user's function compiled so that a mistake raises an error, and does not crash or hang."""

import types
from typing import Any

import numpy as np
from numba.core import compiler, ir
from numba.core import types as numba_types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import intrinsic, register_jitable

from ...common.arrays import Floats
from ...common.errors import InputError
from ..kernel.minds import Minds
from ..kernel.neighbours import ties, weighted_average
from ..kernel.numerics import compiled
from .snapshots import Function, as_function, is_ours, rebuilt

MOST_TURNS = 100_000_000


def guarded(function: Function, allocates: bool, tag: str) -> Function:
    """Code that `allocates` may create arrays, and pays for counting references to ours.

    `tag` keeps its symbols apart from those of other rules that were compiled in other processes.
    """
    if is_ours(function):
        return _CHECKED.get(function) or compiled(function)
    assert isinstance(function, types.FunctionType)
    copy = rebuilt(function, lambda it: guarded(it, allocates, tag) if as_function(it) else it)
    copy.__qualname__ = f"{copy.__name__}_{tag}"
    copy.__module__ = copy.__globals__["__name__"] = __name__
    options = {"forceinline": True, "error_model": "numpy", "pipeline_class": _Pipeline}
    register_jitable(_nrt=allocates, boundscheck=True, **options)(copy)
    return copy


@compiled
def _checked_ties(minds: Minds, i: int) -> range:
    if not 0 <= np.int64(i) < len(minds.first_tie) - 1:
        raise IndexError
    return range(np.int64(minds.first_tie[i]), np.int64(minds.first_tie[i + 1]))


@compiled
def _checked_average(minds: Minds, i: int, own: Floats, others: Floats, into: Floats) -> None:
    shape = len(minds.self_confidence), minds.n_states
    if not (
        0 <= np.int64(i) < shape[0] and own.shape == shape and others.shape == shape == into.shape
    ):
        raise IndexError
    weighted_average(minds, i, own, others, into)


_CHECKED: dict[Function, Function] = {ties: _checked_ties, weighted_average: _checked_average}


def _raise_if(context: Any, builder: Any, condition: Any, message: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, InputError, (message,))


def _refuse_negative(typing_context: Any, container: Any, index: Any) -> Any:
    sequences = numba_types.Array | numba_types.BaseTuple | numba_types.List | numba_types.ListType
    is_list = isinstance(index, numba_types.Array) and index.ndim == 1
    is_signed = getattr(index.dtype if is_list else index, "signed", False)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if isinstance(container, sequences) and is_signed:
            if isinstance(index, numba_types.Integer):
                is_negative = builder.icmp_signed("<", arguments[1], arguments[1].type(0))
            else:
                test = numba_types.boolean(index)
                is_negative = context.compile_internal(builder, _has_negative, test, arguments[1:])
            message = (
                "an index is negative. An action is -1 in round 1, and if nothing was declared or "
                "heard. Check that it is 0 or more before you use it as an index."
            )
            _raise_if(context, builder, is_negative, message)
        return context.get_dummy_value()

    return numba_types.none(container, index), generate


def _has_negative(indices: Any) -> bool:
    return bool(len(indices) > 0 and min(indices) < 0)


def _take_a_turn(typing_context: Any, turns: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (taken,) = arguments
        is_endless = builder.icmp_signed(">", taken, taken.type(MOST_TURNS))
        message = f"a while loop has not ended after {MOST_TURNS:,} turns. Check its condition."
        _raise_if(context, builder, is_endless, message)
        return builder.add(taken, taken.type(1))

    return numba_types.int64(numba_types.int64), generate


def _assume_in_range(typing_context: Any, index: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if isinstance(index, numba_types.Integer):
            at = context.cast(builder, arguments[0], index, numba_types.intp)
            length = builder.extract_value(
                context.make_array(array)(context, builder, arguments[1]).shape, 0
            )
            builder.assume(builder.icmp_signed(">=", at, at.type(0)))
            builder.assume(builder.icmp_signed("<", at, length))
        return context.get_dummy_value()

    return numba_types.none(index, array), generate


_ASSUME_IN_RANGE = intrinsic(_assume_in_range)
_REFUSE_NEGATIVE, _TAKE_A_TURN = intrinsic(_refuse_negative), intrinsic(_take_a_turn)


@register_pass(mutates_CFG=False, analysis_only=False)
class _AddGuards(FunctionPass):
    _name = "belief_samples_guards"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for block in blocks.values():
            block.body = [
                each
                for statement in block.body
                for each in (
                    *_index_checks(state.func_ir, block, statement),
                    statement,
                    *_known_ranges(state.func_ir, block, statement),
                )
            ]
        entry = blocks[min(blocks)]
        headers = [blocks[label] for label in compute_cfg_from_blocks(blocks).loops()]
        if whiles := [header for header in headers if not any(header.find_exprs("iternext"))]:
            turns = entry.scope.make_temp(entry.loc)
            for header in whiles:
                header.body[:0] = _call(header, _TAKE_A_TURN, [turns], header.loc, turns)
            entry.prepend(ir.Assign(ir.Const(0, entry.loc), turns, entry.loc))
        state.func_ir._definitions = build_definitions(blocks)
        return True


def _index_checks(function: Any, block: Any, statement: Any) -> list[Any]:
    """An index that is written as a constant, such as -1, is meant, and is left alone."""
    if isinstance(statement, ir.SetItem):
        container, index = statement.target, statement.index
    elif getattr(read := getattr(statement, "value", statement), "op", "") == "getitem":
        container, index = read.value, read.index
    else:
        return []
    whole = guard(get_definition, function, index)
    parts = whole.items if getattr(whole, "op", "") == "build_tuple" else [index]
    return [
        each
        for part in parts
        if not isinstance(guard(get_definition, function, part), ir.Const)
        for each in _call(block, _REFUSE_NEGATIVE, [container, part], statement.loc)
    ]


def _known_ranges(function: Any, block: Any, statement: Any) -> list[Any]:
    """A tie from `ties` and an agent from `minds.neighbour` are in range, and need no checks."""

    def source(value: Any, op: str) -> Any:
        found = guard(get_definition, function, value)
        return found if getattr(found, "op", "") == op else None

    value: Any = getattr(statement, "value", None)
    minds = None
    op = getattr(value, "op", "")
    if op == "getitem" and (array := source(value.value, "getattr")) and array.attr == "neighbour":
        minds, like = array.value, "self_confidence"
    elif op == "pair_first" and (turn := source(value.value, "iternext")):
        call = (loop := source(turn.value, "getiter")) and source(loop.value, "call")
        callee = call and call.args and guard(get_definition, function, call.func)
        if getattr(callee, "__dict__", {}).get("value") is _checked_ties:
            minds, like = call.args[0], "neighbour"
    if minds is None or not isinstance(guard(get_definition, function, minds), ir.Arg):
        return []
    at = statement.loc
    array = block.scope.make_temp(at)
    lookup = ir.Assign(ir.Expr.getattr(minds, like, at), array, at)
    return [lookup, *_call(block, _ASSUME_IN_RANGE, [statement.target, array], at)]


def _call(
    block: Any, function: Any, arguments: list[Any], at: Any, result: Any = None
) -> list[Any]:
    name = block.scope.make_temp(at)
    return [
        ir.Assign(ir.Global("guard", function, at), name, at),
        ir.Assign(ir.Expr.call(name, arguments, (), at), result or block.scope.make_temp(at), at),
    ]


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_AddGuards, InlineClosureLikes)
        passes.finalize()
        return [passes]

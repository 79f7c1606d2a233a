"""What a rule's function is handed in place of the whole `Minds`. It costs nothing at run time."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from ...agents import Minds
from ...agents.kernel.minds import CHANGING
from ...agents.user_code.reading import Reads
from ...agents.user_code.snapshots import Function

WORKED_IN = frozenset({"score", "odds", "memory"})
AS_LONG_AS = dict.fromkeys(("neighbour", "trust"), "trust") | dict.fromkeys(
    ("self_confidence", "stubborn", *CHANGING), "self_confidence"
)


def view_of(reads: Reads, parameters: Sequence[str], moved: Mapping[str, str]) -> Any:
    """A compiled function from `minds` to a tuple of just the fields and parameters that it reads.

    `moved` says where else to find a field, as in {"counts": "talk.held_counts"}.
    """
    # The guards use the first three. Their mixed types also lay it out as Minds is.
    names = list(dict.fromkeys(["n_states", "self_confidence", "neighbour", *sorted(reads.fields)]))
    writable = WORKED_IN | reads.written
    kind = namedtuple("Minds", names)  # type: ignore[misc]

    def typed(typing_context: Any, minds: Any) -> Any:
        def find(name: str, whole: Any = None, builder: Any = None) -> tuple[Any, Any]:
            found, value = minds, whole
            for step in ("parameters" if name in parameters else moved.get(name, name)).split("."):
                at = found.fields.index(step)
                found, value = found.types[at], builder and builder.extract_value(value, at)
            return found, value

        def type_of(name: str) -> Any:
            found: Any = types.float64 if name in parameters else find(name)[0]
            if name == "neighbour":  # so that the difference of two can be negative
                found = found.copy(dtype=types.int32)
            is_guarded = isinstance(found, types.Array) and name not in writable
            return found.copy(readonly=True) if is_guarded else found

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = []
            for name in names:
                found, value = find(name, arguments[0], builder)
                if name in parameters:
                    start = context.make_array(found)(context, builder, value).data
                    at = context.get_constant(types.intp, parameters.index(name))
                    value = builder.load(builder.gep(start, [at]))
                elif name in AS_LONG_AS:
                    like, other = find(AS_LONG_AS[name], arguments[0], builder)
                    rows = context.make_array(like)(context, builder, other).nitems
                    width = getattr(minds.types[0], "literal_value", 0)
                    value = _with_known_shape(context, builder, found, value, rows, width)
                values.append(value)
            return context.make_tuple(builder, signature.return_type, values)

        return types.NamedTuple([type_of(name) for name in names], kind)(minds), generate

    return intrinsic(typed)


def _with_known_shape(
    context: Any, builder: Any, kind: Any, value: Any, rows: Any, width: int
) -> Any:
    """Equal lengths that are known to be equal let the checks of a rule's indices merge."""
    array = context.make_array(kind)(context, builder, value)
    if rows is not None:
        array.shape = builder.insert_value(array.shape, rows, 0)
    if kind.ndim == 2 and width:
        array.shape = builder.insert_value(array.shape, context.get_constant(types.intp, width), 1)
    return array._getvalue()


def on_the_stack(*names: str) -> Any:
    """A compiled function of `(minds, i)` that gives minds in which those arrays have only row i.

    The row is not yet filled in, and can stay in registers.
    """

    def typed(typing_context: Any, minds: Any, i: Any) -> Any:
        width = getattr(minds.types[0], "literal_value", 0)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            whole, agent = arguments
            for at in map(minds.fields.index, names if width else ()):
                kind = context.make_array(minds.types[at])
                array = kind(context, builder, builder.extract_value(whole, at))
                row = cgutils.alloca_once(builder, context.get_value_type(types.float64), width)
                array.data = builder.gep(row, [builder.mul(agent, agent.type(-width))])
                array.shape = builder.insert_value(array.shape, agent.type(width), 1)
                whole = builder.insert_value(whole, array._getvalue(), at)
            return whole

        return minds(minds, types.int64), generate

    return intrinsic(typed)


def _with_fixed_states(typing_context: Any, minds: Any, n_states: Any) -> Any:
    """The same minds, with `n_states` in their type: a constant in each function they reach."""
    fixed = types.NamedTuple((n_states, *minds.types[1:]), Minds)
    width, at = n_states.literal_value, minds.fields.index("odds")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # With rows of a known length, several agents draw their samples at once. For the arrays
        # that are written a row at a time, that would be slower.
        whole = arguments[0]
        odds = builder.extract_value(whole, at)
        odds = _with_known_shape(context, builder, minds.types[at], odds, None, width)
        return builder.insert_value(whole, odds, at)

    return (fixed if width else minds)(minds, n_states), generate


with_fixed_states: Any = intrinsic(prefer_literal=True)(_with_fixed_states)


def chosen_by_rule(functions: Mapping[int, Function]) -> Any:
    """A compiled function of `(minds, i)` that calls `functions[minds.rule]`."""

    def typed(typing_context: Any, minds: Any, i: Any) -> Any:
        kinds = {key: typing_context.resolve_value_type(it) for key, it in functions.items()}
        calls = {key: it.get_call_type(typing_context, (minds, i), {}) for key, it in kinds.items()}

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            rule = builder.extract_value(arguments[0], minds.fields.index("rule"))
            for key, kind in kinds.items():
                with builder.if_then(builder.icmp_signed("==", rule, rule.type(key))):
                    context.get_function(kind, calls[key])(builder, arguments)
            return context.get_dummy_value()

        return types.none(minds, i), generate

    return intrinsic(typed)

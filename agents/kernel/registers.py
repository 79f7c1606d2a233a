"""A few numbers that compiled code can keep in the processor's registers."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

# How many states are taken at a time where their number is not compiled in.
DEFAULT_LENGTH = 4


def _registers(typing_context: Any, n_states: Any) -> Any:
    """An array on the stack, with an entry for each state if their number is compiled in."""
    length, kind = getattr(n_states, "literal_value", DEFAULT_LENGTH), types.float64[::1]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        data = cgutils.alloca_once(builder, context.get_value_type(types.float64), length)
        count, size = (context.get_constant(types.intp, each) for each in (length, 8))
        populate_array(array, data, (count,), (size,), size, None)
        return array._getvalue()

    return kind(n_states), generate


registers: Any = intrinsic(prefer_literal=True)(_registers)

"""Users' functions, made ready to compile.

Numba builds a function's globals into its code and never looks at them again. So we compile a copy
that holds their present values, and make another copy when any of them has changed.
"""

import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from numba.extending import register_jitable

from ...common.errors import InputError
from .numerics import compiled

_copies: dict[Hashable, Callable[..., Any]] = {}


def frozen[F: Callable[..., Any]](
    function: F, allocates: bool, callers: tuple[object, ...] = ()
) -> F:
    """`function` and the helpers that it calls, as they now stand, with indices checked.

    Code that `allocates` may create arrays, and pays for counting references to ours.
    """
    plain = getattr(function, "py_func", function)
    if not isinstance(plain, types.FunctionType):
        raise InputError(f"A rule is made of plain functions, and {function!r:.60} is not one.")
    if (plain.__module__ or "").startswith("belief_samples.agents."):
        return compiled(function)
    if plain in callers:
        raise InputError(f"{plain.__name__} calls itself, which a rule cannot. Use a loop.")
    names = list(names_in(plain.__code__))
    used = {name: plain.__globals__[name] for name in names if name in plain.__globals__}
    if _draws_unseeded(names, used):
        raise InputError(
            f"{plain.__name__} draws random numbers that would ignore the model's seed. "
            "Use random_number(minds, i) from belief_samples.agents."
        )
    callers = (*callers, plain)
    used = {name: _frozen_value(value, allocates, callers) for name, value in used.items()}
    cells = [
        _frozen_value(cell.cell_contents, allocates, callers) for cell in plain.__closure__ or ()
    ]
    defaults = plain.__defaults__ or ()
    key = (plain.__code__, allocates, *map(_identity, (*used.values(), *cells, *defaults)))
    if key not in _copies:
        scope = used | {"__name__": plain.__module__, "__builtins__": __builtins__}
        closure = tuple(map(types.CellType, cells))
        copy = types.FunctionType(plain.__code__, scope, plain.__name__, defaults, closure)
        register_jitable(_nrt=allocates, boundscheck=True, forceinline=True, error_model="numpy")(
            copy
        )
        _copies[key] = copy
    return _copies[key]  # type: ignore[return-value]


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


def _draws_unseeded(names: list[str], used: dict[str, Any]) -> bool:
    homes = (
        getattr(value, "__module__", "") or getattr(value, "__name__", "")
        for value in used.values()
    )
    return "random" in names or any(home.startswith(("random", "numpy.random")) for home in homes)


def _frozen_value(value: Any, allocates: bool, callers: tuple[object, ...]) -> Any:
    if isinstance(getattr(value, "py_func", value), types.FunctionType):
        return frozen(value, allocates, callers)
    return value.copy() if isinstance(value, np.ndarray) else value


def _identity(value: Any) -> Hashable:
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return type(value), *map(_identity, value)
    return (type(value), value) if isinstance(value, Hashable) else id(value)

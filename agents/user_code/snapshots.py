"""Users' functions with their globals fixed, and a digest that changes when they do.

Numba builds a function's globals into its code and never looks at them again. So we work with a
copy that holds their values as they were when the model was built.
"""

import dis
import functools
import hashlib
import re
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ...common.errors import InputError

LIBRARIES = {*sys.stdlib_module_names, "mesa", "networkx", "numba", "numpy", "pandas", "scipy"}

type Function = Callable[..., Any]


def home(value: object) -> str:
    """The name of its module, or of the module that it is."""
    is_module = isinstance(value, types.ModuleType)
    return str(getattr(value, "__name__" if is_module else "__module__", ""))


def is_ours(value: object) -> bool:
    return home(value).partition(".")[0] == "belief_samples"


def is_library(value: object) -> bool:
    return home(value).partition(".")[0] in LIBRARIES


def as_function(value: object) -> types.FunctionType | None:
    """The Python function that it is, or that Numba has wrapped, unless it is a library's."""
    plain = getattr(value, "py_func", value)
    return plain if isinstance(plain, types.FunctionType) and not is_library(plain) else None


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


def rebuilt(function: types.FunctionType, convert: Callable[[Any], Any]) -> types.FunctionType:
    """A copy in which each value that it takes from outside has been converted.

    A module becomes a small one with just the attributes that the function names.
    """
    names = set(names_in(function.__code__))

    def narrowed(value: Any, outer: tuple[object, ...] = ()) -> Any:
        if not isinstance(value, types.ModuleType) or is_library(value) or value in outer:
            return convert(value)
        module = types.ModuleType(f"<{value.__name__.strip('<>')}>")
        for name in sorted(names & vars(value).keys()):
            setattr(module, name, narrowed(getattr(value, name), (*outer, value)))
        return module

    scope = {name: narrowed(value) for name, value in _globals(function).items()}
    scope |= {"__name__": function.__module__, "__builtins__": __builtins__}
    cells = tuple(
        types.CellType(narrowed(cell.cell_contents)) for cell in function.__closure__ or ()
    )
    defaults = tuple(map(narrowed, function.__defaults__ or ())) or None
    copy = types.FunctionType(function.__code__, scope, function.__name__, defaults, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _globals(function: types.FunctionType) -> dict[str, Any]:
    names = sorted(_global_names(function.__code__) & function.__globals__.keys())
    return {name: function.__globals__[name] for name in names}


@functools.cache
def _global_names(code: types.CodeType) -> frozenset[str]:
    """Not the names of attributes: a global called `power` has no bearing on `minds.power`."""
    inner = [_global_names(it) for it in code.co_consts if isinstance(it, types.CodeType)]
    loads = (it for it in dis.get_instructions(code) if it.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    return frozenset(load.argval for load in loads).union(*inner)


def frozen(function: object, callers: tuple[object, ...] = ()) -> Function:
    """`function` and the helpers that it calls, as they now stand."""
    if (plain := as_function(function)) is None:
        raise InputError(
            f"A rule must be made of plain functions, but {function!r:.60} is not one."
        )
    if is_ours(plain):
        return plain
    if plain in callers:
        raise InputError(
            f"{plain.__name__} calls itself, which is not allowed in a rule. Use a loop."
        )

    def fixed(value: Any) -> Any:
        if f"{home(value)}.".startswith(("random.", "numpy.random.")):
            raise _unseeded(plain)
        if as_function(value):
            return frozen(value, (*callers, plain))
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(fixed, value))
        return value.copy() if isinstance(value, np.ndarray) else value

    if "random" in names_in(plain.__code__):
        raise _unseeded(plain)
    return rebuilt(plain, fixed)


def _unseeded(function: types.FunctionType) -> InputError:
    return InputError(
        f"{function.__name__} draws random numbers that would ignore the model's seed. "
        "Use random_number(minds, i) from belief_samples.agents."
    )


def digest(*values: object, with_code: bool = True) -> str:
    """The same in any process for the same functions, classes and values that they read.

    Without the code, it is the same under any version of Python too.
    """
    hashed = hashlib.sha256()
    for part in _parts(values, set(), (), with_code):
        hashed.update(part if isinstance(part, bytes) else part.encode(errors="replace"))
        hashed.update(b"\0")
    return hashed.hexdigest()[:16]


def _parts(value: Any, seen: set[Any], names: Any, with_code: bool) -> Iterator[str | bytes]:
    inner = functools.partial(_parts, seen=seen, names=names, with_code=with_code)
    function = as_function(getattr(value, "unguarded", value))
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield from (str((value.dtype, value.shape)), value.tobytes())
    elif isinstance(value, types.CodeType):
        yield from (value.co_code, str((value.co_names, value.co_varnames, value.co_freevars)))
        yield from inner(value.co_consts)
    elif isinstance(value, set | frozenset):
        yield from sorted(map(repr, value))
    elif isinstance(value, tuple | list | Mapping):
        yield str((len(value), getattr(value, "_fields", "")))
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from inner(item)
    elif isinstance(value, property | staticmethod | classmethod):
        yield from inner(getattr(value, "fget", None) or getattr(value, "__func__", None))
    elif isinstance(value, functools.partial):
        yield from inner((value.func, value.args, value.keywords))
    elif isinstance(value, types.MethodType):
        yield from inner((value.__func__, value.__self__))
    elif (
        hasattr(value, "to_dict")
        and home(value).startswith("pandas")
        and not isinstance(value, type)
    ):
        yield from inner(value.to_dict())
    elif (is_ours(function or value) or is_library(function or value)) and hasattr(
        value, "__name__"
    ):
        yield from (home(value) * with_code, getattr(value, "__qualname__", value.__name__))
    elif isinstance(value, types.ModuleType):
        # Each function that uses a module may name other attributes of it.
        fresh = sorted(
            name for name in vars(value) if name in names and (id(value), name) not in seen
        )
        seen.update((id(value), name) for name in fresh)
        yield from inner([(name, vars(value)[name]) for name in fresh])
    elif id(value) in seen:
        yield "again"
    elif function:
        seen.add(id(value))
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        outside = _globals(function), cells, function.__defaults__, function.__kwdefaults__
        whole = (function.__code__, *outside) if with_code else outside
        yield from inner(whole, names=set(names_in(function.__code__)))
    elif isinstance(value, type):
        seen.add(id(value))
        yield from inner(sorted(it for it in vars(value).items() if _is_written(it[0])))
        yield from inner(value.__bases__)
    elif hasattr(value, "__dict__"):
        seen.add(id(value))
        yield from inner((type(value), vars(value)))
    else:
        yield re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(value))


def _is_written(name: str) -> bool:
    """By the class's author, and not by Python or Mesa."""
    is_special = name.startswith("__") and name not in ("__init__", "__call__")
    return not is_special and name != "_datasets"

"""Numba's entry points: compiled once, kept on disk, and cheap to call."""

import contextlib
import functools
import hashlib
import logging
import warnings
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event, types
from numba.experimental import structref

from ... import agents
from ...agents import Minds
from ...agents.kernel.compilers import EntryCompiler

type Signature = tuple[types.Type, ...]

logger = logging.getLogger("belief_samples")

# Up to this many states the count is compiled in, which unrolls the loops over states.
MOST_UNROLLED = 12


def fixed_states(n_states: int) -> int:
    """The number of states to compile for, or 0 for code that takes any number."""
    return n_states if n_states <= MOST_UNROLLED else 0


@functools.cache
def _source_fingerprint() -> str:
    """Numba's cache notices edits only in the entry point's own file."""
    files = [*Path(agents.__file__).parent.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    source = b"".join(path.read_bytes() for path in sorted(files))
    # Numba copies the installed NumPy's way of drawing, and leaves its version out of the key.
    return hashlib.sha256(source + np.__version__.encode()).hexdigest()[:12]


def entry_point(function: Callable[..., Any], variant: str = "") -> Any:
    """Compile `function` when it is first called, and keep it on disk."""
    # A cache file for each variant: processes that add to one file at once can swap its entries.
    function.__qualname__ = f"{function.__name__}_{variant}_{_source_fingerprint()}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", pipeline_class=EntryCompiler)(function)
    with contextlib.suppress(RuntimeError):  # no folder is writable
        dispatcher.enable_caching()
    return dispatcher


# What a function that is passed to `calling` calls.
inner: Any = None


def calling(outer: Any, function: Callable[..., Any], variant: str) -> Any:
    """An entry point that is `outer` with `function` as its `inner`.

    It is a global and not a closure, whose pickle would make Numba's key differ in each process.
    """
    # Variants from different processes meet in one, where equal symbols would share one body.
    function.__qualname__ = f"{function.__name__}_{variant}"
    scope = outer.__globals__ | {"inner": function}
    return entry_point(FunctionType(outer.__code__, scope, outer.__name__), variant)


_may_compile = ContextVar("may_compile", default=True)


class _NotOnDiskError(Exception):
    pass


def signature_of(arguments: Sequence[Any]) -> Signature:
    return tuple(map(numba.typeof, arguments))


def can_be_kept(entry: Any) -> bool:
    return entry.stats.cache_path is not None


def load_from_disk(entry: Any, arguments: Sequence[Any]) -> bool:
    """Make the entry point ready if that needs no compiling, and say whether it is ready."""
    earlier = _may_compile.set(False)
    try:
        entry.compile(signature_of(arguments))
    except _NotOnDiskError:
        return False
    finally:
        _may_compile.reset(earlier)
    return True


class _Watcher(event.Listener):
    """Numba tells it of each function that it is about to compile."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__qualname__.endswith(_source_fingerprint()):
            if not _may_compile.get():
                raise _NotOnDiskError
            _announce()

    def on_end(self, compiling: Any) -> None:
        pass


@functools.cache
def _announce() -> None:
    logger.info("Compiling. This can take up to a minute, but only the first time.")


# A rule that reads a large array cannot be kept on disk, and is compiled afresh.
warnings.filterwarnings("ignore", "Cannot cache compiled function .*_own_")
event.register("numba:compile", _Watcher())


@structref.register
class _BoxType(types.StructRef):
    pass


class Box(structref.StructRefProxy):
    """Minds behind one pointer. Passing its arrays one by one would cost more than a round."""

    minds: Minds


structref.define_boxing(_BoxType, Box)
structref.define_constructor(Box, _BoxType, ["minds"])


@entry_point
def box(minds: Minds) -> Box:
    return Box(minds)  # type: ignore[no-untyped-call]

"""Numba's entry points: compiled once, kept on disk, and cheap to call."""

import contextlib
import functools
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event, types
from numba.experimental import structref
from numba.extending import intrinsic

from ... import agents
from ...agents import Minds

logger = logging.getLogger("belief_samples")

# Up to this many states the count is compiled in, which unrolls the loops over states.
MOST_UNROLLED = 12


def fixed_states(n_states: int) -> int:
    """The number of states to compile for, or 0 for code that takes any number."""
    return n_states if n_states <= MOST_UNROLLED else 0


def _with_fixed_states(typing_context: Any, minds: Any, n_states: Any) -> Any:
    """The same minds, with `n_states` in their type: a constant in each function they reach."""
    fixed = types.NamedTuple((n_states, *minds.types[1:]), Minds)
    signature = (fixed if n_states.literal_value else minds)(minds, n_states)
    return signature, lambda context, builder, signature, arguments: arguments[0]


with_fixed_states: Any = intrinsic(prefer_literal=True)(_with_fixed_states)


@functools.cache
def _source_fingerprint() -> str:
    """Numba's cache notices edits only in the entry point's own file."""
    files = [*Path(agents.__file__).parent.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    source = b"".join(path.read_bytes() for path in sorted(files))
    # Numba copies the installed NumPy's way of drawing, and leaves its version out of the key.
    return hashlib.sha256(source + np.__version__.encode()).hexdigest()[:12]


def entry_point(function: Callable[..., Any], variant: str | None = "") -> Any:
    """Compile `function` when it is first called. With `variant=None` it is not kept on disk."""
    # A cache file for each variant: processes that add to one file at once can swap its entries.
    function.__qualname__ = f"{function.__name__}_{variant}_{_source_fingerprint()}"
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    if variant is not None:
        with contextlib.suppress(RuntimeError):  # no folder is writable
            dispatcher.enable_caching()
    return dispatcher


class _Announcer(event.Listener):
    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__qualname__.endswith(_source_fingerprint()):
            _announce()

    def on_end(self, compiling: Any) -> None:
        pass


@functools.cache
def _announce() -> None:
    logger.info("Compiling for this rule and number of states. It takes a few seconds, once.")


event.register("numba:compile", _Announcer())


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

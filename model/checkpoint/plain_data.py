"""Labels and attributes as JSON, with their types kept. Nothing here can run code."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...agents import LearningAgent
from ...common.read_only import ReadOnlyDict

_CONTAINERS = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}
_PLAIN = {type(None), bool, int, float, str}


class NotPlainError(TypeError):
    """It is not a number, text, None, an array, an agent, or a container of those."""


def encode(value: Any, seen: dict[int, Any] | None = None) -> Any:
    """With `seen`, a list, set, dict or array that stands in two places is written once."""
    if type(value) in _PLAIN:
        return value
    if seen is None or not isinstance(value, list | set | dict | np.ndarray):
        return _encoded(value, seen)
    if id(value) in seen:
        return {"same": seen[id(value)][0]}
    data = _encoded(value, seen)
    seen[id(value)] = len(seen), value
    return {"first": [len(seen) - 1, data]}


def _encoded(value: Any, seen: dict[int, Any] | None) -> Any:
    if type(value) in _CONTAINERS.values():
        return {type(value).__name__: [encode(item, seen) for item in value]}
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return {"array": [value.dtype.str, value.shape, value.ravel().tolist()]}
    if type(value) in (dict, ReadOnlyDict):
        return {"dict": [[encode(key), encode(item, seen)] for key, item in value.items()]}
    if isinstance(value, LearningAgent):
        return {"agent": value.index}
    raise NotPlainError(f"{value!r:.60} is a {type(value).__name__}")


def decode(
    data: Any, agent: Callable[[int], object] = int, seen: dict[int, Any] | None = None
) -> Any:
    """`agent` gives the agent at a position."""
    if not isinstance(data, dict):
        return data
    ((kind, items),) = data.items()
    if kind == "array":
        dtype, shape, values = items
        return np.array(values, dtype).reshape(shape)
    if kind == "dict":
        return {decode(key, agent): decode(item, agent, seen) for key, item in items}
    if kind == "agent":
        return agent(items)
    if seen is not None and kind == "first":
        return seen.setdefault(items[0], decode(items[1], agent, seen))
    if seen is not None and kind == "same":
        return seen[items]
    return _CONTAINERS[kind](decode(item, agent, seen) for item in items)

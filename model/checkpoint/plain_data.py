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


def encode(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if type(value) in _CONTAINERS.values():
        return {type(value).__name__: [encode(item) for item in value]}
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return {"array": [value.dtype.str, value.shape, value.ravel().tolist()]}
    if type(value) in (dict, ReadOnlyDict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, LearningAgent):
        return {"agent": value.index}
    raise NotPlainError(f"{value!r:.60} is a {type(value).__name__}")


def decode(data: Any, agent: Callable[[int], object] = int) -> Any:
    """`agent` gives the agent at a position."""
    if not isinstance(data, dict):
        return data
    ((kind, items),) = data.items()
    if kind == "array":
        dtype, shape, values = items
        return np.array(values, dtype).reshape(shape)
    if kind == "dict":
        return {decode(key, agent): decode(item, agent) for key, item in items}
    if kind == "agent":
        return agent(items)
    return _CONTAINERS[kind](decode(item, agent) for item in items)

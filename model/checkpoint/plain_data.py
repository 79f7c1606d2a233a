"""Labels and attributes as JSON, with their types kept. Nothing here can run code."""

from typing import Any

import numpy as np

_CONTAINERS = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}


def encode(value: Any) -> Any:
    """Raises TypeError for anything but numbers, text, None, arrays and containers of those."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return {"array": [value.dtype.str, value.shape, value.ravel().tolist()]}
    if type(value) is dict:
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if type(value) in _CONTAINERS.values():
        return {type(value).__name__: [encode(item) for item in value]}
    raise TypeError(f"{value!r:.60} is a {type(value).__name__}")


def decode(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    ((kind, items),) = data.items()
    if kind == "array":
        dtype, shape, values = items
        return np.array(values, dtype).reshape(shape)
    if kind == "dict":
        return {decode(key): decode(item) for key, item in items}
    return _CONTAINERS[kind](map(decode, items))

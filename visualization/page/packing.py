"""Replies as JSON, with their arrays beside it as bytes."""

from typing import Any

import numpy as np


def pack(value: Any, buffers: list[bytes]) -> Any:
    """Move each array into `buffers`, as 32-bit numbers, and leave a reference in its place."""
    if isinstance(value, dict):
        return {key: pack(each, buffers) for key, each in value.items()}
    if isinstance(value, list):
        return [each if isinstance(each, str) else pack(each, buffers) for each in value]
    if not isinstance(value, np.ndarray):
        return value
    kind = {"f": "float32", "b": "uint8"}.get(value.dtype.kind, "int32")
    buffers.append(value.astype(kind).tobytes())
    return {"$buffer": len(buffers) - 1, "type": kind}

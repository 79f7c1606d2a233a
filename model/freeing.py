"""Frees finished models, which would otherwise pile up over a batch of runs.

A Mesa model refers to itself, so only the cycle collector can free it. That collector counts
objects, not bytes, and a model is a few objects that hold large arrays.
"""

import gc

BYTES_BETWEEN_COLLECTIONS = 100_000_000

_bytes_since_collection = 0


def note_allocation(size: int) -> None:
    global _bytes_since_collection
    _bytes_since_collection += size


def collect_if_due() -> None:
    global _bytes_since_collection
    if _bytes_since_collection > BYTES_BETWEEN_COLLECTIONS:
        _bytes_since_collection = 0
        gc.collect()

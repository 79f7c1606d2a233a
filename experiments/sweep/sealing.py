"""A task as bytes, which a Dask worker runs by calling `pickle.loads` on them.

Dask unpickles what it is given on the scheduler and in the worker's own loop. That crashes them if
they lack this package, or if it holds code that was compiled by another version of Python.
"""

import pickle
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle

from ...common.errors import InputError
from .worker import VERSION

SOFTWARE = f"belief-samples {VERSION} under Python {sys.version_info[0]}.{sys.version_info[1]}"


def sealed(task: Callable[[], object]) -> bytes:
    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return _run, (SOFTWARE, cloudpickle.dumps(task))

    return pickle.dumps(Call())


def _run(senders_software: str, task: bytes) -> object:
    if senders_software != SOFTWARE:
        raise InputError(
            f"A Dask worker has {SOFTWARE}, but this computer has {senders_software}. "
            "Install the same versions on both."
        )
    return pickle.loads(task)()

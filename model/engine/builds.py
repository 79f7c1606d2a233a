"""Which build plays: the general one serves while another process compiles the specialised one.

The processes share Numba's cache on disk.
"""

import contextlib
import functools
import multiprocessing
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from .compiling import Signature, load_from_disk, signature_of
from .general import GENERAL, General
from .parts import Variant

type Builder = Callable[[Variant | General], Any]
type Process = subprocess.Popen[bytes]

# A specialised build is worth making once the general one has played this long in its place.
WORTH_BUILDING_SECONDS = 0.2
# The workers of a sweep have no idle core, so each waits for the compiler, and only if it pays.
WORTH_WAITING_SECONDS = 2.0


def run_elsewhere(job: Callable[[], None]) -> Process:
    """Compile in another process. It finishes the job, in some seconds, even if this one ends."""
    # -P keeps the working folder, whose files may shadow a library, off the path.
    command = [sys.executable, "-P", "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)()"]
    nowhere = subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
    assert process.stdin
    # If it fails, the caller finds nothing on disk, and compiles for itself.
    with contextlib.suppress(OSError), process.stdin:
        pickle.dump(job, process.stdin)
    return process


def _compile(build: Builder, variant: Variant, signature: Signature) -> None:
    build(variant).compile(signature)


class Choice:
    """`call` is the best build that is ready. With none ready, it compiles the specialised one."""

    _lock = threading.Lock()
    _latest: Process | None = None  # one at a time, for all choices

    def __init__(self, build: Builder, variant: Variant) -> None:
        self._build, self._variant = build, variant
        self._seconds = 0.0
        self._compiler: Process | None = None
        self.call: Callable[..., None] = (
            self._choose if variant.prepared.is_built_in else build(variant)
        )

    def specialise(self) -> None:
        self.call = self._build(self._variant)

    def _choose(self, *arguments: Any) -> None:
        self._job = functools.partial(_compile, self._build, self._variant, signature_of(arguments))
        is_specialised = load_from_disk(self._build(self._variant), arguments)
        if not is_specialised and load_from_disk(self._build(GENERAL), arguments):
            self.call = self._stand_in
        else:
            self.specialise()
        self.call(*arguments)

    def _stand_in(self, *arguments: Any) -> None:
        start = time.perf_counter()
        self._build(GENERAL)(*arguments)
        self._seconds += time.perf_counter() - start
        if self._seconds > WORTH_BUILDING_SECONDS:
            with self._lock:
                self._work_towards_specialising()

    def _work_towards_specialising(self) -> None:
        if multiprocessing.parent_process():
            if self._seconds > WORTH_WAITING_SECONDS:
                self.specialise()
        elif self._compiler:
            if self._compiler.poll() is not None:
                self.specialise()
        elif not Choice._latest or Choice._latest.poll() is not None:
            self._compiler = Choice._latest = run_elsewhere(self._job)


choice = functools.cache(Choice)

"""Where batches are played: in this process, on this machine's cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from importlib.metadata import version
from typing import Any, Protocol

import loky

from ...common.errors import InputError, whole_number
from .sealing import SOFTWARE, sealed
from .worker import Outcome

MAX_WORKERS = 1024

type Task = Callable[[], Outcome]


class WorkerDiedError(Exception):
    """The process that held a batch was killed, perhaps by one of the batch's runs."""


class Pool(Protocol):
    def slots(self) -> int:
        """How many batches to keep in flight."""

    def submit(self, task: Task) -> Future[Outcome]: ...

    def result(self, future: Future[Outcome]) -> Outcome:
        """The outcome of a finished future, or `WorkerDiedError`."""

    def close(self) -> None:
        """Abandon the batches in flight."""


def open_pool(workers: int | None, scheduler: Any) -> Pool:
    if scheduler is not None:
        if workers is not None:
            raise InputError("Give workers or scheduler, not both. A cluster has its own workers.")
        return DaskPool(scheduler)
    # loky's count respects CPU affinity and container quotas, as on a shared cluster node.
    count = whole_number(
        loky.cpu_count() if workers is None else workers, "workers", 1, MAX_WORKERS
    )
    return InlinePool() if count == 1 else ProcessPool(count)


class InlinePool:
    def slots(self) -> int:
        return 1

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        with warnings.catch_warnings():
            future.set_result(task())
        return future

    def result(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        pass


class ProcessPool:
    """Workers start with the first batch, and again after one of them is killed."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._threads_before = set(threading.enumerate())
        # Only this process holds the writing end, so workers see the pipe close however it dies.
        self._lifeline, self._held_end = multiprocessing.Pipe(duplex=False)
        self._executor = self._new_executor()

    def _new_executor(self) -> Any:
        # Nested, so that it is pickled by value and runs before the worker's slow imports.
        def obey_parent_only(lifeline: Any) -> None:
            def exit_with_parent() -> None:
                with suppress(EOFError, OSError):
                    lifeline.recv()
                os._exit(1)

            signal.signal(signal.SIGINT, signal.SIG_IGN)
            threading.Thread(target=exit_with_parent, daemon=True).start()

        return loky.ProcessPoolExecutor(
            self._workers,
            initializer=obey_parent_only,
            initargs=(self._lifeline,),
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )

    def slots(self) -> int:
        return 2 * self._workers

    def submit(self, task: Task) -> Future[Outcome]:
        try:
            future: Future[Outcome] = self._executor.submit(task)
        except BrokenExecutor:
            self._executor.shutdown(kill_workers=True)
            self._executor = self._new_executor()
            return self.submit(task)
        return future

    def result(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerDiedError from None

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._held_end.close()
        self._lifeline.close()
        # loky does not wait for the thread that frees its last semaphore. If Python exits first,
        # the user is warned of a leak.
        for thread in set(threading.enumerate()) - self._threads_before:
            if thread.name == "QueueFeederThread":
                thread.join(timeout=1)


class DaskPool:
    """Dask itself moves the batches of a lost worker to the others."""

    RECOUNT_SECONDS = 2.0
    LOGGERS = logging.getLogger("distributed.batched"), logging.getLogger("tornado.application")
    LOST = (
        "The connection to the Dask scheduler was lost. The finished runs are saved. "
        "Run the same command to resume."
    )

    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "To use a scheduler, you need Dask. "
                'Run pip install ".[dask]" in the folder of this package.'
            ) from None
        self._dask = distributed
        # In two steps, so that a client that fails to connect can be closed. If it is left to the
        # garbage collector, it hangs for a minute.
        self._client = distributed.Client.__new__(distributed.Client)
        try:
            distributed.Client.__init__(self._client, scheduler, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            if self._client.status == "connecting":
                self.close()
            raise InputError(
                f"Cannot use the Dask scheduler at {scheduler} ({error}). Check that it is "
                f"running, with the same version of Dask as here, {version('distributed')}."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted = -1, -float("inf")
        for logger in self.LOGGERS:
            logger.addFilter(self._is_worth_logging)

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """Dask logs a traceback for each message to a lost scheduler. We report the loss once."""
        return not (record.exc_info and isinstance(record.exc_info[1], OSError))

    def slots(self) -> int:
        """A cluster grows and shrinks. With no worker yet, a waiting batch shows it the demand."""
        if self._client.status != "running":
            raise ConnectionError(self.LOST)
        if time.monotonic() > self._counted + self.RECOUNT_SECONDS:
            try:
                threads = sum(self._client.nthreads().values())
            except OSError:
                raise ConnectionError(self.LOST) from None
            if threads == 0 != self._threads:
                logging.getLogger(__name__).info("Waiting for a worker to join the cluster.")
            self._threads, self._counted = threads, time.monotonic()
        return 2 * self._threads + 1

    def submit(self, task: Task) -> Future[Outcome]:
        if self._client.status != "running":
            raise ConnectionError(self.LOST)
        future: Future[Outcome] = self._executor.submit(pickle.loads, sealed(task))
        return future

    def result(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except self._dask.KilledWorker:
            raise WorkerDiedError from None
        except CancelledError:
            raise ConnectionError(self.LOST) from None
        except ImportError as error:
            raise InputError(
                f"A Dask worker cannot start the runs ({error}). "
                f"Install {SOFTWARE} for every worker."
            ) from None

    def close(self) -> None:
        # A client that is closed while it looks for a lost scheduler logs a traceback.
        with self._dask.utils.silence_logging_cmgr(logging.CRITICAL):
            self._client.close()
        for logger in self.LOGGERS:
            logger.removeFilter(self._is_worth_logging)

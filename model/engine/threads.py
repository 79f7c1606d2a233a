"""Rounds of a large society, with the agents shared among threads."""

import itertools
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numba
import numpy as np

from ...agents import Minds
from ...common.arrays import Integers
from .round import ORDER, UPDATE_BELIEF

# With fewer multiplications than this a round for each, threads lose by waiting what they gain.
WORK_PER_THREAD = 300_000


def threads_that_pay(work: int) -> int:
    """One in a worker of `batch_run`, whose fellows already fill the other cores."""
    cores = 1 if multiprocessing.parent_process() else numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return max(1, min(cores, work // WORK_PER_THREAD))


def play_in_threads(
    play: Callable[..., None], minds: Minds, clock: Integers, rounds: int, threads: int
) -> None:
    """Only the update reads other agents' rows, so the threads meet just before and after it."""
    first = last = clock.item()
    interrupted = False

    def decide_whether_to_stop() -> None:
        nonlocal last
        clock[0] += 1
        if interrupted:
            last = min(last, clock.item() + 1)

    all_started = threading.Event()
    observed = threading.Barrier(threads)
    updated = threading.Barrier(threads, action=decide_whether_to_stop)

    def play_share(start: int, stop: int) -> None:
        own_clock = np.array([first])
        all_started.wait()
        try:
            while own_clock[0] < last:
                is_last = own_clock.item() + 1 == last
                for stage in ORDER:
                    if stage == UPDATE_BELIEF:
                        observed.wait()
                    play(stage, start, stop, clock=own_clock, report=is_last)
                    if stage == UPDATE_BELIEF:
                        updated.wait()
        except threading.BrokenBarrierError:
            pass  # the thread that failed reports why
        except BaseException:
            observed.abort()
            updated.abort()
            raise

    work_before = minds.first_tie + 8 * np.arange(len(minds.first_tie))
    cuts = work_before.searchsorted(np.linspace(0, work_before[-1], threads + 1)).tolist()
    with ThreadPoolExecutor(threads) as pool:
        try:
            shares = [pool.submit(play_share, *span) for span in itertools.pairwise(cuts)]
            last = first + rounds
            all_started.set()
            # On Windows, Ctrl-C is noticed only between waits.
            while wait(shares, timeout=0.1).not_done:
                pass
        finally:
            interrupted = True
            all_started.set()
    for share in shares:
        share.result()

"""Rounds of a large society, with the agents shared among threads."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..agents import Minds
from ..agents.minds import Integers
from ..agents.stages import COUNT, DECLARE, OBSERVE, SETTLE, UPDATE
from .compiling import Box
from .loop import Loop


def play_in_threads(
    play: Loop, box: Box, minds: Minds, clock: Integers, rounds: int, threads: int
) -> None:
    """Only UPDATE reads other agents' rows, so the threads meet just before and after it."""
    first = clock.item()
    last = first + rounds
    interrupted = False

    def decide_whether_to_stop() -> None:
        nonlocal last
        clock[0] += 1
        if interrupted:
            last = clock.item()

    observed = threading.Barrier(threads)
    updated = threading.Barrier(threads, action=decide_whether_to_stop)

    def play_share(start: int, stop: int) -> None:
        own_clock = np.array([first])
        try:
            while own_clock[0] < last:
                play(box, own_clock, 1, OBSERVE, start, stop)
                observed.wait()
                play(box, own_clock, 1, UPDATE, start, stop)
                updated.wait()
                play(box, own_clock, 1, SETTLE | DECLARE | COUNT, start, stop)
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
            for share in [pool.submit(play_share, *span) for span in itertools.pairwise(cuts)]:
                share.result()
        finally:
            interrupted = True

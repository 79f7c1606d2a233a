"""Deal runs to a pool in batches, until each has either succeeded or failed."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice

from .pools import Pool, WorkerDiedError
from .worker import Outcome, Run, Schedule, play_batch

LARGEST_BATCH = 256
HEARTBEAT_SECONDS = 0.5
WORKER_DIED = "its worker was killed. The usual cause is too little memory."


def dispatch(
    pool: Pool, runs: Iterator[Run], count: int, schedule: Schedule
) -> Iterator[tuple[list[Run], Outcome]]:
    """Yield each batch with its outcome, and an empty one now and then while nothing finishes.

    Only the batches in flight are held, so memory does not grow with the `count` of runs.
    """
    in_flight: dict[Future[Outcome], list[Run]] = {}
    handed_back: deque[Run] = deque()
    # Runs that were in flight when a worker died. Each is tried alone, to find the one at fault.
    suspects: deque[Run] = deque()
    on_trial: Future[Outcome] | None = None

    def submit(batch: list[Run]) -> Future[Outcome]:
        future = pool.submit(partial(play_batch, batch, schedule))
        in_flight[future] = batch
        return future

    while count or handed_back or suspects or in_flight:
        if suspects and not in_flight:
            on_trial = submit([suspects.popleft()])
        slots = 0 if suspects or on_trial in in_flight else pool.slots()
        while (count or handed_back) and len(in_flight) < slots:
            size = min(LARGEST_BATCH, 1 + (count + len(handed_back)) // (2 * slots))
            batch = [handed_back.popleft() for _ in range(min(size, len(handed_back)))]
            fresh = list(islice(runs, size - len(batch)))
            count -= len(fresh)
            submit(batch + fresh)

        finished, _ = wait(in_flight, HEARTBEAT_SECONDS, FIRST_COMPLETED)
        if not finished:
            yield [], Outcome()
        for future in finished:
            batch = in_flight.pop(future)
            try:
                outcome = pool.result(future)
            except WorkerDiedError:
                if future is not on_trial:
                    suspects.extend(batch)
                    continue
                outcome = Outcome(played=1, errors={0: WORKER_DIED})
            handed_back.extendleft(reversed(batch[outcome.played :]))
            yield batch, outcome

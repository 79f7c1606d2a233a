"""Ten runs at 100,000 agents, each beside a test of what the second core can do at that moment."""

import statistics
import threading
import time

import numba
import numpy as np
from baselines import VectorisedNumpy, ns_per_agent_round, workload
from measuring import seconds, table
from speed import direct

N_AGENTS, ROUNDS, RUNS = 100_000, 100, 10
EXCHANGES = 100_000


@numba.extending.intrinsic
def reread(typing_context, flag):
    def generate(context, builder, signature, arguments):
        data = context.make_array(flag)(context, builder, arguments[0]).data
        return builder.load_atomic(data, "acquire", 8)

    return numba.int64(flag), generate


@numba.njit(nogil=True)
def take_turns(flag, first, exchanges):
    for turn in range(first, exchanges, 2):
        while reread(flag) != turn:
            pass
        flag[0] = turn + 1


def together(*jobs):
    def run():
        threads = [threading.Thread(target=job) for job in jobs]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    return seconds(run)


def ns_between_cores():
    """How long one core takes to see a number that the other has written."""
    flag = np.zeros(1, np.int64)
    jobs = [lambda first=first: take_turns(flag, first, EXCHANGES) for first in (0, 1)]
    return together(*jobs) / EXCHANGES * 1e9


def main():
    work = workload(N_AGENTS, 3)
    threaded, single, numpy = direct()(*work), direct(threads=1)(*work), VectorisedNumpy(*work)
    ns_between_cores()
    rows = []
    for _ in range(RUNS):
        time.sleep(1)
        theirs = ns_per_agent_round(numpy.advance, N_AGENTS, 10)
        one = theirs / ns_per_agent_round(single, N_AGENTS, ROUNDS)
        two = theirs / ns_per_agent_round(threaded, N_AGENTS, ROUNDS)
        rows.append((two, one, ns_between_cores()))
    table(
        "Threads, against NumPy",
        ["threads allowed", "one thread", "ns between cores"],
        ([f"{two:.1f}x", f"{one:.1f}x", f"{ns:.0f}"] for two, one, ns in rows),
    )
    ratios = [row[0] for row in rows]
    print(f"\nMedian {statistics.median(ratios):.1f}x, worst {min(ratios):.1f}x")


if __name__ == "__main__":
    main()

from concurrent.futures import Future

from belief_samples.experiments.sweep.dispatch import LARGEST_BATCH, WORKER_DIED, dispatch
from belief_samples.experiments.sweep.pools import WorkerDiedError
from belief_samples.experiments.sweep.worker import Outcome, Run


class FragilePool:
    """Plays at most seven runs of a batch, and dies on one run."""

    def __init__(self, fatal):
        self.fatal = fatal

    def slots(self):
        return 4

    def submit(self, task):
        future, played = Future(), task.args[0][:7]
        if any(run.replicate == self.fatal for run in played):
            future.set_exception(WorkerDiedError())
        else:
            future.set_result(Outcome(played=len(played)))
        return future

    def result(self, future):
        return future.result()


def test_every_run_ends_once_and_only_the_fatal_one_fails():
    drawn, ended, failed = [], [], {}

    def runs():
        for replicate in range(5_000):
            drawn.append(replicate)
            yield Run(0, replicate, 0, {})

    for batch, outcome in dispatch(FragilePool(fatal=1_234), runs(), 5_000, None):
        ended += [run.replicate for run in batch[: outcome.played]]
        failed |= {batch[at].replicate: error for at, error in outcome.errors.items()}
        assert len(drawn) - len(ended) <= 5 * LARGEST_BATCH
    assert sorted(ended) == list(range(5_000))
    assert failed == {1_234: WORKER_DIED}

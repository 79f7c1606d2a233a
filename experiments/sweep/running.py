"""Run an experiment into a folder, playing only the runs that the folder lacks."""

import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ...common.arrays import Flags
from ...common.errors import InputError
from ...model.own_code import CodeSource
from .dispatch import dispatch
from .experiment import Experiment
from .manifest import MANIFEST, Manifest
from .pools import open_pool
from .preflight import check_combinations
from .progress import progress_bar
from .store import KINDS, PartWriter, parts, read_part
from .worker import Run

FAILURES = "failures.log"
FAILURES_KEPT = 10


@dataclass
class SweepReport:
    """What `run_sweep` did. `failures` describes the first few failed runs, and the log has all."""

    folder: Path
    total: int
    reused: int
    played: int = 0
    failed: int = 0
    failures: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def __str__(self) -> str:
        lines = [
            f"{self.reused + self.played:,} of {self.total:,} runs are in {self.folder}. "
            f"New: {self.played:,}, in {self.seconds:.1f} s. Already saved: {self.reused:,}."
        ]
        if self.failed:
            lines.append(f"{self.failed:,} failed. Run the same command to try again.")
            lines += [f"  {failure}" for failure in self.failures]
            lines.append(f"All failures are listed in {self.folder / FAILURES}.")
        return "\n".join(lines)


class FailedRunsWarning(UserWarning):
    """Some runs of a sweep failed. The others are saved."""


def run_sweep(
    experiment: str | Path | Mapping[str, Any],
    out: str | Path,
    *,
    code: CodeSource = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> SweepReport:
    """Run a sweep and save its results in the folder `out`. Runs that are there already are kept.

    `experiment` is a sweep file, or a dict with the same `model`, `sweep` and `run` tables.
    A dict may hold your own rules, agent classes and measures. A sweep file gives only their
    names, and `code` is then the Python file that defines them.
    The runs go to `workers` processes (one for each core by default), or to the Dask cluster
    that `scheduler` names: an address or a cluster object. The results are the same either way.

    >>> sweep = {
    ...     "model": {"network": "ring", "n_agents": 8},
    ...     "sweep": {"self_confidence": [0.1, 0.5]},
    ...     "run": {"rounds": 100, "replicates": 3},
    ... }
    >>> run_sweep(sweep, "rings", workers=1, progress=False).played
    6
    >>> run_sweep(sweep, "rings", workers=1, progress=False).reused
    6
    """
    started = time.monotonic()
    plan, folder = Experiment.of(experiment, code), Path(out).expanduser()
    with ExitStack() as stack:
        pool = stack.enter_context(closing(open_pool(workers, scheduler)))
        manifest = Manifest.describe(plan, folder)
        # A folder that is in use, or another experiment's, is refused before the slower check.
        # A new one is made only after it.
        is_new = not (folder / MANIFEST).exists()
        if is_new:
            check_combinations(plan, np.ones(plan.grid.size, bool), progress)
        stack.enter_context(_claimed(folder, manifest))
        missing = _missing_runs(plan, folder)
        if not is_new:
            check_combinations(plan, np.asarray(missing.any(axis=0)), progress, manifest)
        manifest.write(folder)
        (folder / FAILURES).unlink(missing_ok=True)

        count = int(missing.sum())
        report = SweepReport(folder, total=missing.size, reused=missing.size - count)
        writer = PartWriter(folder, plan.grid)
        stack.callback(writer.flush)
        bar = stack.enter_context(
            progress_bar("Running", report.total, report.reused, progress and count > 0)
        )
        for batch, outcome in dispatch(pool, _runs(plan, missing), count, plan.schedule):
            writer.add(outcome.tables)
            report.played += outcome.played - len(outcome.errors)
            for position, error in outcome.errors.items():
                _log_failure(report, plan, batch[position], error)
                bar.set_postfix_str(f"{report.failed:,} failed, see {FAILURES}", refresh=False)
            bar.update(outcome.played)
    report.seconds = time.monotonic() - started
    if report.failed:
        warnings.warn(str(report), FailedRunsWarning, stacklevel=2)
    return report


@contextmanager
def _claimed(folder: Path, manifest: Manifest) -> Iterator[None]:
    """Hold the folder against other sweeps. The system releases it when this process ends."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the results.")
    if not (folder / MANIFEST).exists():
        for name in (*KINDS, FAILURES):
            if (folder / name).exists():
                raise InputError(
                    f"{folder} contains {name!r} but no {MANIFEST}. Choose another folder."
                )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another sweep is writing to {folder}. Wait for it, or choose another folder."
        ) from None
    with lock:
        if (folder / MANIFEST).exists():
            manifest.continue_from(Manifest.read(folder), folder)
        yield


def _missing_runs(plan: Experiment, folder: Path) -> Flags:
    """A flag for each (replicate, combination). The saved rows are the only record of progress."""
    missing = np.ones((plan.run.replicates, plan.grid.size), bool)
    for part in parts(folder):
        rows = read_part(part, [*plan.grid.axes, "replicate", "round"])
        rows = rows.filter(rows["round"].to_numpy() == plan.run.rounds)
        numbers, replicates = plan.grid.numbers(rows), rows["replicate"].to_numpy()
        wanted = (numbers >= 0) & (replicates < plan.run.replicates)
        missing[replicates[wanted], numbers[wanted]] = False
    return missing


def _runs(plan: Experiment, missing: Flags) -> Iterator[Run]:
    """Replicate by replicate, so that the time left is right and early results are balanced."""
    for replicate, flags in enumerate(missing):
        seed = plan.seed(replicate)
        for number in map(int, flags.nonzero()[0]):
            yield Run(number, replicate, seed, plan.arguments(number))


def _log_failure(report: SweepReport, plan: Experiment, run: Run, error: str) -> None:
    line = plan.about(run.combination, f"replicate {run.replicate} (seed {run.seed}): {error}")
    report.failed += 1
    if len(report.failures) < FAILURES_KEPT:
        report.failures.append(line)
    with (report.folder / FAILURES).open("a", encoding="utf-8") as log:
        print(line, file=log)

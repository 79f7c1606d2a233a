"""What a worker does: play a batch of runs and hand back their rows. It touches no disk."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...common.errors import InputError
from ...model import AssumptionWarning, SocialLearningModel

VERSION = version("belief-samples")

# Long enough to hide the cost of sending a batch, short enough to share the work evenly.
BATCH_SECONDS = 0.4
BUILD_AHEAD_SECONDS = 0.005

type Columns = dict[str, NDArray[Any]]


class Run(NamedTuple):
    combination: int
    replicate: int
    seed: int
    arguments: dict[str, Any]


class Schedule(NamedTuple):
    """What every run of a sweep records."""

    rounds: Sequence[int]
    leap: bool
    per_agent: bool
    measures: Mapping[str, Callable[[SocialLearningModel], float]]


@dataclass
class Outcome:
    """The fate of a batch's first `played` runs. `tables` has the rows of those that succeeded."""

    played: int = 0
    errors: dict[int, str] = field(default_factory=dict)
    tables: dict[str, pa.Table] = field(default_factory=dict)


def play_batch(runs: Sequence[Run], schedule: Schedule) -> Outcome:
    """Play runs until the time is up, so that nobody has to guess what a run costs."""
    # The check before the sweep has given these warnings once.
    warnings.simplefilter("ignore", AssumptionWarning)
    deadline = time.perf_counter() + BATCH_SECONDS
    outcome = Outcome()
    finished: list[tuple[Run, dict[str, Columns]]] = []
    for run, model in _built_ahead(runs):
        try:
            if isinstance(model, Exception):
                raise model
            finished.append((run, _play(model, schedule)))
            release(model)
        except Exception as error:
            outcome.errors[outcome.played] = f"{type(error).__name__}: {error}"
        outcome.played += 1
        if time.perf_counter() > deadline:
            break
    for kind in finished[0][1] if finished else ():
        outcome.tables[kind] = _table([(run, rows[kind]) for run, rows in finished])
    return outcome


def build(arguments: dict[str, Any], seed: int) -> SocialLearningModel:
    return SocialLearningModel(**arguments, rng=seed, threads=1)


def release(model: SocialLearningModel) -> None:
    """Free its arrays now. A Mesa model refers to itself, so it would wait for the collector."""
    vars(model).clear()


def _built_ahead(runs: Sequence[Run]) -> Iterator[tuple[Run, SocialLearningModel | Exception]]:
    """Small models are built in half the time back to back, while the processor's cache is warm."""
    waiting = deque(runs)
    while waiting:
        built: list[tuple[Run, SocialLearningModel | Exception]] = []
        deadline = time.perf_counter() + BUILD_AHEAD_SECONDS
        while waiting and not (built and time.perf_counter() > deadline):
            run = waiting.popleft()
            try:
                built.append((run, build(run.arguments, run.seed)))
            except Exception as error:
                built.append((run, error))
        yield from built


def _play(model: SocialLearningModel, schedule: Schedule) -> dict[str, Columns]:
    if not (schedule.per_agent or schedule.measures):
        return {"runs": model.record(schedule.rounds, leap=schedule.leap)}
    nodes = np.array([str(node) for node in model.nodes], dtype=object)
    summaries, agents = [], []
    for round_ in schedule.rounds:
        summaries.append(model.record([round_], leap=schedule.leap) | measured(model, schedule))
        if schedule.per_agent:
            agents.append(_agent_rows(model, nodes, summaries[-1]))
    return {"runs": _joined(summaries)} | ({"agents": _joined(agents)} if agents else {})


def measured(model: SocialLearningModel, schedule: Schedule) -> Columns:
    """The user's own columns, as the model now stands."""
    columns: Columns = {}
    for name, measure in schedule.measures.items():
        try:
            value = measure(model)
        except Exception as error:
            raise InputError(f"measure {name!r} raised {type(error).__name__}: {error}") from error
        if not isinstance(value, Real | np.bool_):
            raise InputError(f"measure {name!r} must return one number, not {value!r:.60}.")
        columns[name] = np.array([value], float)
    return columns


def _agent_rows(model: SocialLearningModel, nodes: NDArray[Any], summary: Columns) -> Columns:
    truth, log_beliefs = model.true_state, model.log_beliefs
    log_wrong = np.delete(log_beliefs, truth, axis=1)
    return {
        "round": summary["round"].repeat(len(nodes)),
        "node": nodes,
        "belief": np.exp(log_beliefs[:, truth]),
        "error": np.exp(log_wrong).sum(axis=1),
        "correct": log_beliefs[:, truth] > log_wrong.max(axis=1),
        "leaped": summary["leaped"].repeat(len(nodes)),
        "seed": summary["seed"].repeat(len(nodes)),
    }


def _joined(pieces: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def _table(finished: Sequence[tuple[Run, Columns]]) -> pa.Table:
    runs, rows = zip(*finished, strict=True)
    lengths = [len(columns["round"]) for columns in rows]
    return pa.table(
        {
            "combination": np.repeat([run.combination for run in runs], lengths),
            "replicate": np.repeat([run.replicate for run in runs], lengths),
            **_joined(rows),
        }
    )

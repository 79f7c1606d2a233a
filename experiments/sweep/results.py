"""Read a results folder as one table."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...common.errors import InputError
from .combinations import Grid
from .manifest import Manifest
from .store import parts, read_part


class IncompleteResultsWarning(UserWarning):
    """The sweep is still running, was interrupted, or had runs that failed."""


def load_results(
    folder: str | Path, *, agents: bool = False, final: bool = False, all_runs: bool = False
) -> pd.DataFrame:
    """Read a sweep's results as a table, with one row for each run and recorded round.

    The columns are the swept arguments, `replicate` and the model's columns. The rows are in the
    order of the sweep file's values, then of the replicates, then of the rounds.
    `agents=True` gives the per-agent rows instead. `final=True` keeps only the last round.
    `all_runs=True` adds the runs whose values or replicates you have removed from the sweep.

    >>> from belief_samples.experiments import run_sweep
    >>> sweep = {"sweep": {"self_confidence": [0.1, 0.5]}, "run": {"rounds": 100}}
    >>> report = run_sweep(sweep, "two-runs", workers=1, progress=False)
    >>> load_results("two-runs", final=True)[["self_confidence", "replicate", "round"]]
       self_confidence  replicate  round
    0              0.1          0    100
    1              0.5          0    100
    """
    folder = Path(folder).expanduser()
    manifest = Manifest.read(folder)
    if agents and not manifest.design.run.per_agent:
        raise InputError(
            f"{folder} has no per-agent rows. Run a new sweep with per_agent = true under [run]."
        )
    grid = Grid(manifest.all_values())
    kept = _rows(folder, manifest, "agents" if agents else "runs", final, all_runs)
    pieces = _columns(kept, grid)
    if not pieces:
        raise InputError(f"{folder} holds no finished run yet. Run its sweep again to resume it.")
    numbers = np.concatenate(pieces.pop("combination"))
    run = np.concatenate(pieces["replicate"])
    span = run.max() + 1
    run += numbers * span
    del numbers
    # A run's rows lie together and in order, which a stable sort both keeps and exploits.
    order = np.argsort(run, kind="stable")
    run = run[order]
    numbers, replicates = np.divmod(run[np.diff(run, prepend=-1) != 0], span)
    wanted = numbers[replicates < manifest.design.run.replicates]
    _warn_if_incomplete(folder, manifest, pa.table(grid.columns(wanted)), len(wanted))

    # Column by column, each letting go of its pieces, to keep the peak of memory down.
    swept = grid.columns(run // span, categorical=True)
    del run
    columns = {name: swept.pop(name).to_pandas().copy() for name in list(swept)}
    for name in list(pieces):
        columns[name] = pd.concat(pieces.pop(name), ignore_index=True).array.take(order)
    for name in manifest.earlier_values:
        if isinstance(columns[name].dtype, pd.CategoricalDtype):
            columns[name] = columns[name].cat.remove_unused_categories()
    results = pd.DataFrame(columns, copy=False)
    results.attrs["folder"] = str(folder.resolve())
    return results


def _rows(
    folder: Path, manifest: Manifest, kind: str, final: bool, all_runs: bool
) -> Iterator[pa.Table]:
    design = manifest.design
    ever = Grid(manifest.all_values())
    for part in parts(folder, kind):
        rows = read_part(part)
        if final:
            rows = rows.filter(rows["round"].to_numpy() == design.run.rounds)
        if ever.numbers(rows).min() < 0:
            raise InputError(f"{part} belongs to another experiment. Move it out of the folder.")
        wanted = rows["replicate"].to_numpy() < design.run.replicates
        for name in manifest.earlier_values:  # which follow the present ones
            wanted &= ever.axes[name].positions(rows[name]) < len(design.sweep[name])
        if all_runs or wanted.all():
            yield rows
        elif wanted.any():
            yield rows.filter(wanted)


def _columns(tables: Iterable[pa.Table], grid: Grid) -> dict[str, list[Any]]:
    """Each column's pieces, with the number of the combination in place of the swept arguments."""
    found: dict[str, dict[int, Any]] = defaultdict(dict)
    lengths = []
    for at, rows in enumerate(tables):
        lengths.append(rows.num_rows)
        found["combination"][at] = grid.numbers(rows)
        for name in rows.column_names:
            if name not in grid.axes:
                # A copy: the reader's own buffers take twice the room.
                found[name][at] = rows[name].to_pandas().copy()
    # A measure is missing from the parts that an earlier release wrote.
    return {
        name: [
            pieces[at] if at in pieces else pd.Series(np.full(length, np.nan))
            for at, length in enumerate(lengths)
        ]
        for name, pieces in found.items()
    }


def _warn_if_incomplete(folder: Path, manifest: Manifest, swept: pa.Table, runs: int) -> None:
    asked = Grid(manifest.design.sweep)
    found = int((asked.numbers(swept) >= 0).sum()) if manifest.design.sweep else runs
    total = asked.size * manifest.design.run.replicates
    if found < total:
        warnings.warn(
            f"{folder} holds {found:,} of its {total:,} runs. Run its sweep again to finish it.",
            IncompleteResultsWarning,
            stacklevel=3,
        )

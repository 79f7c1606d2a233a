"""Read a results folder as one table."""

import warnings
from collections import defaultdict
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


def load_results(folder: str | Path, *, agents: bool = False, final: bool = False) -> pd.DataFrame:
    """One row for each run and recorded round: swept arguments, `replicate`, the model's columns.

    `agents=True` gives the per-agent rows instead, and `final=True` just the last round's.
    Rows come in the order of the sweep file's values, then of replicates, then of rounds.
    """
    folder = Path(folder).expanduser()
    manifest = Manifest.read(folder)
    if agents and not manifest.design.run.per_agent:
        raise InputError(f"{folder} has no per-agent rows. Sweep with per_agent = true in [run].")
    grid = Grid(manifest.all_values())
    pieces = _read_columns(folder, manifest, grid, "agents" if agents else "runs", final)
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
    results = pd.DataFrame(columns, copy=False)
    results.attrs["folder"] = str(folder.resolve())
    return results


def _read_columns(
    folder: Path, manifest: Manifest, grid: Grid, kind: str, final: bool
) -> dict[str, list[Any]]:
    """Each column's pieces, with the number of the combination in place of the swept arguments."""
    pieces = defaultdict(list)
    for part in parts(folder, kind):
        rows = read_part(part)
        if final:
            rows = rows.filter(rows["round"].to_numpy() == manifest.design.run.rounds)
        numbers = grid.numbers(rows)
        if numbers.min() < 0:
            raise InputError(f"{part} belongs to another experiment. Move it out of the folder.")
        pieces["combination"].append(numbers)
        for name in rows.column_names[len(grid.axes) :]:
            # A copy: the reader's own buffers take twice the room.
            pieces[name].append(rows[name].to_pandas().copy())
    if not pieces:
        raise InputError(f"{folder} holds no finished run yet. Run its sweep again to resume it.")
    return pieces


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

"""Read a results folder as one table."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..agents import InputError
from .grid import Grid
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
    tables = []
    for part in parts(folder, "agents" if agents else "runs"):
        rows = read_part(part)
        if final:
            rows = rows.filter(rows["round"].to_numpy() == manifest.design.run.rounds)
        numbers = grid.numbers(rows)
        if numbers.min() < 0:
            raise InputError(f"{part} belongs to another experiment. Move it out of the folder.")
        tables.append(rows.drop_columns(list(grid.axes)).append_column("combination", [numbers]))
    if not tables:
        raise InputError(f"{folder} holds no finished run yet. Run its sweep again to resume it.")
    columns = _take_apart(tables)

    numbers, replicates = columns.pop("combination").to_numpy(), columns["replicate"].to_numpy()
    run = numbers * (replicates.max() + 1) + replicates
    # A run's rows lie together and in order, which a stable sort both keeps and exploits.
    order = np.argsort(run, kind="stable")
    firsts = order[np.diff(run[order], prepend=-1) != 0]
    wanted = firsts[replicates[firsts] < manifest.design.run.replicates]
    _warn_if_incomplete(folder, manifest, pa.table(grid.columns(numbers[wanted])), len(wanted))

    ordered = grid.columns(numbers[order], categorical=True)
    del run, numbers, replicates
    for name in list(columns):
        ordered[name] = columns.pop(name).take(order)
    table = pa.table(ordered)
    del ordered
    results: pd.DataFrame = table.to_pandas(self_destruct=True)
    results.attrs["folder"] = str(folder.resolve())
    return results


def _take_apart(tables: list[pa.Table]) -> dict[str, pa.ChunkedArray]:
    """The joined columns, held nowhere else, so that each is freed as soon as it is sorted."""
    joined = pa.concat_tables(tables)
    tables.clear()
    return dict(zip(joined.column_names, joined.columns, strict=True))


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

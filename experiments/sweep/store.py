"""The Parquet parts of a results folder. A part is either whole or absent, whatever happens.

A run is finished when its rows stand in a part under runs/. Its per-agent rows stand in the part
of the same name under agents/, which is written first and means nothing without the other.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ...common.atomic import replacing
from ...common.errors import InputError
from .combinations import Grid

KINDS = ("agents", "runs")
PART_PATTERN = "part-" + "[0-9]" * 8 + ".parquet"
BUFFER_BYTES = 4 * 1024**2


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    try:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise OSError(
            f"Cannot write {path}: {error.strerror or error}. "
            "The runs saved so far are safe. Run the same command to resume."
        ) from error


def parts(folder: Path, kind: str = "runs") -> list[Path]:
    return [folder / kind / part.name for part in sorted((folder / "runs").glob(PART_PATTERN))]


def read_part(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except PermissionError:
        raise
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"{path} is damaged or missing ({error}). Delete runs/{path.name} and run the sweep "
            "again. It repeats only the runs that were in this file."
        ) from None


class PartWriter:
    """Gathers the rows of finished runs and writes them every so often."""

    def __init__(self, folder: Path, grid: Grid) -> None:
        self._folder, self._grid = folder, grid
        finished = {part.name for part in parts(folder)}
        drafts = [path for kind in KINDS for path in folder.glob(f"{kind}/.{PART_PATTERN}.*.tmp")]
        for leftover in [*drafts, *folder.glob(f"agents/{PART_PATTERN}")]:
            if leftover.name not in finished:
                leftover.unlink()
        self._number = max((int(name[5:13]) for name in finished), default=0)
        self._waiting: list[dict[str, pa.Table]] = []
        self._bytes = 0
        self._started = self._written = time.monotonic()

    def add(self, tables: dict[str, pa.Table]) -> None:
        if tables:
            self._waiting.append(tables)
            self._bytes += sum(table.nbytes for table in tables.values())
        now = time.monotonic()
        # A kill then costs a small share of the work, and a long sweep makes few files.
        patience = min(max((now - self._started) / 20, 0.5), 60)
        if self._bytes > BUFFER_BYTES or now > self._written + patience:
            self.flush()

    def flush(self) -> None:
        # Emptied first: an interrupt may cost these runs another play, but can never double them.
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        if not waiting:
            return
        self._number += 1
        for kind in KINDS:
            if kind in waiting[0]:
                self._write(kind, pa.concat_tables(tables[kind] for tables in waiting))
        self._written = time.monotonic()

    def _write(self, kind: str, rows: pa.Table) -> None:
        swept = self._grid.columns(rows["combination"].to_numpy())
        table = pa.table(swept | {name: rows[name] for name in rows.column_names[1:]})
        repetitive = [field.name for field in table.schema if field.type != pa.float64()]
        with saving(self._folder / kind / f"part-{self._number:08}.parquet") as file:
            pq.write_table(
                table, file, use_dictionary=[*swept, *repetitive], write_page_checksum=True
            )

"""The columns of a table of declarations, from a file or a DataFrame, as text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..common.arrays import Flags, Floats, Integers
from ..common.errors import InputError
from ..common.words import quote, shown_value, some_of, suggest
from ..model.files.cells import Grid, Lines, Texts, texts
from ..model.files.formats.workbook import is_workbook, read_sheets
from ..model.files.opening import decode, read_bytes
from ..model.files.options import Caps, ReadOptions
from ..model.files.tables.column_names import named_columns
from ..model.files.tables.columns import Columns
from ..model.files.tables.splitting import read_table
from ..model.files.values import is_missing, is_number, is_value, read_numbers

NEEDED = ("round", "node", "signal", "action")
ROLES = (*NEEDED, "human")
READING = ("sheet", "separator", "decimal", "skip_rows", "encoding")
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Column:
    """Row r holds `cells[codes[r]]`, so that each different cell is interpreted once."""

    cells: Texts
    codes: Integers


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    place: Callable[[int], str]  # of a row, such as "line 7"
    decimal: str | None = "."
    separator: str = ""

    def emptied(self, role: str, chosen: Flags) -> "Table":
        """With the `chosen` ones of the column's different cells made empty."""
        column = self.columns[role]
        cells = pc.if_else(chosen, "", column.cells)
        return replace(self, columns=self.columns | {role: Column(cells, column.codes)})

    def refuse(self, role: str, bad: Flags, problem: Callable[[str], str]) -> None:
        """Stop at the first row whose cell is one of the `bad` ones."""
        if bad.any():
            self.refuse_rows(role, bad[self.columns[role].codes], problem)

    def refuse_rows(self, role: str, bad: Flags, problem: Callable[[str], str]) -> None:
        if bad.any():
            column, row = self.columns[role], int(bad.argmax())
            cell = column.cells[int(column.codes[row])].as_py()
            raise InputError(f"{self.place(row)}: {problem(cell)}")

    def numbers(self, role: str, remedy: str, yes_or_no: bool = False) -> Floats:
        """For each different cell, with NaN for an empty one."""
        cells, codes = self.columns[role].cells, self.columns[role].codes
        is_empty = is_missing(cells)
        is_readable = is_value(cells) if yes_or_no else is_empty | is_number(cells)
        self.refuse(role, ~is_readable, lambda cell: f"{role} {quote(cell)} is unknown.{remedy}")

        def line_of(cell: int) -> str:
            return self.place(int((codes == cell).argmax())).partition(" ")[2]

        filled = pc.if_else(is_empty, "nan", cells)
        return read_numbers(filled, line_of, self.decimal, self.separator)


def from_frame(frame: pd.DataFrame, named: Mapping[str, str | int]) -> Table:
    if any(name in (*ROLES, *named.values()) and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    found = _find_columns([str(name) for name in frame.columns], named)
    columns = {role: _frame_column(frame.iloc[:, at]) for role, at in found.items()}

    def place(row: int) -> str:
        if frame.index.is_unique:
            return f"row {frame.index[row]}"
        return f"row {row} (counted from 0)"

    return Table(columns, place)


def _frame_column(series: "pd.Series[Any]") -> Column:
    if len(series) and series.dtype == np.int64:
        # Whole numbers that lie close together are their own codes.
        least, most = int(series.min()), int(series.max())
        if most - least < len(series):
            cells = pc.cast(pa.array(least + np.arange(most - least + 1)), pa.large_string())
            return Column(cells, series.to_numpy() - least if least else series.to_numpy())
    codes, values = pd.factorize(series)
    if values.dtype.kind in "iuf":
        cells = pc.cast(pa.array(values.to_numpy()), pa.large_string())
    else:
        cells = texts([str(value).strip() for value in values.tolist()])
    # An empty cell has the code -1, which finds the last.
    has_gaps = len(codes) and codes.min() < 0
    if has_gaps:
        cells, codes = pa.concat_arrays([cells, texts([""])]), codes % (len(cells) + 1)
    return Column(cells, codes)


def from_file(path: Path, named: Mapping[str, str | int], reading: Mapping[str, Any]) -> Table:
    for name in reading.keys() - set(READING):
        raise InputError(f"reading has no option {name!r}. It has {some_of(READING)}.")
    options, caps = ReadOptions.checked(dict(reading)), Caps()
    data = read_bytes(path, caps)
    is_sheet = is_workbook(data)
    for name in reading.keys() & ({"separator", "encoding"} if is_sheet else {"sheet"}):
        raise InputError(
            f"{name} does not apply to {'a workbook' if is_sheet else 'a text file'}. Leave it out."
        )
    sheets = read_sheets(data, options.sheet, caps) if is_sheet else {}
    tables, failures = {}, []
    for name, text in (sheets or {"": decode(data, options.encoding)}).items():
        try:
            tables[name] = _below_header(read_table(text, options, is_sheet).grid, named, options)
        except InputError as error:
            failures.append(f"sheet {name!r}: {error}" if len(sheets) > 1 else str(error))
    if len(tables) > 1:
        raise InputError(
            f"sheets {some_of(tables)} each hold declarations. "
            'Choose one with reading={"sheet": ...} (--data-sheet).'
        )
    if not tables:
        raise InputError(" ".join(failures[:3]))
    return tables.popitem()[1]


def _below_header(grid: Grid, named: Mapping[str, str | int], options: ReadOptions) -> Table:
    # Titles may come first. The header is the first row that is wide enough.
    top = int((grid.n_filled[:_TITLE_ROWS] >= len(NEEDED)).argmax())
    names, body = grid.row(top), grid[top + 1 :]
    found = _find_columns(names, named)
    body.refuse(
        body.used > len(names), "has more cells than the header names. Delete the extra cells."
    )
    encoded = {role: body.column(at).dictionary_encode() for role, at in found.items()}
    columns = {role: Column(it.dictionary, it.indices.to_numpy()) for role, it in encoded.items()}
    return Table(columns, lambda row: f"line {body.lines[row]}", options.decimal, grid.separator)


def _find_columns(names: list[str], named: Mapping[str, str | int]) -> dict[str, int]:
    for role in named.keys() - set(ROLES):
        raise InputError(
            f"columns has no key {shown_value(role)}.{suggest(role, ROLES)} "
            f"Its keys are {some_of(ROLES)}, and its values are your names for them."
        )
    header = Columns(names, Grid.split(Lines.of("")))
    found = {role: header.find(name, f"column {role}") for role, name in named.items()}
    for role in (role for role in ROLES if role not in named):
        matching = named_columns(role, names)
        if len(matching) == 1:
            found[role] = matching[0]
        elif matching or role in NEEDED:
            raise InputError(
                f"{'several columns are' if matching else 'no column is'} called {role!r}. The "
                f'columns are {some_of(names, 12)}. Choose one with columns={{"{role}": ...}} '
                f"(--column {role}=NAME)."
            )
    if len(set(found.values())) < len(found):
        raise InputError(
            f"one column is used for two of {some_of(found)}. Give each its own column."
        )
    return found

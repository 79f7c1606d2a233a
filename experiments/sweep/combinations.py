"""The combinations of a sweep's values, and how each value appears in a table of results."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.arrays import Integers


class Axis:
    """One swept argument. Its column holds numbers if all its values are, and else text."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = list(values)

    @cached_property
    def cells(self) -> pa.Array:
        kinds = {type(value) for value in self.values}
        if kinds <= {int, float} or kinds == {bool}:
            return pa.array(self.values)
        return pa.array(map(as_text, self.values), pa.string())

    def positions(self, cells: pa.Array | pa.ChunkedArray) -> Integers:
        """Where each cell's value stands in this axis, or -1."""
        found = pc.index_in(cells.cast(self.cells.type), value_set=self.cells)
        return np.asarray(found.fill_null(-1), dtype=np.int64)


class Grid:
    """Every combination of the swept values, numbered with the last argument changing fastest."""

    def __init__(self, sweep: Mapping[str, Sequence[Any]]) -> None:
        self.axes = {name: Axis(values) for name, values in sweep.items()}
        self.size = math.prod(len(values) for values in sweep.values())

    def _positions[T: (int, Integers)](self, number: T) -> Iterator[tuple[str, Axis, T]]:
        stride = self.size
        for name, axis in self.axes.items():
            stride //= len(axis.values)
            yield name, axis, number // stride % len(axis.values)

    def combination(self, number: int) -> dict[str, Any]:
        return {name: axis.values[at] for name, axis, at in self._positions(number)}

    def along(self, name: str) -> range:
        """A combination for each value of this argument, with the first value of every other."""
        stride = self.size
        for other, axis in self.axes.items():
            stride //= len(axis.values)
            if other == name:
                return range(0, stride * len(axis.values), stride)
        return range(1)

    def describe(self, number: int) -> str:
        return ", ".join(f"{k} = {as_text(v)}" for k, v in self.combination(number).items())

    def columns(self, numbers: Integers, categorical: bool = False) -> dict[str, pa.Array]:
        """The swept arguments of these combinations, as columns."""
        return {
            name: pa.DictionaryArray.from_arrays(at.astype(np.int32), axis.cells)
            if categorical and axis.cells.type == pa.string()
            else axis.cells.take(at)
            for name, axis, at in self._positions(numbers)
        }

    def numbers(self, table: pa.Table) -> Integers:
        """The combination of each row, or -1 where it has a value that this grid lacks."""
        numbers = np.zeros(table.num_rows, np.int64)
        known = np.ones(table.num_rows, bool)
        for name, axis in self.axes.items():
            positions = axis.positions(table[name])
            numbers = numbers * len(axis.values) + positions
            known &= positions >= 0
        return np.where(known, numbers, -1)


def as_text(value: Any) -> str:
    """Equal values get equal text: 1 and 1.0, or two tables with their keys in another order."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        # Arrow's spelling, which a column of numbers also gets when text joins it later.
        return str(pa.scalar(value).cast(pa.string()).as_py())
    return json.dumps(_whole(value), sort_keys=True, ensure_ascii=False)


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value

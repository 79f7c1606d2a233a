"""The last rows of a list, when each holds one cell: agents without edges, or a note."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ....common.words import some_of
from ..cells import mask
from ..options import several
from ..reading import Reading
from .columns import Columns


def possible_footer(columns: Columns, source: tuple[int, ...], is_ragged: bool) -> list[str]:
    """The cells of the last rows, from the first one that does not look like an agent's row.

    `Dana,` is an agent. A note appears nowhere else, and has at least two more words than any
    name, or one more and a blank line above it, or lacks the separators that all other rows have.
    """
    body = columns.body
    n_last = int((body.n_filled[::-1] > 1).argmax())
    if not n_last:
        return []
    table, last = body[:-n_last], body[-n_last:]
    cells, names = last.column(source[0]), columns.joined(source)[:-n_last]
    n_words = pc.list_value_length(pc.utf8_split_whitespace(cells)).to_numpy()
    most_words = pc.max(pc.list_value_length(pc.utf8_split_whitespace(names.unique()))).as_py()
    is_apart = np.diff(body.lines[-n_last - 1 :]) > 1
    is_bare = (last.widths == 1) & (not is_ragged) & (table.widths >= len(columns.names)).all()
    is_odd = (n_words + is_apart >= most_words + 2) | is_bare
    if is_odd.any():
        is_odd &= ~mask(pc.is_in(cells, table.flat()[0]))
    return list(cells[int(is_odd.argmax()) :].to_pylist()) if is_odd.any() else []


def without_footer(
    columns: Columns, footer: list[str], reading: Reading
) -> tuple[Columns, Reading]:
    """The rest of the table, and the options as they would be for a file without those rows."""
    reading.report.notes.append(f"Skipped {some_of(footer)} below the table.")
    codes = [code for code in several(reading.options.missing) if code not in footer]
    options = replace(reading.options, missing=codes or None)
    return replace(columns, body=columns.body[: -len(footer)]), replace(reading, options=options)

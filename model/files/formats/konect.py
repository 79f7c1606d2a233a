"""KONECT: a list of ties under `% sym|asym|bip`, and perhaps `% edges nodes nodes`."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ....common.errors import InputError
from ..assembling import Ties, declared_direction
from ..cells import is_filled, texts
from ..reading import Reading
from ..tables.layout import read_ties
from ..tables.splitting import Table

DECLARATION = r"%\s*(sym|asym|bip)\b"


def read_konect(table: Table, kind: str, reading: Reading) -> Ties:
    grid, report, width = table.grid, reading.report, int(table.grid.used.max())
    if 2 < width <= 4 and (grid.used < width).any():  # a tie may lack its weight and its time
        columns = [grid.column(k) for k in range(width)]
        columns[2:] = [pc.if_else(is_filled(it), it, texts(["1"])[0]) for it in columns[2:]]
        table = replace(table, grid=grid.with_columns(columns))
    weight = reading.options.weight or (3 if width > 2 else None)
    options = replace(reading.options, layout=reading.options.layout or "edges", weight=weight)
    ties = read_ties(table, replace(reading, options=options))
    report.format = "KONECT edge list"
    ties.undirected = kind != "asym"
    report.direction = declared_direction(ties.undirected, f"'% {kind}'")
    sizes = table.comment(r"%\s*(\d{1,18})\s+(\d{1,18})\s+\d+$")
    if sizes and len(table.grid) < int(sizes[1]):
        raise InputError(
            f"the file declares {int(sizes[1]):,} edges but lists {len(table.grid):,}, so it may "
            f"be incomplete. If it is complete, delete the line {sizes[0]!r}."
        )
    if kind == "bip":
        left, ties.listeners = np.unique(ties.listeners, return_inverse=True)
        right, speakers = np.unique(ties.speakers, return_inverse=True)
        ties.speakers = speakers + len(left)
        ties.nodes = tuple(
            f"{side}{ties.nodes[k]}"
            for side, members in (("L", left), ("R", right))
            for k in members.tolist()
        )
        report.notes.append(
            "The two sides are numbered separately, so the nodes are called L1, L2, ... and R1, "
            "R2, ..."
        )
    elif sizes and isinstance(ties.nodes[0], int):
        size, numbers = int(sizes[2]), np.array(ties.nodes)
        if numbers[0] >= 1 and numbers[-1] <= size:
            reading.caps.check(agents=size)
            ties.listeners, ties.speakers = numbers[ties.listeners] - 1, numbers[ties.speakers] - 1
            ties.nodes = tuple(range(1, size + 1))
    return ties

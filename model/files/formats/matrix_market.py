"""Matrix Market files. SciPy's reader would take the weight 0,5 for 0 without a word."""

import re

import numpy as np

from ....common.errors import InputError
from ....common.words import quote
from ..assembling import ROWS_LISTEN, Ties, declared_direction
from ..cells import Grid, Lines, matches
from ..reading import Reading
from .numbered import node_indices

# Network Repository writes the banner with a single %.
BANNER = re.compile(
    r"^\s*%+\s*MatrixMarket[ \t]+matrix[ \t]+(coordinate|array)[ \t]+(\w+)[ \t]*([\w-]*)",
    re.I | re.M,
)


def read_matrix_market(text: str, reading: Reading) -> Ties:
    banner = BANNER.search(text[:4096])
    if not banner:
        raise InputError(
            "the file must start with the line '%%MatrixMarket matrix coordinate ...'. Add that "
            "line."
        )
    storage, field, symmetry = (word.lower() for word in banner.groups())
    if field == "complex" or symmetry not in ("", "general", "symmetric"):
        raise InputError(f"a {field} {symmetry} matrix cannot hold the weights of a network.")
    lines = Lines.of(text)
    grid = Grid.split(lines.where(~matches(lines.texts, r"^\s*%")))
    sizes = grid.row(0) if len(grid) else []
    if len(sizes) != (3 if storage == "coordinate" else 2) or not all(
        re.fullmatch("[0-9]{1,18}", size) for size in sizes
    ):
        raise InputError(
            "the line after '%%MatrixMarket' must give the matrix's size, not "
            f"{quote(' '.join(sizes))}."
        )
    size, body, symmetric = int(sizes[0]), grid[1:], symmetry == "symmetric"
    if size != int(sizes[1]):
        raise InputError(
            f"the matrix is {size:,} by {int(sizes[1]):,}. A network needs the same agents in its "
            "rows and its columns."
        )
    reading.caps.check(agents=size)
    dense = size * (size + 1) // 2 if symmetric else size * size
    declared = int(sizes[2]) if storage == "coordinate" else dense
    if storage == "coordinate":
        reading.caps.check(edges=declared)
    if len(body) != declared:
        raise InputError(
            f"the file declares {declared:,} entries but holds {len(body):,}. Check that it is "
            "complete."
        )

    width = 1 if storage == "array" else 2 if field == "pattern" else 3
    if field == "pattern" and len(body) and (body.widths == 3).all():
        width = 3
    body.refuse(
        body.widths != width, f"should hold {width} numbers, as the '%%MatrixMarket' line declares."
    )
    weights = None
    if width != 2:
        cells = body.column(width - 1)
        weights = reading.weights(cells, body.lines.__getitem__)
    if storage == "coordinate":
        rows, columns = (node_indices(body.column(k), body.lines, size) for k in (0, 1))
    else:  # column by column
        columns, rows = np.triu_indices(size) if symmetric else np.divmod(np.arange(dense), size)
    reading.report.format = "Matrix Market"
    reading.report.direction = declared_direction(True) if symmetric else ROWS_LISTEN
    return Ties(tuple(range(1, size + 1)), rows, columns, body.lines, weights, symmetric)

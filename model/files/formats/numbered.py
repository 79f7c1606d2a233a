"""What Pajek and Matrix Market share: nodes are numbers within a declared range."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....common.arrays import Integers
from ....common.errors import InputError
from ....common.words import quote
from ..cells import Texts, mask


def node_indices(cells: Texts, lines: Integers, size: int, first: int = 1) -> Integers:
    """Positions from 0 of the nodes that `cells` number from `first`."""
    good = mask(pc.ascii_is_decimal(cells)) & (pc.binary_length(cells).to_numpy() < 19)
    if good.all():
        indices = pc.cast(cells, pa.int64()).to_numpy() - first
        good = (indices >= 0) & (indices < size)
        if good.all():
            return np.asarray(indices)
    bad = int(good.argmin())
    raise InputError(
        f"line {lines[bad]}: {quote(cells[bad].as_py())} is not a node's number. The nodes are "
        f"numbered from {first} to {size + first - 1:,}."
    )

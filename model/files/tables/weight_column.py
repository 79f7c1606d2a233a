"""Which column of a list holds the weights, if any does."""

import numpy as np
import pyarrow.compute as pc

from ..assembling import Ties
from ..cells import matches
from ..options import ReadOptions
from ..questions import ask_for_weights
from ..values import is_absent, is_binary
from . import column_names as known
from .columns import Columns

_ROWS_COMPARED = 5000


def weight_by_name(
    columns: Columns, others: list[int], doubtful: list[int], ties: Ties, options: ReadOptions
) -> int | None:
    """`others` are the columns that have no other use. Numbers in `doubtful` ones need a word."""
    names, body = columns.names, columns.body
    numeric = [k for k in others if k in columns.numeric]
    usual = [k for k in known.weight_columns(names) if k in others]
    usual = [k for k in usual if k in numeric or known.plain(names[k]).startswith("weight")]
    if len(usual) == 1:
        return usual[0]
    # Where every pair has a row, something else must say which of them are ties.
    marks = [k for k in numeric if _lists_all_pairs(ties) and is_absent(body.column(k)).any()]
    if not usual and len(marks) == 1 and is_binary(body.column(marks[0])).all():
        return marks[0]
    candidates = usual or marks or [k for k in numeric if k in doubtful]
    if marks or (candidates and not options.unweighted):
        doubt = "could say how strong each tie is, or whether it exists"
        raise ask_for_weights(candidates, columns.described, doubt, optional=not marks)
    return None


def weight_by_position(
    columns: Columns, others: list[int], ties: Ties, options: ReadOptions
) -> int | None:
    """Without a header, a number after the two ends is the weight, unless it could be a time."""
    numeric = [k for k in others[:20] if k in columns.numeric]
    if not numeric:
        return None
    first, times = numeric[0], [k for k in numeric if _could_be_times(columns, k, ties)]
    if first == others[0] and first not in times and (options.unweighted or times == numeric[1:]):
        return first
    if options.unweighted or (times == numeric == [0]):
        return None
    candidates, doubt = sorted(numeric, key=times.__contains__), "could hold weights, or times"
    raise ask_for_weights(candidates, columns.described, doubt, likely=times != numeric)


def _could_be_times(columns: Columns, index: int, ties: Ties) -> bool:
    """Years, dates and clocks are large; days rise down the rows, or tell a pair's rows apart."""
    cells = columns.body[:_ROWS_COMPARED].column(index)
    values = pc.cast(cells.filter(matches(cells, r"^\d+(\.\d+)?(e\+\d+)?$")), "float64").to_numpy()
    if not values.size or values.max() <= 1:
        return False
    whole = len(values) > len(cells) / 2 and (values == np.floor(values)).all()
    pairs = ties.listeners[:_ROWS_COMPARED] * len(ties.nodes) + ties.speakers[:_ROWS_COMPARED]
    rises = (np.diff(values) >= 0).all() and values[-1] > values[0]
    is_log = values.size > 4 and (rises or len(np.unique(pairs)) < 0.9 * len(pairs))
    return bool(np.median(values) >= 1e7 or (whole and (values.min() >= 1000 or is_log)))


def _lists_all_pairs(ties: Ties) -> bool:
    size, ends = len(ties.nodes), (ties.listeners, ties.speakers)
    if size < 3 or len(ties.lines) < (n_pairs := size * (size - 1) // 2):
        return False
    pairs = np.minimum(*ends) * size + np.maximum(*ends)
    return len(np.unique(pairs[ends[0] != ends[1]])) == n_pairs

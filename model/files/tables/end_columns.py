"""Which two columns of a list hold the ends of each tie."""

from itertools import combinations

import pyarrow.compute as pc

from ....common.errors import InputError
from ..cells import Grid, Texts, is_filled, mask, matches
from ..options import ReadOptions, option
from ..values import DATE, is_binary, is_missing, is_number
from . import column_names as known
from .splitting import SAMPLE
from .weight_column import column_name

_ROWS_COMPARED = 20_000
_COLUMNS_COMPARED = 10
_SAME_PEOPLE = 0.3


def find_ends(names: list[str], body: Grid, options: ReadOptions) -> tuple[int, int]:
    """The columns of listeners and speakers: as given, by their names, or by their content."""
    source, target = (
        None if wanted is None else known.find_column(wanted, names, argument)
        for argument, wanted in (("source", options.source), ("target", options.target))
    )
    sample, usual = body[:_ROWS_COMPARED], known.end_columns(names) or ()
    filled = [
        k for k in range(min(len(names), _COLUMNS_COMPARED)) if is_filled(sample.column(k)).any()
    ]
    skipped = known.bookkeeping_columns(names) + known.weight_columns(names) if any(names) else []
    free = [k for k in filled if k not in skipped]
    order = list(dict.fromkeys([*usual, *(free if len(free) > 1 else filled), 0, 1]))
    if source is None and target is None:
        if not any(names):
            _refuse_time_first(sample)
        elif not known.end_columns(names, surely=True):
            return _most_alike((order[0], order[1]), free, sample)
    if source is None:
        source = next(k for k in order if k != target)
    if target is None:
        target = usual[1] if usual and usual[1] != source else next(k for k in order if k != source)
    if source == target:
        raise InputError("source and target name the same column.")
    return source, target


def _overlap(cells: Texts, others: Texts) -> float:
    """The share of the distinct names in `cells` that `others` has too."""
    distinct = cells.unique()
    distinct = distinct.filter(~is_missing(distinct))
    return float(mask(pc.is_in(distinct, others)).mean()) if len(distinct) else 0.0


def _most_alike(first: tuple[int, int], free: list[int], sample: Grid) -> tuple[int, int]:
    """In `id,name,friend` the ends are the two columns that draw on the same names."""
    cells = {k: sample.column(k) for k in {*free, *first}}
    if _overlap(cells[first[1]], cells[first[0]]):
        return first
    for left, right in combinations(free, 2):
        # Numbers may agree by chance, unless they stand beside a count of the rows.
        by_chance = is_number(cells[right]).any() and len(cells[first[0]].unique()) < len(sample)
        if by_chance or is_binary(cells[right]).all() or not {left, right} & set(first):
            continue
        if _overlap(cells[right], cells[left]) >= _SAME_PEOPLE:
            return left, right
    return first


def _refuse_time_first(sample: Grid) -> None:
    """Contact logs put the time before the two people."""
    first, second, third = map(sample.column, range(3))
    n_first, n_second, n_third = (len(cells.unique()) for cells in (first, second, third))
    if min(n_first, n_third) < 3 or 2 * n_third < n_second:
        return
    is_time = matches(first, rf"^\d+$|^{DATE}").all() and _overlap(first, second) < 0.1
    if is_time and _overlap(third, second) >= _SAME_PEOPLE:
        raise InputError(
            "column 1 looks like a time, with the agents in columns 2 and 3. If so, say "
            f"{option('source', 2)} and {option('target', 3)}; if not, {option('source', 1)}."
        )


def refuse_more_agents(body: Grid, names: list[str], others: list[int], agents: Texts) -> None:
    for k in others:
        cells = body[:SAMPLE].column(k)
        if not is_number(cells).any() and _overlap(cells, agents[:_ROWS_COMPARED]) > 0.5:
            raise InputError(
                f"{column_name(names, k)} names agents too. If each row is an agent and all she "
                f"listens to, say {option('layout', 'lists')}. Otherwise choose two columns with "
                f"{option('source', ...)} and {option('target', ...)}."
            )

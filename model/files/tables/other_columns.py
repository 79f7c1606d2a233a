"""What the other columns of a list say about its ties: their kind, their wave, their weight."""

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Flags, Integers
from ..assembling import Ties
from ..cells import Texts, matches
from ..questions import Choice, ask_for_weights
from ..reading import Reading
from ..values import is_absent, is_binary
from . import column_names as known
from .columns import Columns
from .name_cells import Named

_TIES_COMPARED = 5000
_MOST_KINDS = 20


def choose_rows(
    columns: Columns, others: list[int], named: Named, wanted: Flags, reading: Reading
) -> list[int]:
    """Strike from `wanted` the rows of other relations and waves. Returns their columns."""
    used, declared = [], columns.called(known.RELATION)
    dull = others if named.is_form else columns.bookkeeping - {*columns.called("time|t")}
    weights = [k for k in known.weight_columns(columns.names) if k in columns.numeric]
    rows = Ties(named.ties.nodes, named.listeners, named.listeners, np.arange(len(wanted)))
    every = rows if named.is_form else named.ties  # in a form's next wave, the respondents recur
    for k in others:
        if k not in declared:
            if named.once_each or k in weights or len(columns.sample[k].unique()) > _MOST_KINDS:
                continue
            is_words = k not in dull and not columns.holds_values(k) and not columns.holds_dates(k)
            ties = every if is_words else _some(every)
            ties = ties.where(wanted[ties.lines])
            cells = columns.body[ties.lines].column(k)
            if not (sorts_ties(cells, ties) if is_words else _tells_waves_apart(cells, ties)):
                continue
        or_else = [Choice("They are weights", {"weight": columns.key(k)})] * (k in columns.numeric)
        question = {"holder": columns.label(k), "columns": columns.described, "or_else": or_else}
        kinds = columns.body[wanted].column(k)
        wanted[wanted] = reading.of_relations(kinds, str(columns.key(k)), **question)
        used.append(k)
    return used


def sorts_ties(words: Texts, ties: Ties) -> bool:
    """Whether a few words recur among the ties, and do not describe one end, as a class does."""
    codes = words.dictionary_encode().indices.to_numpy()
    for end in (ties.listeners, ties.speakers):
        of_agent = np.full(len(ties.nodes), -1)
        of_agent[end] = codes
        if (of_agent[end] == codes).all() and len(codes) > (of_agent >= 0).sum() + 2:
            return False
    return bool(0 < codes.max(initial=0) < min(_MOST_KINDS, 2 * len(codes) // 3))


def _tells_waves_apart(cells: Texts, ties: Ties) -> bool:
    """Whether pairs come again, but seldom under the same one of a few values."""
    codes = cells.dictionary_encode().indices.to_numpy().astype(np.int64)
    is_few, again = 4 * codes.max(initial=0) < len(codes), _recur(ties)
    return bool(is_few and 10 * again > len(codes) and 10 * _recur(ties, codes) < again)


def find_weight(
    columns: Columns, others: list[int], doubtful: list[int], ties: Ties, unweighted: bool
) -> int | None:
    """`others` are the columns that have no use yet. Numbers in `doubtful` ones need a word."""
    numeric = [k for k in others if k in columns.numeric]
    if numeric and not columns.named:
        times = [k for k in numeric[:20] if _could_be_times(columns, k, _some(ties))]
        first = numeric[0]
        if first == others[0] and first not in times and (unweighted or times == numeric[1:]):
            return first
        if unweighted or (times == numeric == [0]):
            return None
        candidates, doubt = sorted(numeric, key=times.__contains__), "could hold weights, or times"
        raise ask_for_weights(candidates, columns.described, doubt, likely=times != numeric)
    usual = [k for k in known.weight_columns(columns.names) if k in others]
    usual = [k for k in usual if k in numeric or k in columns.called("weight.*")]
    if len(usual) == 1:
        return usual[0]
    # Where every pair has a row, something else must say which of them are ties.
    marks = [k for k in numeric if _lists_all_pairs(ties) and is_absent(columns.joined((k,))).any()]
    if not usual and len(marks) == 1 and is_binary(columns.body.column(marks[0])).all():
        return marks[0]
    candidates = usual or marks or [k for k in numeric if k in doubtful]
    if marks or (candidates and not unweighted):
        doubt = "could say how strong each edge is, or whether it exists"
        raise ask_for_weights(candidates, columns.described, doubt, optional=not marks)
    return None


def _could_be_times(columns: Columns, index: int, ties: Ties) -> bool:
    """Years, dates and clocks are large; days rise down the rows, or tell a pair's rows apart."""
    cells = columns.body[ties.lines].column(index)
    values = pc.cast(cells.filter(matches(cells, r"^\d+(\.\d+)?(e\+\d+)?$")), "float64").to_numpy()
    if not values.size or values.max() <= 1:
        return False
    whole = len(values) > len(cells) / 2 and (values == np.floor(values)).all()
    rises = (np.diff(values) >= 0).all() and values[-1] > values[0]
    is_log = values.size > 4 and (rises or 10 * _recur(ties) > len(cells))
    return bool(np.median(values) >= 1e7 or (whole and (values.min() >= 1000 or is_log)))


def _some(ties: Ties) -> Ties:
    """All the ties of some listeners, so that a pair's rows meet however far apart they are."""
    share = ties.listeners % (1 + len(ties.listeners) // _TIES_COMPARED)
    return ties.where(share == share[:1])


def _recur(ties: Ties, within: Integers | int = 0) -> int:
    """How many ties repeat the pair of another, and its value in `within`."""
    pairs = (within * len(ties.nodes) + ties.listeners) * len(ties.nodes) + ties.speakers
    return len(pairs) - len(np.unique(pairs))


def _lists_all_pairs(ties: Ties) -> bool:
    size, ends = len(ties.nodes), (ties.listeners, ties.speakers)
    if size < 3 or len(ties.lines) < (n_pairs := size * (size - 1) // 2):
        return False
    pairs = np.minimum(*ends) * size + np.maximum(*ends)
    return len(np.unique(pairs[ends[0] != ends[1]])) == n_pairs

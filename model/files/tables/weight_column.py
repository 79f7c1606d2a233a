"""Which column of a list holds the weights, if any does."""

import numpy as np

from ....common.arrays import Floats
from ....common.errors import InputError
from ....common.words import quote, some_of
from ..assembling import Reading, Ties
from ..cells import Grid, matches
from ..options import option
from ..values import DATE, could_be_times, is_absent, is_binary, is_missing, is_value, read_numbers
from . import column_names as known
from .splitting import SAMPLE


def column_name(names: list[str], index: int) -> str:
    return f"column {quote(names[index]) if names[index] else index + 1}"


def find_weights(
    body: Grid, names: list[str], others: list[int], ties: Ties, reading: Reading, konect: bool
) -> Floats | None:
    """One weight for each row. `others` are the columns that have no other use."""
    options, report = reading.options, reading.report

    def numbers(index: int) -> Floats:
        return read_numbers(body.column(index), body.lines.__getitem__, options.decimal, separator)

    def choose(index: int) -> str:
        return option("weight", names[index] or index + 1)

    separator = body.separator
    numeric = [k for k in others if _holds_values(body, k)]
    if options.weight is not None:
        chosen: int | None = known.find_column(options.weight, names, "weight")
    elif not any(names):
        chosen = others[0] if others and others[0] in numeric else None
    else:
        chosen = _by_name(body, names, others, numeric, ties, reading)

    weights = None if chosen is None else numbers(chosen)
    if chosen is not None and weights is not None:
        short = (body.widths <= chosen) & (body.used > 1)
        if konect:
            weights[short] = 1
        else:
            body.refuse(short, f"has no weight in {column_name(names, chosen)}.")
        stated = options.weight is not None or known.plain(names[chosen]).startswith("weight")
        if not stated and could_be_times(weights):
            if not options.unweighted:
                report.cautions.append(
                    f"Ignored {column_name(names, chosen)}, which could hold times or years. "
                    f"If it holds weights, say {choose(chosen)}."
                )
            weights = None
        else:
            report.weights = column_name(names, chosen)

    ignored = [k for k in others if k != chosen]
    dull = known.bookkeeping_columns(names) if any(names) else []
    unexplained = [k for k in ignored if k in numeric and k not in dull]
    unexplained = [k for k in unexplained if known.plain(names[k]) not in ("id", "label", "key")]
    if weights is not None and not any(names) and not konect and options.weight is None:
        unexplained = [k for k in unexplained if not _holds_times(body, k)]
    elif weights is not None:
        unexplained = []
    if unexplained and not options.unweighted:
        report.cautions.append(
            f"Ignored the numbers in {column_name(names, unexplained[0])}. If they are weights, "
            f"say {choose(unexplained[0])}."
        )
        ignored.remove(unexplained[0])
    if ignored:
        report.notes.append(f"Ignored {some_of(ignored, 8, lambda k: column_name(names, k))}.")
    return weights


def _holds_values(body: Grid, index: int) -> bool:
    """Mostly numbers, so that a slip among them is reported instead of hiding the column."""
    cells = body[: 10 * SAMPLE].column(index)
    cells = cells.filter(~is_missing(cells))
    return not len(cells) or bool((is_value(cells) & ~matches(cells, f"^{DATE}")).mean() >= 0.5)


def _holds_times(body: Grid, index: int) -> bool:
    try:
        return could_be_times(read_numbers(body.column(index), str))
    except InputError:
        return False


def _by_name(
    body: Grid,
    names: list[str],
    others: list[int],
    numeric: list[int],
    ties: Ties,
    reading: Reading,
) -> int | None:
    usual = [k for k in known.weight_columns(names) if k in others]
    usual = [k for k in usual if k in numeric or known.plain(names[k]).startswith("weight")]
    if len(usual) == 1:
        return usual[0]
    dull = known.bookkeeping_columns(names)
    numeric = [k for k in numeric if k not in dull and known.plain(names[k]) != "id"]
    size = len(ties.nodes)
    complete = size * (size - 1) // 2 <= len(body) and _lists_all_pairs(ties)
    # A column with gaps or zeros may say which of the listed pairs are ties at all.
    marks = [
        k
        for k in numeric
        if (complete or len(others) == 1 or is_binary(body.column(k)).all())
        and is_absent(body.column(k)).any()
    ]
    if not usual and len(marks) == 1 and complete and is_binary(body.column(marks[0])).all():
        return marks[0]
    doubtful = usual or marks
    if doubtful and not (reading.options.unweighted and not complete):
        listed = some_of([names[k] for k in doubtful])
        raise InputError(
            f"{listed} could say how strong each tie is, or whether it exists. Choose with "
            f"{option('weight', names[doubtful[0]])}"
            + ("." if complete else f", or count every row as a tie with {option('unweighted')}.")
        )
    return None


def _lists_all_pairs(ties: Ties) -> bool:
    size, apart = len(ties.nodes), ties.listeners != ties.speakers
    low = np.minimum(ties.listeners, ties.speakers)[apart]
    high = np.maximum(ties.listeners, ties.speakers)[apart]
    return len(np.unique(low * size + high)) == size * (size - 1) // 2

"""Likelihoods from a CSV file or a workbook, with a row for each agent (or group) and state.

The table has the columns `agent` and `state`. It also has a column for each signal; or `signal` and
`probability`, with a row for each signal; or `mean` and `spread`. A probability may be written as
70%. An empty cell is a signal that the agent never sees. Columns of text are ignored.
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from ...common.arrays import Floats
from ...common.errors import InputError
from ...common.probabilities import SUM_TOLERANCE
from ...common.words import quote, some_of
from ..files.cells import Grid, is_filled, mask
from ..files.formats.workbook import is_workbook, read_sheets
from ..files.labels import tidy
from ..files.opening import decode, read_bytes
from ..files.options import Caps, ReadOptions
from ..files.tables.column_names import named_columns
from ..files.tables.splitting import read_table
from ..files.values import is_missing, is_number, read_numbers
from .schema import GaussianSignal

type Entry = dict[str, list[float]] | GaussianSignal

_AGENT = "(agent|node|group|name|who|person|student)s?(id|name)?|agentorgroup|id"
_STATE = "(true|world)?state(name)?|hypothesis|theta|world"
_TITLE_ROWS = 30
_MOST_COLUMNS = 10_000


def read_likelihoods(path: Path, options: ReadOptions, caps: Caps) -> dict[str, Entry]:
    """{agent or group: her likelihood, by the names of the states}."""
    try:
        return _read_entries(*_find_table(path, options, caps), options)
    except InputError as error:
        # These options have no flags: they are keys of the scenario.
        raise InputError(f"{path.name}: " + re.sub(r" \(--[^)]*\)", "", str(error))) from None


def _find_table(path: Path, options: ReadOptions, caps: Caps) -> tuple[list[str], Grid]:
    data = read_bytes(path, caps)
    is_sheet = is_workbook(data)
    sheets = read_sheets(data, options.sheet, caps) if is_sheet else {}
    found = {}
    for name, text in (sheets or {"": decode(data, options.encoding)}).items():
        if is_sheet and "\t" not in text:
            continue
        grid = read_table(text, options, is_sheet).grid
        for top in range(min(len(grid), _TITLE_ROWS)):
            names = grid.row(top)[:_MOST_COLUMNS]
            if named_columns(_AGENT, names) and named_columns(_STATE, names):
                found[name] = names, grid[top + 1 :]
                break
    if not found:
        raise InputError(
            "no header names the columns agent and state. Start with a row such as "
            "agent,state,wet,dry, which has one more column for each signal."
        )
    if len(found) > 1:
        raise InputError(
            f'sheets {some_of(found)} each hold likelihoods. Choose one with sheet = "...".'
        )
    return found.popitem()[1]


def _read_entries(names: list[str], body: Grid, options: ReadOptions) -> dict[str, Entry]:
    if not len(body):
        raise InputError(
            "the table has a header but no likelihoods. Add a row for each agent and state."
        )
    body.refuse(
        body.used > len(names), "has more cells than the header names. Delete the extra cells."
    )
    if len(body) * len(names) > 100 * len(body.cells):
        raise InputError(
            "the rows are far shorter than the header. Delete the columns that are not used."
        )

    def find(pattern: str) -> int | None:
        return next(iter(named_columns(pattern, names)), None)

    def labels(index: int | None) -> list[str]:
        assert index is not None
        cells = body.column(index)
        body.refuse(
            ~is_filled(cells), f"has nothing in column {quote(names[index])}. Fill in that cell."
        )
        return [tidy(cell) for cell in cells.to_pylist()]

    agent, state = find("agent") if find("agent") is not None else find(_AGENT), find(_STATE)
    keys = list(zip(labels(agent), labels(state), strict=True))
    signal, chance = find("signal"), find("p|prob|probability|likelihood|chance")
    mean, spread = find("means?|mu"), find("spread|sd|std|sigma|standarddeviation")
    if mean is not None and spread is not None:
        return _gaussians(keys, _numbers(body, [mean, spread], options), body)
    if signal is not None and chance is not None:
        return _long_tables(keys, labels(signal), _numbers(body, [chance], options)[:, 0], body)
    other = {agent, state, *named_columns(_AGENT, names), *named_columns("|total|sum", names)}
    signals = [k for k in range(len(names)) if k not in other and _holds_numbers(body, k)]
    if not signals:
        raise InputError("no column holds probabilities. Add one for each signal.")
    return _wide_tables(keys, _numbers(body, signals, options), body)


def _holds_numbers(body: Grid, index: int) -> bool:
    return bool(is_number(pc.utf8_rtrim(body.column(index), "% ")).any())


def _numbers(body: Grid, columns: list[int], options: ReadOptions) -> Floats:
    """(rows, columns), with NaN for a gap. 70% is 0.7."""
    values = []
    for index in columns:
        cells = body.column(index)
        bare = pc.utf8_rtrim(cells, "% \u00a0")
        body.refuse(
            ~is_number(bare) & ~is_missing(bare),
            "holds something that is not a number. Correct that cell.",
        )
        read = read_numbers(bare, body.lines.__getitem__, options.decimal, body.separator)
        values.append(np.where(mask(pc.ends_with(cells, "%")), read / 100, read))
    return np.column_stack(values)


def _refuse_repeats(keys: list[tuple[str, ...]], body: Grid) -> None:
    first: dict[tuple[str, ...], int] = {}
    again = [first.setdefault(key, row) != row for row, key in enumerate(keys)]
    body.refuse(
        np.array(again), "repeats an earlier row's agent and state. Keep only one of the rows."
    )


def _check_chances(chances: Floats, totals: Floats, body: Grid) -> None:
    body.refuse(
        (chances <= 0).any(axis=1),
        "has a probability that is not above 0. For a signal that is almost impossible, use 1e-9. "
        "Leave a cell empty if the agent never sees that signal.",
    )
    wrong = np.abs(totals - 1) > SUM_TOLERANCE
    total = totals[wrong.argmax()]
    body.refuse(wrong, f"has probabilities that sum to {total:.9g} for that state, not 1.")


def _wide_tables(keys: list[tuple[str, str]], chances: Floats, body: Grid) -> dict[str, Entry]:
    _refuse_repeats(list(keys), body)
    _check_chances(chances, np.nansum(chances, axis=1), body)
    first: dict[str, int] = {}
    leader = [first.setdefault(agent, row) for row, (agent, _) in enumerate(keys)]
    gaps = np.isnan(chances)
    body.refuse(
        (gaps != gaps[leader]).any(axis=1),
        "has other signals than this agent's first row. Fill in the same columns in all of her "
        "rows.",
    )
    tables: defaultdict[str, dict[str, list[float]]] = defaultdict(dict)
    for (agent, state), row in zip(keys, chances.tolist(), strict=True):
        tables[agent][state] = [chance for chance in row if chance == chance]
    return dict(tables)


def _long_tables(
    keys: list[tuple[str, str]], signals: list[str], chances: Floats, body: Grid
) -> dict[str, Entry]:
    _refuse_repeats([(*key, signal) for key, signal in zip(keys, signals, strict=True)], body)
    body.refuse(np.isnan(chances), "has no probability. Fill in that cell.")
    rows: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for key, signal, chance in zip(keys, signals, chances.tolist(), strict=True):
        rows[key][signal] = chance
    totals = {key: sum(row.values()) for key, row in rows.items()}
    _check_chances(chances[:, None], np.array([totals[key] for key in keys]), body)
    tables: defaultdict[str, dict[str, list[float]]] = defaultdict(dict)
    alphabets: dict[str, dict[str, float]] = {}
    for (agent, state), row in rows.items():
        alphabet = alphabets.setdefault(agent, row)
        if alphabet.keys() != row.keys():
            raise InputError(
                f"{quote(agent)} has the signals {some_of(row)} under {quote(state)}, but "
                f"{some_of(alphabet)} under another state. Give her the same signals under every "
                "state."
            )
        tables[agent][state] = [row[signal] for signal in alphabet]
    return dict(tables)


def _gaussians(keys: list[tuple[str, str]], values: Floats, body: Grid) -> dict[str, Entry]:
    _refuse_repeats(list(keys), body)
    body.refuse(np.isnan(values).any(axis=1), "has no mean or no spread. Give both.")
    means: defaultdict[str, dict[str, float]] = defaultdict(dict)
    spreads: dict[str, float] = {}
    differs = []
    for (agent, state), (mean, spread) in zip(keys, values.tolist(), strict=True):
        means[agent][state] = mean
        differs.append(spreads.setdefault(agent, spread) != spread)
    body.refuse(
        np.array(differs), "changes the agent's spread. Give her the same spread in every state."
    )
    return {agent: GaussianSignal(means=means[agent], spread=spreads[agent]) for agent in means}

"""From a table with a row for each agent and round to the arrays that are replayed."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..common.arrays import Flags, Floats, Integers
from ..common.errors import InputError
from ..common.spreadsheet import as_text
from ..common.words import quote, shown_value, some_of, suggest
from ..model.engine.replay import Record
from ..model.files.labels import tidy
from ..model.files.questions import Question
from ..model.files.values import is_missing
from ..model.society.labels import MOST_SUGGESTED_FROM, split_states
from ..model.society.society import Society
from .table import Table, from_file, from_frame

type Data = str | os.PathLike[str] | pd.DataFrame
type Labels = str | float | Sequence[str | float] | None

# Every agent is replayed in every round, so rows that are left out still take time and memory.
MOST_CELLS_PER_ROW, FEW_CELLS = 100, 100_000
_EMPTY, _UNKNOWN = -1, -2


class Coding(NamedTuple):
    """How the data writes signals and actions. These are arguments of `fit`."""

    signals: Labels
    actions: Labels
    missing_signal: Labels
    missing_action: Labels

    def listed(self, name: str) -> list[str]:
        given = split_states(getattr(self, name))
        if isinstance(given, Mapping | set):
            raise InputError(f"{name} must be a list, not {shown_value(given)}.")
        return (
            [] if given is None else [*map(str, given if isinstance(given, Iterable) else [given])]
        )


def read_record(
    data: Data,
    society: Society,
    columns: Mapping[str, str | int],
    coding: Coding,
    reading: Mapping[str, Any],
) -> tuple[Record, list[Hashable]]:
    """The record, and the nodes that have no row."""
    if isinstance(data, pd.DataFrame):
        if reading:
            raise InputError("reading is for a file, and the data is a DataFrame. Leave it out.")
    elif not isinstance(data, str | os.PathLike):
        raise InputError(f"data must be a file or a DataFrame, not {shown_value(data)}.")
    try:
        if isinstance(data, pd.DataFrame):
            return _record(from_frame(data, columns), society, coding)
        return _record(from_file(Path(data).expanduser(), columns, reading), society, coding)
    except InputError as error:
        name = "data" if isinstance(data, pd.DataFrame) else Path(data).name
        raise InputError(f"{name}: {_with_our_options(error)}") from None


def _with_our_options(error: InputError) -> str:
    if not isinstance(error, Question):
        return str(error)
    option, answers = error.option, [choice.options[error.option] for choice in error.choices]
    return (
        f'{error.text} Answer with reading={{"{option}": ...}} (--data-{option}). Possible '
        f"answers include {some_of(answers, 8)}."
    )


def _record(table: Table, society: Society, coding: Coding) -> tuple[Record, list[Hashable]]:
    if not len(table.columns["round"].codes):
        raise InputError("the table has no rows. Add a row for each agent and round.")
    agents = _agents(table, society)
    rounds = _rounds(table, society.n_agents)
    shape = int(rounds.max()), society.n_agents
    cells = (rounds - 1) * society.n_agents + agents
    _refuse_repeats(table, cells, shape)
    table = _emptied(table, "signal", coding, coding.listed("signals"))
    table = _emptied(table, "action", coding, coding.listed("actions") or society.states)
    actions = _actions(table, society, coding)
    is_scored = actions >= 0
    if (society.stubborn >= 0).any():
        held = society.stubborn[agents]
        table.refuse_rows(
            "node",
            is_scored & (held >= 0) & (held != actions),
            lambda cell: (
                f"node {quote(cell)} is stubborn, so she can declare only her own state. Correct "
                "the row, or the list of stubborn agents."
            ),
        )
        is_scored &= held < 0
    if "human" in table.columns:
        is_scored &= _is_human(table, is_scored)
    if not is_scored.any():
        raise InputError(
            "the table has no declaration to score. In every row, action is empty, human is 0, or "
            "the agent is stubborn."
        )
    record = Record(np.full(shape, np.nan), np.full(shape, -1, np.int16), np.zeros(shape, bool))
    record.signals.ravel()[cells] = _signals(table, society, agents, coding)
    record.actions.ravel()[cells] = actions
    record.is_scored.ravel()[cells] = is_scored
    absent = np.flatnonzero(np.bincount(agents, minlength=society.n_agents) == 0)
    return record, [society.nodes[i] for i in absent.tolist()]


def _emptied(table: Table, role: str, coding: Coding, in_use: Sequence[str]) -> Table:
    """With an empty cell in place of each of the user's codes for a missing value."""
    codes = coding.listed(f"missing_{role}")
    for code in set(codes) & set(in_use):
        raise InputError(
            f"missing_{role} lists {quote(code)}, which is also one of the {role}s. Remove it."
        )
    if not codes:
        return table
    return table.emptied(role, _positions(table, role, dict.fromkeys(codes, 0)) == 0)


def _positions(table: Table, role: str, known: Mapping[str, int]) -> Integers:
    """For each different cell, the position of the name that it holds."""
    cells = table.columns[role].cells
    written = cells.to_pylist()
    found = np.array([known.get(cell, _UNKNOWN) for cell in written])
    if (found == _UNKNOWN).any():
        # As a spreadsheet, or our own guard against formulas, may have respelt them.
        respelt = {tidy(str(as_text(name))): at for name, at in known.items()}
        respelt |= {tidy(name): at for name, at in known.items()}
        for at in np.flatnonzero(found == _UNKNOWN).tolist():
            cell = tidy(written[at])
            found[at] = respelt.get(cell, respelt.get(cell.removesuffix(".0"), _UNKNOWN))
        found[(found == _UNKNOWN) & is_missing(cells)] = _EMPTY
    return found


def _agents(table: Table, society: Society) -> Integers:
    names = [str(node) for node in society.nodes]
    if len(known := {name: at for at, name in enumerate(names)}) < len(names):
        raise InputError(
            "two nodes have labels that are the same as text, such as 1 and '1'. Rename one of "
            "them."
        )
    found = _positions(table, "node", known)
    table.refuse(
        "node",
        found < 0,
        lambda cell: (
            f"the network has no node {quote(cell)}.{suggest(cell, names[:MOST_SUGGESTED_FROM])} "
            f"Its nodes are {some_of(society.nodes)}."
        ),
    )
    return found[table.columns["node"].codes]


def _rounds(table: Table, n_agents: int) -> Integers:
    numbers, codes = (
        table.numbers("round", " Write 1, 2, 3 and so on."),
        table.columns["round"].codes,
    )
    table.refuse(
        "round",
        ~(numbers >= 1) | (numbers != np.floor(numbers)),
        lambda cell: f"round {quote(cell)} is not one of 1, 2, 3 and so on.",
    )
    table.refuse(
        "round",
        numbers * n_agents > max(FEW_CELLS, MOST_CELLS_PER_ROW * len(codes)),
        lambda cell: (
            f"up to round {cell}, fewer than 1 in {MOST_CELLS_PER_ROW} of the pairs of agent and "
            "round have a row. Number the rounds from 1, and give a network of only the people "
            "who took part."
        ),
    )
    return numbers.astype(np.int64)[codes]


def _refuse_repeats(table: Table, cells: Integers, shape: tuple[int, int]) -> None:
    has_row = np.zeros(shape, bool).ravel()
    has_row[cells] = True
    if np.count_nonzero(has_row) < len(cells):
        is_repeat = pd.Index(cells).duplicated()
        first = table.place(int((cells == cells[is_repeat.argmax()]).argmax()))
        table.refuse_rows(
            "node",
            is_repeat,
            lambda cell: (
                f"node {quote(cell)} already has a row for this round, at {first}. Keep only one "
                "of the rows."
            ),
        )


def _actions(table: Table, society: Society, coding: Coding) -> Integers:
    labels = list(society.states) if coding.actions is None else coding.listed("actions")
    known = {name: at for at, name in enumerate(labels)}
    if not len(known) == len(labels) == society.n_states:
        raise InputError(
            f"actions must give a different label for each of {some_of(society.states)}, in that "
            "order."
        )
    # Where states have numbers for names, a number could mean a name or a position.
    has_numbers = any(name.isdecimal() and name != str(at) for name, at in known.items())
    if coding.actions is None and not has_numbers:
        known |= {str(at): at for at in range(len(labels))}
    found = _positions(table, "action", known)
    table.refuse(
        "action",
        found == _UNKNOWN,
        lambda cell: (
            f"action {quote(cell)} is not a state.{suggest(cell, labels)} The states are written "
            f"{some_of(labels)}. For other labels, use actions= (--actions). If it means no "
            "answer, use missing_action= (--missing-action)."
        ),
    )
    return found[table.columns["action"].codes]


def _is_human(table: Table, has_spoken: Flags) -> Flags:
    numbers = table.numbers("human", " Write 1 or 0.", yes_or_no=True)
    codes = table.columns["human"].codes
    table.refuse_rows(
        "human",
        ~np.isin(numbers, (0, 1))[codes] & has_spoken,
        lambda cell: f"human must be 1 or 0, not {quote(cell)}.",
    )
    is_human: Flags = (numbers == 1)[codes]
    return is_human


def _signals(table: Table, society: Society, agents: Integers, coding: Coding) -> Floats:
    likelihoods, codes = society.likelihoods, table.columns["signal"].codes
    listed = coding.listed("signals")
    if_none = " If it means no signal, use missing_signal= (--missing-signal)."
    if coding.signals is None:
        remedy = (
            " A signal is the number of a column of the agent's likelihood, counted from 0. If "
            "your signals have names, list them in that order with signals= (--signals)."
        )
        numbers = table.numbers("signal", remedy + if_none)
    else:
        if len(set(listed)) < len(listed) or (likelihoods.spread > 0).any():
            raise InputError(
                "signals must be different names. Leave it out if any signal is Gaussian, because "
                "such a signal is a number."
            )
        found = _positions(table, "signal", {name: at for at, name in enumerate(listed)})
        remedy = f" The signals are {some_of(listed)}, in the order of the likelihood's columns."
        numbers = np.select([found == _EMPTY, found == _UNKNOWN], [np.nan, np.inf], found)
    # The fewest signals that an alphabet must have to hold each.
    needs = np.where((numbers < 0) | (numbers > np.floor(numbers)), np.inf, numbers + 1)
    has = np.where(likelihoods.spread > 0, np.inf, likelihoods.size)
    if (needs > has.min()).any():
        table.refuse_rows(
            "signal",
            needs[codes] > has[agents],
            lambda cell: (
                f"signal {quote(cell)} is not one that this agent can see."
                f"{suggest(cell, set(listed) - {cell})}{remedy}{if_none}"
            ),
        )
    signals: Floats = numbers[codes]
    return signals

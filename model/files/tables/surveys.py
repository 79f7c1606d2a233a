"""Find the columns of respondents whose names the answers in other columns are made of."""

import re
from itertools import pairwise
from typing import NamedTuple

import pyarrow.compute as pc

from ..cells import is_filled, texts
from . import column_names as known
from .columns import Columns
from .name_cells import BETWEEN_NAMES, NOBODY
from .splitting import SAMPLE

_MOST_SOURCES = 50
_LONGEST_SCALE = 7


class Survey(NamedTuple):
    """`evident` is false if only plain numbers agree, as they may by chance."""

    evident: bool
    once_each: bool
    matched: int  # how many answers name a respondent
    source: tuple[int, ...]
    questions: dict[str, tuple[int, ...]]


def find_surveys(
    columns: Columns, source: tuple[int, ...], likely: tuple[int, ...], named: set[int]
) -> list[Survey]:
    """The likeliest first. The header calls `likely` respondents, and `named` answers."""
    names, usable = columns.names, [k for k in columns.filled if not columns.holds_dates(k)]
    numeric = {k for k in usable if columns.holds_values(k)}
    answers = {k: _pieces(columns, k) for k in {*usable} - numeric | {*columns.could_name_agents}}
    pieces = texts(list({piece for cells in answers.values() for cell in cells for piece in cell}))
    singles = [k for k in usable if k not in named][:_MOST_SOURCES]
    first = [k for k in (*likely, *known.respondent_columns(names)) if k in singles]
    sources: list[tuple[int, ...]] = [(k,) for k in dict.fromkeys(first + singles)]
    full_names = pairwise(k for k in singles if k not in numeric)
    sources += [pair[::step] for pair in full_names for step in (1, -1)]
    asks = {k: known.question_of(names[k]) or f"column {k + 1}" for k in usable}
    surveys = []
    for indices in [source] if source else sources:
        people = pc.utf8_lower(columns.joined(indices))
        met = people.filter(pc.is_in(people, pieces)).unique().to_pylist()
        found = {name for name in met if len(indices) == 1 or " " in name}
        once_each = bool(is_filled(people).all()) and len(people.unique()) == len(people)
        hits = {k: sum(not found.isdisjoint(cell) for cell in answers[k]) for k in answers}
        drawn = [k for k in hits if hits[k] and k not in indices and not columns.copies(k, indices)]
        evident = [k for k in drawn if k in named or k not in numeric]
        most = min(_LONGEST_SCALE, len(people) // 2)  # fewer distinct numbers could be ratings
        varied = [k for k in drawn if len(columns.sample[k].unique()) > most]
        asked = {asks[k] for k in evident + varied * (once_each or not evident) if k in asks}
        members = [k for k in usable if k not in indices and asks[k] in asked]
        questions = {asks[k]: tuple(j for j in members if asks[j] == asks[k]) for k in members}
        is_evident = any(k in named or 2 * hits[k] >= len(answers[k]) for k in evident)
        matched = sum(hits[k] for k in evident or varied) * once_each
        if questions:
            surveys.append(Survey(is_evident, once_each, matched, indices, questions))
    return sorted(surveys, key=lambda survey: survey[:3], reverse=True)


def _pieces(columns: Columns, index: int) -> list[set[str]]:
    """For each of some answers, the names that it could be made of."""
    answers = pc.utf8_lower(columns.sample[index][:SAMPLE]).to_pylist()
    cells = [cell for cell in answers if not re.fullmatch(NOBODY, cell)]
    split = ({cell}.union(*(re.split(marks, cell) for marks in BETWEEN_NAMES)) for cell in cells)
    return [{*map(str.strip, pieces)} - {""} for pieces in split]

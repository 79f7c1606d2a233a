"""Which columns of a list hold its listeners and speakers. If that is unclear, a question."""

import re
from itertools import combinations, compress, pairwise
from typing import NamedTuple

import pyarrow.compute as pc

from ....common.errors import InputError
from ..cells import matches, texts
from ..options import several
from ..questions import Choice, Question
from ..reading import Reading
from . import column_names as known
from .columns import Columns
from .name_cells import BETWEEN_NAMES, NOBODY
from .splitting import SAMPLE

_MOST_SOURCES = 50
_NO_TIES = (
    "the table may hold no edges: it is not a square matrix, and no two columns name the same "
    "agents"
)


class AgentColumns(NamedTuple):
    source: tuple[int, ...]
    targets: tuple[int, ...]


class Survey(NamedTuple):
    """A column of respondents, and the questions whose answers name them."""

    evident: bool  # false if only plain numbers agree, as they may by chance
    leads: bool  # the header calls them respondents, or each has one row and then answers
    matched: int
    source: tuple[int, ...]
    questions: dict[str, tuple[int, ...]]


def find_agent_columns(columns: Columns, reading: Reading) -> AgentColumns:
    options, names, nominations = reading.options, columns.names, columns.nominations
    source = tuple(columns.find(wanted, "source") for wanted in several(options.source))
    targets = tuple(columns.find(wanted, "target") for wanted in several(options.target))
    if {*source} & {*targets} or len(names) in (len({*source}), len({*targets})):
        raise InputError("source and target name the same column. Choose different columns.")
    if (source and targets) or (options.layout == "lists" and len(nominations) < 2):
        free = [k for k in range(len(names)) if k not in columns.bookkeeping]
        source = source or (next((k for k in free if k not in targets), 0),)
        return AgentColumns(source, targets or tuple(k for k in free if k > source[0]))

    pair, told = columns.pair, bool(source or targets)
    order = dict.fromkeys([*pair[bool(source) :], *columns.could_name_agents, *range(len(names))])
    rest = (k for k in order if k not in source + targets)
    first = AgentColumns(source or (next(rest),), targets or (next(rest),))
    spare = {*columns.could_name_agents, *source, *targets, *pair} ^ {*first.source, *first.targets}
    if options.layout == "edges" or not columns.named:
        return first if told or options.layout else _by_position(columns, first)
    if pair:  # only another column of names can cast doubt on the header
        is_sure = (told and nominations <= {*pair}) or pair[1] in columns.called("target|to")
        is_plain = is_sure or (spare <= {*columns.numeric} and nominations <= {*pair})
    else:
        is_form = columns.called(known.IDENTIFIER) or columns.holds_marks(first.targets[0])
        is_backward = first.targets[0] in columns.called("(your)?name")
        is_plain = not (
            spare or is_backward or nominations > {*first.targets} or (is_form and names[2:])
        )
    if is_plain:
        return first

    surveys = _find_surveys(columns, source, {*nominations, *targets, *pair[1:]})
    if not surveys:
        if told or columns.is_declared:
            return first
        raise ask_for_agent_columns(columns, [first], suggest=False)
    best = surveys[0]
    questions = {"": targets} if targets else best.questions
    is_only = best.leads and not any(it[:3] == best[:3] for it in surveys[1:])
    if not best.evident or not (is_only or best.source + sum(questions.values(), ()) == pair):
        found = [
            AgentColumns(it.source, asked) for it in surveys[:4] for asked in it.questions.values()
        ]
        raise ask_for_agent_columns(columns, found)
    chosen = [True]
    if len(questions) > 1 or (options.relation and not pair):
        chosen = reading.choose_relations(list(questions), columns=columns.described).tolist()
    return AgentColumns(best.source, sum(compress(questions.values(), chosen), ()))


def _find_surveys(columns: Columns, source: tuple[int, ...], named: set[int]) -> list[Survey]:
    """The likeliest first. `named` are the columns that the header or the user calls answers."""
    some = Columns(columns.names, columns.body[:: 1 + len(columns.body) // SAMPLE])
    usable = [k for k in columns.filled if not columns.holds_dates(k)]
    words = [k for k in usable if not columns.holds_values(k)]
    asks = {k: known.question_of(columns.names[k]) or f"column {k + 1}" for k in usable}
    answers = {k: [*map(_pieces, _lower(some, (k,)))] for k in usable}
    pieces = texts(list({piece for cells in answers.values() for cell in cells for piece in cell}))
    scale = min(7, len(some.body) // 2)  # fewer distinct numbers could be ratings
    numbers = [k for k in columns.could_name_agents if len(some.sample[k].unique()) > scale]
    free = [k for k in usable if k not in named][:_MOST_SOURCES]
    full_names = [two[::n] for two in pairwise(k for k in free if k in words) for n in (1, -1)]
    surveys: dict[tuple[str, ...], Survey] = {}  # a form may record a name and also ask for it
    for indices in [source] if source else [*zip(free), *full_names]:
        people, own = pc.utf8_lower(columns.joined(indices)), _lower(some, indices)
        found = {*people.filter(pc.is_in(people, pieces)).unique().to_pylist()}
        rows = {k: zip(answers[k], own, strict=True) for k in usable if k not in indices}
        hits = {k: sum(bool((it & found) - {me}) for it, me in rows[k]) for k in rows}
        drawn = [k for k in hits if hits[k] and k in {*words, *named, *numbers}]
        most = [k for k in drawn if k in words and 2 * hits[k] >= sum(map(bool, answers[k]))]
        evident = [k for k in drawn if k in named or k in most]
        asked = [asks[k] for k in evident + sorted(drawn, key=hits.__getitem__, reverse=True)]
        questions = {text: tuple(k for k in hits if asks[k] == text) for text in asked}
        if questions:
            is_first = indices[0] < min(drawn) and len(people.unique()) == len(people)
            rank = bool(evident), is_first or indices[0] in columns.called(known.RESPONDENT)
            matched = sum(hits[k] for k in evident or drawn)
            surveys.setdefault(own, Survey(*rank, matched, indices, questions))
    return sorted(surveys.values(), key=lambda survey: survey[:3], reverse=True)


def _lower(columns: Columns, indices: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(pc.utf8_lower(columns.joined(indices)).to_pylist())


def _pieces(cell: str) -> set[str]:
    """The names that an answer could be made of."""
    pieces = {cell}.union(*(re.split(marks, cell) for marks in BETWEEN_NAMES))
    return set() if re.fullmatch(NOBODY, cell) else {*map(str.strip, pieces)} - {""}


def _by_position(columns: Columns, first: AgentColumns) -> AgentColumns:
    """Without a header the first two columns are the ends, unless others look as much like them."""
    ends, pairs = first.source + first.targets, list(combinations(columns.filled[:10], 2))
    if len(pairs) < 3:
        return first
    is_block = len(pairs) > 6 or columns.holds_marks(ends[0]) or ends[0] not in columns.numeric
    unlike_agents = matches(columns.sample[ends[1]], r"^([01]|\d*[.,]\d*[1-9]\d*)$")
    if is_block and unlike_agents.sum() > max(2, len(unlike_agents) / 2):
        raise ask_for_agent_columns(columns, [first], suggest=False)
    held = [set(cells.unique().to_pylist()) for cells in columns.sample[: pairs[-1][1] + 1]]
    alike = {(a, b): len(held[a] & held[b]) / len(held[a] | held[b] | {""}) for a, b in pairs}
    once_each = len(held[ends[0]]) == len(columns.body) > 4
    for (a, b), share in sorted(alike.items(), key=lambda item: -item[1]):
        if b not in ends and share >= 0.25:
            if share > 2 * alike[pairs[0]] and min(len(held[a]), len(held[b])) > 2:
                raise ask_for_agent_columns(columns, [AgentColumns((a,), (b,)), first])
            if a in ends and (b not in columns.numeric or (once_each and held[b] <= held[a])):
                raise ask_for_agent_columns(
                    columns, [AgentColumns(first.source, tuple(columns.filled[1:])), first]
                )
    return first


def ask_for_agent_columns(
    columns: Columns, readings: list[AgentColumns], suggest: bool = True
) -> Question:
    choices = []
    for source, targets in readings:
        label = f"The agents in {columns.label(*source)} listen to {columns.label(*targets)}"
        keys = ([*map(columns.key, side)] for side in (source, targets))
        options = dict(zip(("source", "target"), (k if k[1:] else k[0] for k in keys), strict=True))
        choices.append(Choice(label, options))
        after = max(source + targets) + 1
        if suggest and columns.named and after in columns.numeric:
            label += f", with the weights in {columns.label(after)}"
            choices.append(Choice(label, options | {"weight": columns.key(after)}))
    doubt = "the columns can be read in more than one way" if suggest else _NO_TIES
    text = (
        f"{doubt}. Which column holds the listeners, and which holds the agents that they listen "
        "to?"
    )
    return Question(text, choices, choices[0] if suggest else None, columns.described)

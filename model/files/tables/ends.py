"""Which columns of a list hold the ends of its ties: the only reading, or else a question."""

from itertools import combinations, compress
from typing import NamedTuple

from ....common.errors import InputError
from ..cells import matches
from ..options import several
from ..questions import Choice, Question
from ..reading import Reading
from . import column_names as known
from .columns import Columns
from .surveys import Survey, find_surveys

_NO_TIES = "it is no square matrix, and no column names the agents of another: it may hold no ties"


class Ends(NamedTuple):
    source: tuple[int, ...]
    targets: tuple[int, ...]
    declared: bool = False  # by options, or by a header such as source and target
    rivals: "list[Ends] | None" = None  # unless None, this is only the likeliest reading


def find_ends(columns: Columns, reading: Reading) -> Ends:
    options, names = reading.options, columns.names
    source = tuple(columns.find(wanted, "source") for wanted in several(options.source))
    targets = tuple(columns.find(wanted, "target") for wanted in several(options.target))
    if {*source} & {*targets} or len(names) in (len({*source}), len({*targets})):
        raise InputError("source and target name the same column.")
    if source and targets:
        return Ends(source, targets, True)
    if options.layout == "lists" and len(columns.nominations) < 2:
        free = [k for k in range(len(names)) if k not in columns.bookkeeping]
        source = source or (next((k for k in free if k not in targets), 0),)
        return Ends(source, targets or tuple(k for k in free if k > source[0]), True)

    pair, declared = _named_pair(columns)
    order = dict.fromkeys([*pair[bool(source) :], *columns.could_name_agents, *range(len(names))])
    rest = (k for k in order if k not in source + targets)
    told = bool(source or targets or options.layout == "edges")
    first = Ends(source or (next(rest),), targets or (next(rest),), declared or told)
    if not columns.named:
        return first if told else _by_position(columns, first)
    two = {*columns.could_name_agents, *source, *targets, *pair}
    is_form = known.identifier_columns(names) or len(columns.nominations) > 1
    is_plain = pair or len(names) == 2 or not (is_form or any(map(columns.holds_marks, two)))
    is_plain = is_plain and known.plain(names[first.targets[0]]) not in ("name", "yourname")
    is_usual = declared and known.plain(names[pair[1]]) in ("target", "to")
    completes = told and pair and columns.nominations <= {*pair}
    if (len(two) == 2 and is_plain) or is_usual or completes or options.layout == "edges":
        return first

    surveys = find_surveys(columns, source, pair[:1], {*columns.nominations, *targets, *pair[1:]})
    if targets:
        surveys = [it._replace(questions={"": targets}) for it in surveys if it.evident]
    if surveys and _is_only_reading(surveys, columns, pair):
        questions = surveys[0].questions
        if len(questions) > 1 or (options.relation and not known.relation_columns(names)):
            chosen = reading.choose_relations(list(questions), columns=columns.described)
            questions = dict(compress(questions.items(), chosen))
        return Ends(surveys[0].source, sum(questions.values(), ()), first.declared)
    found = [Ends(it.source, answers) for it in surveys[:4] for answers in it.questions.values()]
    if not found and not declared:
        raise ask_for_ends(columns, [first], suggest=False)
    return found[0]._replace(rivals=found[1:]) if found else first


def _named_pair(columns: Columns) -> tuple[tuple[int, ...], bool]:
    """The two columns that the header calls ends, and whether it leaves no doubt."""
    pair = known.end_columns(columns.names) or ()
    sure = bool(known.end_columns(columns.names, surely=True))
    is_false = any(columns.holds_dates(k) or (columns.holds_marks(k) and not sure) for k in pair)
    return ((), False) if is_false else (pair, sure)


def _is_only_reading(surveys: list[Survey], columns: Columns, pair: tuple[int, ...]) -> bool:
    """A list whose header names both ends, or a form with one column of respondents."""
    best, names = surveys[0], columns.names
    answers = sum(best.questions.values(), ())
    leads = best.source[0] < min(answers) or best.source[0] in known.respondent_columns(names)
    ties = (it.source[0] for it in surveys[1:] if it[:3] == best[:3] and it.once_each)
    rivals = (k for k in ties if k in columns.could_name_agents and k not in best.source + answers)
    is_form = best.once_each and leads and all(columns.copies(k, best.source) for k in rivals)
    return best.evident and (is_form or best.source + answers == pair)


def _by_position(columns: Columns, first: Ends) -> Ends:
    """Without a header the first two columns are the ends, unless others look more like them."""
    ends, pairs = first.source + first.targets, list(combinations(columns.filled[:10], 2))
    if len(pairs) < 3:
        return first
    is_block = len(pairs) > 6 or columns.holds_marks(ends[0]) or ends[0] not in columns.numeric
    unlike_agents = matches(columns.sample[ends[1]], r"^([01]|\d*[.,]\d*[1-9]\d*)$")
    if is_block and unlike_agents.sum() > max(2, len(unlike_agents) / 2):
        raise ask_for_ends(columns, [first], suggest=False)
    held = [set(cells.unique().to_pylist()) for cells in columns.sample[: pairs[-1][1] + 1]]
    alike = {(a, b): len(held[a] & held[b]) / len(held[a] | held[b] | {""}) for a, b in pairs}
    for (a, b), share in sorted(alike.items(), key=lambda item: -item[1]):
        if b not in ends and share >= 0.25:
            if share > 2 * alike[pairs[0]] and min(len(held[a]), len(held[b])) > 2:
                return Ends((a,), (b,), rivals=[first])
            if a in ends and not columns.holds_values(b):
                return Ends(first.source, tuple(columns.filled[1:]), rivals=[first])
    return first


def ask_for_ends(columns: Columns, readings: list[Ends], suggest: bool = True) -> Question:
    choices = []
    for source, targets, _, _ in readings:
        label = f"Those in {columns.label(*source)} listen to {columns.label(*targets)}"
        keys = ([*map(columns.key, side)] for side in (source, targets))
        options = dict(zip(("source", "target"), (k if k[1:] else k[0] for k in keys), strict=True))
        choices.append(Choice(label, options))
        after = max(source + targets) + 1
        if suggest and columns.named and after in columns.numeric:
            label += f", with the weights in {columns.label(after)}"
            choices.append(Choice(label, options | {"weight": columns.key(after)}))
    doubt = "its columns can be read in more than one way" if suggest else _NO_TIES
    text = f"{doubt}. Which column holds the listeners, and which those they listen to?"
    return Question(text, choices, choices[0] if suggest else None, columns.described)

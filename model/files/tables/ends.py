"""Which columns of a list hold the ends of its ties: the only reading, or else a question."""

from itertools import combinations
from typing import NamedTuple

from ....common.errors import InputError
from ..cells import matches
from ..options import several
from ..questions import Choice, Question
from ..reading import Reading
from . import column_names as known
from .columns import Columns
from .surveys import Survey, find_surveys


class Ends(NamedTuple):
    source: tuple[int, ...]
    targets: tuple[int, ...]
    declared: bool = False  # by options, or by a header such as source and target
    rivals: "list[Ends] | None" = None  # unless None, this is only the likeliest reading


def find_ends(columns: Columns, reading: Reading) -> Ends:
    options, names = reading.options, columns.names
    source = tuple(columns.find(wanted, "source") for wanted in several(options.source))
    targets = tuple(columns.find(wanted, "target") for wanted in several(options.target))
    if {*source} & {*targets}:
        raise InputError("source and target name the same column.")
    if source and targets:
        return Ends(source, targets, True)
    # Under a name such as Friend, ones and zeros say whether a pair are friends, not who is.
    named = {k for k in known.nomination_columns(names) if not columns.holds_marks(k)}
    pair = known.end_columns(names) or ()
    declared = bool(known.end_columns(names, surely=True))
    if any(columns.holds_dates(k) or (columns.holds_marks(k) and not declared) for k in pair):
        pair, declared = (), False
    free = [k for k in columns.filled if not columns.named or not columns.is_bookkeeping(k)]
    if options.layout == "lists" and len(named) < 2:
        source = source or (next((k for k in free if k not in targets), 0),)
        return Ends(source, targets or tuple(k for k in free if k > source[0]), True)

    weights = known.weight_columns(names)
    free = [k for k in free if not (k in weights and columns.holds_values(k))]
    free = free[:2] + [k for k in free[2:] if not columns.holds_marks(k)]
    rest = [
        k for k in dict.fromkeys([*pair[bool(source) :], *free, 0, 1]) if k not in source + targets
    ]
    told = bool(source or targets or options.layout == "edges")
    first = Ends(source or (rest.pop(0),), targets or (rest[0],), declared or told)
    if not columns.named:
        return first if told else _by_position(columns, first)
    is_swapped = not pair and first.targets[0] in known.respondent_columns(names)
    is_swapped &= first.source[0] not in known.respondent_columns(names)
    is_tagged = not pair and len(columns.filled) > 2 and known.identifier_columns(names)
    is_marked = len(columns.filled) > 2 and columns.holds_marks(first.targets[0]) and not declared
    if len({*free, *source, *targets, *pair}) == 2 and not (is_swapped or is_tagged or is_marked):
        return first
    is_half_told = bool(source or targets) and {*source, *targets, *named} <= {*pair}
    is_usual = declared and known.plain(names[pair[1]]) in ("target", "to")
    if options.layout == "edges" or is_half_told or is_usual:
        return first

    surveys = find_surveys(columns, source, {*named, *targets, *pair[1:]} - {*source})
    if targets:
        surveys = [it._replace(questions={"": targets}) for it in surveys if it.evident]
    if surveys and _is_only_reading(surveys, columns, pair):
        questions = surveys[0].questions
        if len(questions) > 1 or (options.relation and not known.relation_columns(names)):
            chosen = reading.choose_relations(list(questions), columns=columns.described)
            questions = {q: questions[q] for q, keep in zip(questions, chosen, strict=True) if keep}
        return Ends(surveys[0].source, sum(questions.values(), ()), first.declared)
    found = [Ends(it.source, answers) for it in surveys[:4] for answers in it.questions.values()]
    if not found and not declared:
        raise ask_for_ends(columns, [first], suggest=False)
    return found[0]._replace(rivals=found[1:]) if found else first


def _is_only_reading(surveys: list[Survey], columns: Columns, pair: tuple[int, ...]) -> bool:
    """A list whose header names both ends, or a form with one column of respondents."""
    best, names = surveys[0], columns.names
    answers = sum(best.questions.values(), ())
    leads = best.source[0] < min(answers) or best.source[0] in known.respondent_columns(names)
    return (
        best.evident
        and ((best.once_each and leads) or best.source + answers == pair)
        and not any(
            rival[:3] == best[:3] and not columns.copies(k, columns.joined(best.source))
            for rival in surveys[1:]
            if (k := rival.source[0]) not in best.source + answers and not columns.is_bookkeeping(k)
        )
    )


def _by_position(columns: Columns, first: Ends) -> Ends:
    """Without a header the first two columns are the ends, unless others look more like them."""
    width, ends = len(columns.filled), first.source + first.targets
    if width < 3:
        return first
    seconds = columns.sample[ends[1]]
    is_block = width > 4 or columns.holds_marks(ends[0]) or not columns.holds_values(ends[0])
    if (
        is_block
        and len(seconds) > 2
        and matches(seconds, r"^([01]|\d*[.,]\d*[1-9]\d*)$").mean() > 0.5
    ):
        raise ask_for_ends(columns, [first], suggest=False)
    held = {k: set(columns.sample[k].unique().to_pylist()) for k in columns.filled[:10]}
    alike = {
        (a, b): len(held[a] & held[b]) / len(held[a] | held[b] | {""})
        for a, b in combinations(held, 2)
    }
    for (a, b), share in sorted(alike.items(), key=lambda item: -item[1]):
        if b not in ends and share >= 0.25:
            if share > 2 * alike[ends[0], ends[1]] and min(len(held[a]), len(held[b])) > 2:
                return Ends((a,), (b,), rivals=[first])
            if a in ends and not columns.holds_values(b):
                return Ends(first.source, tuple(columns.filled[1:]), rivals=[first])
    return first


def ask_for_ends(columns: Columns, readings: list[Ends], suggest: bool = True) -> Question:
    choices = []
    for source, targets, _, _ in readings:
        label = f"Those in {columns.label(*source)} listen to {columns.label(*targets)}"
        options = {"source": columns.keys(source), "target": columns.keys(targets)}
        choices.append(Choice(label, options))
        after = max(source + targets) + 1
        is_free = suggest and after in columns.filled and not columns.is_bookkeeping(after)
        if is_free and columns.named and columns.holds_values(after):
            label += f", with the weights in {columns.label(after)}"
            choices.append(Choice(label, options | {"weight": columns.key(after)}))
    doubt = "its columns can be read in more than one way"
    if not suggest:
        doubt = (
            "it is no square matrix, and no column names the agents of another: it may hold no ties"
        )
    text = f"{doubt}. Which column holds the listeners, and which those they listen to?"
    return Question(text, choices, choices[0] if suggest else None, columns.described)

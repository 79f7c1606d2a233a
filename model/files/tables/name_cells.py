"""The cells of a list that name agents: who is meant, and who is nobody."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....common.arrays import Flags, Integers
from ....common.words import counted, some_of
from ..assembling import Ties
from ..cells import Texts, is_filled, mask, matches, texts
from ..labels import label_agents
from ..questions import ask_if_nobody
from ..reading import Reading
from ..values import is_number
from .splitting import SAMPLE

# The second kind also occurs within a name, as in "Lee, Ann", so it is tried on what is left.
BETWEEN_NAMES = ("[;|\n\u2028\u250b]", "[,/&+\u3001\uff0c]| (?:and|und|et|y) ")
NOBODY = "na|nan|null|#?n/a|<na>|none|nobody|no[ -]?one|niemand|keiner?|personne|nadie|[-.?\u2013]+"
_PERHAPS_NOBODY = r"\b(nobody|no one|none|not|don.?t|idk)\b|^(no|me|all|0|-\d+|99+)$|[(?]|(\S+ ){4}"


class Named(NamedTuple):
    """Row r is that of node `listeners[r]`. The `lines` of the ties are their rows, from 0."""

    ties: Ties
    listeners: Integers
    once_each: bool  # it is a survey, and nobody has two rows
    is_form: bool  # a respondent's row may name several
    has_codes: bool


def name_agents(
    listeners: Texts,
    answers: Texts,
    rows: Integers,
    reading: Reading,
    survey: bool | None,
    has_lists: bool = False,
) -> Named:
    """Nodes come in the file's order. If `survey` is None, it is one if each has one row."""
    n_rows, notes = len(listeners), reading.report.notes
    if matches(listeners[:SAMPLE], ",").all():  # Lee, Ann, Roy, Bob
        answers = pc.replace_substring_regex(answers, "([^,;]+,[^,;]+),", r"\1;")
    encoded = pa.concat_arrays([listeners, answers]).dictionary_encode()
    written, codes = encoded.dictionary, encoded.indices.to_numpy()
    listens = np.bincount(codes[:n_rows], minlength=len(written)) > 0
    once_each = bool(listens.sum() == n_rows)
    is_survey = once_each if survey is None else survey
    marks = (*BETWEEN_NAMES, " +") if once_each or survey or has_lists else (BETWEEN_NAMES[0], ",")
    for mark in marks:
        if (listed := _lists_names(written, listens, mark)[codes[n_rows:]]).any():
            marked = pc.if_else(listed, pc.replace_substring_regex(answers, mark, "\0"), answers)
            split = pc.split_pattern(marked, "\0")
            answers = pc.utf8_trim_whitespace(split.flatten())
            rows = rows[pc.list_parent_indices(split).to_numpy()]
            return name_agents(listeners, answers, rows, reading, survey, has_lists=True)
    if has_lists:
        notes.append("Split the cells that list several names.")
    nobody = _means_nobody(written, listens, is_survey, reading)
    if gaps := written.filter(nobody).to_pylist():
        notes.append(
            f"Left out {counted(nobody[codes].sum(), 'cell')} without an agent: {some_of(gaps)}."
        )
    kept = ~nobody & is_filled(written)
    if not kept.all():
        rows, codes = rows[kept[codes[n_rows:]]], (np.cumsum(kept) - 1)[codes[kept[codes]]]
    nodes, codes = label_agents(written.filter(kept), codes, rows, is_survey, reading)
    absent = np.flatnonzero(np.bincount(codes[:n_rows], minlength=len(nodes)) == 0)
    if is_survey and len(absent):
        notes.append(
            "These agents are named, but have no row: "
            f"{some_of([nodes[k] for k in absent.tolist()])}."
        )
    ties = Ties(nodes, codes[rows], codes[n_rows:], rows)
    once_each = is_survey and len(nodes) - len(absent) == n_rows
    is_form = bool(survey or (survey is None and (np.diff(rows) == 0).any()))
    return Named(ties, codes[:n_rows], once_each, is_form, bool({*gaps} & {*reading.codes}))


def _lists_names(written: Texts, listens: Flags, mark: str) -> Flags:
    """Forms put all the boxes that someone ticked in one cell: `Ann, Bob` or `Ann;Bob`."""
    listed = ~listens
    listed[listed] = matches(written.filter(listed), mark)
    if listed.any():
        listed &= ~mask(pc.is_in(pc.utf8_lower(written), texts(["n/a", "#n/a"])))
        some = pc.utf8_lower(written.filter(listed)[: 10 * SAMPLE])
        pieces = pc.utf8_trim_whitespace(pc.split_pattern_regex(some, mark).flatten())
        are_people = mask(pc.is_in(pieces, pc.utf8_lower(written.filter(listens))))
        is_strict = mark == " +" and not is_number(pieces).all()  # most full names hold a space
        listed &= (len(some) > 1 and are_people.all()) if is_strict else are_people.any()
    return listed


def _means_nobody(written: Texts, listens: Flags, is_survey: bool, reading: Reading) -> Flags:
    """Whoever has a row of her own is an agent, even if she is called NA."""
    strange = ~listens & is_filled(written)
    strangers, people = written.filter(strange), written.filter(listens)
    nobody, numbered = matches(strangers, f"^({NOBODY})$"), is_number(people[:SAMPLE]).all()
    doubtful = matches(strangers, "^(?-i:Nan?)$" if is_survey else "^(nan?|null)$") & ~numbered
    nobody &= ~doubtful & (numbered or is_survey or reading.options.missing is None)
    if is_survey and len(strangers):
        doubtful |= matches(strangers, _PERHAPS_NOBODY) | _share_words(strangers, people)
    if reading.options.missing is None and (names := strangers.filter(doubtful & ~nobody)):
        raise ask_if_nobody(names.to_pylist(), "some names have no row, and may mean nobody")
    strange[strange] = nobody | mask(pc.is_in(strangers, texts(reading.codes)))
    return strange


def _share_words(strangers: Texts, people: Texts) -> Flags:
    """Such as "sometimes Ann" where Ann answered, or "Ann" where Ann Lee did."""
    words, others = pc.utf8_split_whitespace(strangers), pc.utf8_split_whitespace(people).flatten()
    holders = pc.list_parent_indices(words).filter(pc.is_in(words.flatten(), people))
    return np.isin(np.arange(len(strangers)), holders) | mask(pc.is_in(strangers, others))

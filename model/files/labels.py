"""From the names in a file to node labels."""

import unicodedata
from collections import Counter
from collections.abc import Hashable
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.arrays import Integers
from ...common.words import counted, quote, some_of
from .cells import Texts, matches, texts
from .questions import ask, ask_if_nobody
from .reading import Reading
from .report import Report
from .values import is_number

_INTEGER = r"^(0|-?[1-9]\d{0,17})$"
# How pandas, NumPy and R write a whole number that they hold as a float.
_WHOLE_FLOAT = r"^((0|[1-9]\d{0,14})(\.0+)?|\d(\.\d+)?e\+(0?\d|1[0-4]))$"


def composed(name: object, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """macOS stores an accent apart from its letter; the name is the same."""
    text = str(name)
    # Normalising takes quadratic time on a long run of accents.
    return unicodedata.normalize(form, text) if len(text) < 500 else text


def tidy(name: str) -> str:
    """One spelling for names that look the same: composed accents and plain single spaces."""
    return " ".join(composed(name).split())


def as_labels(names: list[str]) -> tuple[Hashable, ...]:
    """Integers if every name is one. A single name like 007 keeps them all as text."""
    return tuple(map(int, names)) if matches(texts(names), _INTEGER).all() else tuple(names)


def _number_names(written: Texts) -> tuple[tuple[Hashable, ...], Integers]:
    """The labels for some distinct names, and the position of each name among them.

    Numbers are sorted; other names keep their order.
    """
    numbers = None
    if matches(written, _INTEGER).all():
        numbers = pc.cast(written, pa.int64()).to_numpy()
    elif matches(written, _WHOLE_FLOAT).all():
        floats = pc.cast(written, pa.float64()).to_numpy()
        numbers = floats.astype(np.int64) if (floats == np.floor(floats)).all() else None
    if numbers is not None:
        distinct, position = np.unique(numbers, return_inverse=True)
        return tuple(distinct.tolist()), position
    tidied = texts([tidy(name) for name in written.to_pylist()]).dictionary_encode()
    position = tidied.indices.to_numpy().astype(np.int64)
    return tuple(tidied.dictionary.to_pylist()), position


def choose_labels(ids: list[str], labels: list[str], report: Report) -> tuple[Hashable, ...]:
    """Labels for nodes that have an id and perhaps a name. Namesakes stay apart."""
    names = [tidy(label) or node for node, label in zip(ids, labels, strict=True)]
    uses = Counter(names)
    if len(uses) < len(names):
        repeated = [name for name, times in uses.items() if times > 1]
        apart = [
            f"{name} ({node})" if uses[name] > 1 else name
            for node, name in zip(ids, names, strict=True)
        ]
        if 2 * len(uses) <= len(names) or len(set(apart)) < len(apart):
            report.notes.append("The nodes are named by their ids, because their labels repeat.")
            return as_labels(ids)
        report.notes.append(
            f"Added the id to {counted(len(repeated), 'label')} that several nodes share: "
            f"{some_of(repeated)}."
        )
        names = apart
    return as_labels(names)


def label_agents(
    written: Texts, codes: Integers, rows: Integers, is_survey: bool, reading: Reading
) -> tuple[tuple[Hashable, ...], Integers]:
    """The nodes of a list, in the order in which it names them, and the node for each code.

    `codes` point into `written`: first each row's listener, then those named in `rows`.
    """
    reading.caps.check(agents=len(written))
    nodes, position = _number_names(written)
    codes, n_rows = position[codes], len(codes) - len(rows)
    if not isinstance(nodes[0], str):
        return nodes, codes
    words = written.filter(~is_number(written))
    few = len(written) // 4 if is_survey else min(2, len(written) // 4)
    if reading.options.missing is None and 0 < len(words) <= few:
        raise ask_if_nobody(words.to_pylist(), "a few names are not numbers like the rest")
    first_seen = np.full(len(nodes), 2 * n_rows)
    np.minimum.at(first_seen, codes, np.concatenate([2 * np.arange(n_rows), 2 * rows + 1]))
    order = np.argsort(first_seen, kind="stable")
    nodes, codes = tuple(nodes[k] for k in order.tolist()), np.argsort(order)[codes]
    return _merge_spellings(nodes, codes, n_rows, is_survey, reading)


def _merge_spellings(
    nodes: tuple[Hashable, ...], codes: Integers, n_rows: int, is_survey: bool, reading: Reading
) -> tuple[tuple[Hashable, ...], Integers]:
    """Names that differ only in case or a final stop. An answer means the respondent so spelt."""
    merge = reading.options.ignore_case
    keys = [composed(node, "NFKC").casefold().rstrip(".") for node in nodes]
    if merge is False or len(set(keys)) == len(nodes):
        return nodes, codes
    respondents = [] if merge else np.unique(codes[:n_rows]).tolist()
    first = {keys[index]: index for index in respondents}
    is_clear = merge or (is_survey and len(first) == len(respondents))
    leaders = np.array([first.setdefault(key, index) for index, key in enumerate(keys)])
    second = int((leaders != np.arange(len(nodes))).argmax())
    pair = f"{quote(nodes[leaders[second]])} and {quote(nodes[second])}"
    if not is_clear:
        answers = {"One agent": True, "Different agents": False}
        raise ask(
            f"some names differ only in capital letters or a final full stop, such as {pair}. Are "
            "they one agent?",
            "ignore_case",
            answers,
        )
    merged = counted(len(nodes) - len(first), "spelling")
    reading.report.notes.append(f"Merged {merged}, such as {pair}.")
    kept = pa.array(leaders).dictionary_encode()
    return tuple(nodes[k] for k in kept.dictionary.to_pylist()), kept.indices.to_numpy()[
        codes
    ].astype(int)

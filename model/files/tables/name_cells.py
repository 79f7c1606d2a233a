"""The cells of a list that name agents: who is meant, and who is nobody."""

from collections.abc import Hashable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....common.arrays import Flags, Integers
from ....common.words import counted, quote, some_of
from ..assembling import Reading
from ..cells import Grid, Texts, is_filled, mask, matches, texts
from ..labels import number_names, settle_lookalikes
from ..options import option
from ..values import is_number
from .header import Header
from .splitting import SAMPLE
from .weight_column import column_name

_NOBODY = r"^(na|n/a|#n/a|<na>|nan|null|none|nobody|no one|-|\.)$"


def check_listeners(
    body: Grid, listeners: Texts, names: list[str], source: int, reading: Reading
) -> None:
    gaps = texts(["", "-", "---", "#N/A", "<NA>", reading.options.missing or ""])
    body.refuse(mask(pc.is_in(listeners, gaps)), f"names nobody in {column_name(names, source)}.")
    if names[source]:
        same = mask(pc.equal(listeners, names[source]))
        same[same] = mask(pc.equal(body[same].column(len(names) - 1), names[-1]))
        body.refuse(same, "repeats the header. Delete it.")


def split_answers(
    respondents: Texts, answers: Texts, header: Header, reading: Reading
) -> tuple[Integers, Texts]:
    """Forms put all the boxes that someone ticked in one cell: `Ann, Bob` or `Ann;Bob`."""
    whole = np.arange(len(answers))
    if not header.names or not matches(answers[: 10 * SAMPLE], "[,;]").any():
        return whole, answers
    mark = ";" if matches(answers, ";").any() else ","
    listed = mask(pc.match_substring(answers, mark)) & ~mask(pc.is_in(answers, respondents))
    pieces = pc.utf8_trim_whitespace(pc.split_pattern(answers.filter(listed), mark).flatten())
    if not mask(pc.is_in(pieces, respondents)).any():
        return whole, answers
    marked = pc.if_else(listed, pc.replace_substring(answers, mark, "\0"), answers)
    split = pc.split_pattern(marked, "\0")
    reading.report.notes.append(f"Split {counted(int(listed.sum()), 'cell')} into several names.")
    return pc.list_parent_indices(split).to_numpy(), pc.utf8_trim_whitespace(split.flatten())


def number_ends(
    listeners: Texts, speakers: Texts, rows: Integers, reading: Reading, gaps_are_nobody: bool
) -> tuple[tuple[Hashable, ...], tuple[Integers, Integers], Flags]:
    """The nodes; the node of each row's listener and of each named speaker; who is named.

    `rows` gives the row of each speaker. Nodes come in the order in which the file names them.
    """
    named = is_filled(speakers) & ~_means_nobody(
        listeners, speakers, rows, reading, gaps_are_nobody
    )
    if not named.all():
        speakers, rows = speakers.filter(named), rows[named]
    n_rows = len(listeners)
    names = pa.concat_arrays([listeners, speakers])
    nodes, codes = number_names(names, reading.caps)
    if isinstance(nodes[0], str):
        first_seen = np.full(len(nodes), 2 * n_rows)
        np.minimum.at(first_seen, codes, np.concatenate([2 * np.arange(n_rows), 2 * rows + 1]))
        order = np.argsort(first_seen, kind="stable")
        nodes, codes = tuple(nodes[k] for k in order.tolist()), np.argsort(order)[codes]
        nodes, codes = settle_lookalikes(nodes, codes, reading.options.ignore_case, reading.report)
        _mention_odd_name(nodes, reading)
    return nodes, (codes[:n_rows], codes[n_rows:]), named


def _means_nobody(
    listeners: Texts, speakers: Texts, rows: Integers, reading: Reading, always: bool
) -> Flags:
    """NA is a person if she has a row of her own, and nobody among numbers or nominations."""
    report, missing = reading.report, reading.options.missing
    if missing is not None:
        gaps = [missing]
    else:
        words = speakers.filter(~mask(pc.ascii_is_decimal(speakers))).unique()
        gaps = words.filter(matches(words, _NOBODY)).to_pylist()
        gaps = [
            gap
            for gap in gaps
            if not (mask(pc.equal(listeners, gap))[rows] & mask(pc.not_equal(speakers, gap))).any()
        ]
        if gaps and not always and not is_number(listeners[:SAMPLE]).all():
            report.cautions.append(
                f"{quote(gaps[0])} was read as an agent. If it means nobody, say "
                f"{option('missing', gaps[0])}."
            )
            gaps = []
    if not gaps:
        return np.zeros(len(speakers), dtype=bool)
    nobody = mask(pc.is_in(speakers, texts(gaps)))
    report.notes.append(f"Read {some_of(gaps)} as nobody in {counted(int(nobody.sum()), 'cell')}.")
    return nobody


def _mention_odd_name(nodes: tuple[Hashable, ...], reading: Reading) -> None:
    names = texts([str(node) for node in nodes])
    words = names.filter(~is_number(names))
    if 0 < len(words) <= min(2, len(nodes) // 4):
        odd = some_of(words.to_pylist())
        reading.report.cautions.append(f"Every agent is a number but {odd}, perhaps by a slip.")

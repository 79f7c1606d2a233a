"""Lists of ties: one a row, or a respondent and everyone she names."""

import re
from collections.abc import Hashable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...agents import InputError
from . import columns as known
from .grid import SPACE, Grid, Indices, Mask, Texts, is_filled, mask, matches, texts
from .header import Header
from .labels import mention_lookalikes, number_names
from .options import option
from .report import count, quote, some
from .tables import SAMPLE
from .ties import Reading, Ties, declared_direction
from .values import could_be_times, is_missing, is_number, is_value, read_numbers
from .weights import column_name, find_weights

_MOST_COLUMNS = 100
_NOBODY = r"^(na|n/a|#n/a|<na>|nan|null|none|nobody|no one|-|\.)$"


def read_list(header: Header, reading: Reading, konect: bool = False) -> Ties:
    body, options = header.body, reading.options
    if not len(body):
        raise InputError("it has a header but no ties.")
    chosen = known.nomination_columns(header.names)
    if options.layout == "lists" or (chosen and not options.layout and options.target is None):
        return _read_nominations(header, chosen, reading)
    return _read_edges(header, reading, konect)


def _read_edges(header: Header, reading: Reading, konect: bool) -> Ties:
    body, report = header.body, reading.report
    names = _check_widths(header, konect)
    source, target = _find_ends(names, body, reading)
    listeners, speakers = body.column(source), body.column(target)
    body.refuse(~is_filled(listeners), f"names nobody in {column_name(names, source)}.")
    rows, speakers = _split_answers(listeners, speakers, header, reading)
    nodes, ends, named = _number_ends(listeners, speakers, rows, reading, gaps_are_nobody=False)
    tied = rows[named]
    alone = np.ones(len(body), dtype=bool)
    alone[tied] = False
    _check_lone_rows(body, alone, source, ends, reading)
    ties = Ties(nodes, ends[0][tied], ends[1], body.lines[tied])

    others = [k for k in range(min(len(names), _MOST_COLUMNS)) if k not in (source, target)]
    others = [k for k in others if is_filled(body.column(k)).any() or reading.options.weight]
    report.format = "edge list"
    who = f"{column_name(names, source)} listens to {column_name(names, target)}"
    report.direction = f"not declared, so directed: {who}"
    for k in set(known.direction_columns(names)) & set(others):
        if (undirected := _read_direction(body, k, names[k], alone)) is not None:
            ties.undirected = undirected[tied]
            report.direction = declared_direction(ties.undirected, column_name(names, k))
            others.remove(k)
    if reading.options.target is None and known.plain(names[target]) not in ("target", "to"):
        _refuse_more_agents(body, names, others, listeners)
    weights = find_weights(body, names, others, ties, reading, konect)
    if weights is not None:
        body.refuse(alone & (np.abs(weights) > 0), "has a weight, but only one end of a tie.")
        ties.weights = weights[tied]
    return ties


def _check_widths(header: Header, konect: bool) -> list[str]:
    """The name of every column, empty where it has none."""
    body = header.body
    full = body.used[body.used > 1]
    if not full.size and len(header.names) < 2:
        raise InputError(
            f"line {body.lines[0]} ({quote(body.text(0))}) and the rest have one column, but a tie "
            f"needs two. If something else separates them, give it as {option('separator', ...)}."
        )
    remedy = f"If each row is an agent and all she listens to, say {option('layout', 'lists')}."
    if body.separator == SPACE:
        remedy = f"Put names that hold spaces in quotes. {remedy}"
    if header.names:
        width = len(header.names)
        body.refuse(body.used > width, f"has more cells than the {width} that the header names.")
        if body.separator == SPACE:
            body.refuse((body.widths > 1) & (body.widths < width), f"lacks a cell of the {width}.")
        return header.names
    if not konect:
        widths = body.widths[body.used > 1]
        usual = int(np.bincount(widths).argmax())
        odd = (body.used > usual) | ((body.used > 1) & (body.widths < min(usual, full.max())))
        body.refuse(odd, f"does not have {usual} cells like the other rows. {remedy}")
    return [""] * int(full.max())


def _find_ends(names: list[str], body: Grid, reading: Reading) -> tuple[int, int]:
    options = reading.options
    source, target = (
        None if wanted is None else known.find_column(wanted, names, argument)
        for argument, wanted in (("source", options.source), ("target", options.target))
    )
    usual = known.end_columns(names) or ()
    skipped = known.bookkeeping_columns(names) + known.weight_columns(names) if any(names) else []
    if len(names) > 2 and known.plain(names[0]) == "id" and _numbers_rows(body):
        skipped.append(0)
    filled = [k for k in range(min(len(names), 10)) if is_filled(body.column(k)).any()]
    free = [k for k in filled if k not in skipped]
    order = list(dict.fromkeys([*usual, *(free if len(free) > 1 else filled), 0, 1]))
    if source is None:
        source = next(k for k in order if k != target)
    if target is None:
        target = usual[1] if usual and usual[1] != source else next(k for k in order if k != source)
    if source == target:
        raise InputError("source and target name the same column.")
    if not any(names) and len(names) > 2 and options.source is None:
        _refuse_time_first(body)
    return source, target


def _numbers_rows(body: Grid) -> bool:
    """Whether the first column counts the rows, beside two columns of names."""
    sample = body[:SAMPLE]
    return bool(is_number(sample.column(0)).all() and not is_number(sample.column(1)).any())


def _refuse_time_first(body: Grid) -> None:
    """Contact logs put the time before the two people."""
    first, second, third = (body[: 10 * SAMPLE].column(k) for k in range(3))
    if mask(pc.is_in(first, second)).any() or mask(pc.is_in(third, second)).mean() < 0.3:
        return
    is_date = matches(first, r"^\d{1,4}[-/.]\d\d?[-/.]\d").all()
    is_whole = matches(first, r"^\d+$").all()
    if is_date or (is_whole and could_be_times(read_numbers(first, str))):
        raise InputError(
            "column 1 looks like a time, with the agents in columns 2 and 3. If so, say "
            f"{option('source', 2)} and {option('target', 3)}; if not, {option('source', 1)}."
        )


def _refuse_more_agents(body: Grid, names: list[str], others: list[int], agents: Texts) -> None:
    for k in others:
        cells = body[:SAMPLE].column(k)
        cells = cells.filter(~is_missing(cells))
        if len(cells) and not is_number(cells).any() and mask(pc.is_in(cells, agents)).mean() > 0.5:
            raise InputError(
                f"{column_name(names, k)} names agents too. If each row is an agent and all she "
                f"listens to, say {option('layout', 'lists')}. Otherwise choose two columns with "
                f"{option('source', ...)} and {option('target', ...)}."
            )


def _read_direction(body: Grid, index: int, name: str, alone: Mask) -> Mask | None:
    """Which rows are undirected, if the column says so as Gephi's Type does."""
    cells = body.column(index)
    one_way, both = "directed", "undirected|mutual"
    if known.plain(name) == "directed":
        one_way, both = "true|yes|1", "false|no|0"
    encoded = cells.dictionary_encode()
    directed, undirected = (
        matches(encoded.dictionary, f"^({words})$")[encoded.indices.to_numpy()]
        for words in (one_way, both)
    )
    declared = directed | undirected
    # A Type column may instead hold kinds of tie, one of which happens to be "mutual".
    if not (declared.all() or matches(encoded.dictionary, "^(un)?directed$").any()):
        return None
    body.refuse(~declared & ~alone & is_filled(cells), "has a type other than (un)directed.")
    return undirected


def _read_nominations(header: Header, chosen: list[int], reading: Reading) -> Ties:
    body, names, options = header.body, header.names, reading.options
    cells, rows, columns = body.flat()
    if names:
        body.refuse(body.used > len(names), "has more cells than the header names.")
    skipped = [*chosen, *known.bookkeeping_columns(names)]
    free = [k for k in range(len(names)) if k not in skipped] or [0]
    source = free[0]
    if options.source is not None:
        source = known.find_column(options.source, names or [""] * body.used.max(), "source")
    elif chosen:
        # Of an id and a name, the respondent's column is the one that the answers draw on.
        answers = cells.filter(np.isin(columns, chosen) & is_filled(cells))
        source = max(free[:20], key=lambda k: mask(pc.is_in(answers, body.column(k))).sum())
    wanted = np.isin(columns, chosen) if chosen else (columns > source) & ~np.isin(columns, skipped)
    listeners = body.column(source)
    body.refuse(~is_filled(listeners), "does not say whose answers these are.")
    answered, speakers = _split_answers(listeners, cells.filter(wanted), header, reading)
    rows = rows[wanted][answered]
    nodes, ends, named = _number_ends(listeners, speakers, rows, reading, gaps_are_nobody=True)
    if 0 in nodes and 0 not in {nodes[k] for k in ends[0].tolist()}:
        reading.report.cautions.append(
            f"0 was read as an agent. If it means nobody, say {option('missing', '0')}."
        )
    report = reading.report
    report.format = "lists of nominations"
    report.direction = "not declared, so directed: each row listens to those that it names"
    used = {source, *np.unique(columns[wanted]).tolist()}
    if ignored := [name for k, name in enumerate(names) if name and k not in used]:
        report.notes.append(f"Ignored {count(len(ignored), 'column')}: {some(ignored)}.")
    return Ties(nodes, ends[0][rows[named]], ends[1], body.lines[rows[named]])


def _split_answers(
    respondents: Texts, answers: Texts, header: Header, reading: Reading
) -> tuple[Indices, Texts]:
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
    reading.report.notes.append(f"Split {count(int(listed.sum()), 'cell')} into several names.")
    return pc.list_parent_indices(split).to_numpy(), pc.utf8_trim_whitespace(split.flatten())


def _number_ends(
    listeners: Texts, speakers: Texts, rows: Indices, reading: Reading, gaps_are_nobody: bool
) -> tuple[tuple[Hashable, ...], tuple[Indices, Indices], Mask]:
    """The nodes; the node of each row's listener and of each named speaker; who is named.

    `rows` gives the row of each speaker. Nodes come in the order in which the file names them.
    """
    named = is_filled(speakers) & ~_means_nobody(listeners, speakers, reading, gaps_are_nobody)
    if not named.all():
        speakers, rows = speakers.filter(named), rows[named]
    n_rows = len(listeners)
    nodes, codes = number_names(pa.concat_arrays([listeners, speakers]), reading.caps)
    if isinstance(nodes[0], str):
        first_seen = np.full(len(nodes), 2 * n_rows)
        np.minimum.at(first_seen, codes, np.concatenate([2 * np.arange(n_rows), 2 * rows + 1]))
        order = np.argsort(first_seen, kind="stable")
        nodes, codes = tuple(nodes[k] for k in order.tolist()), np.argsort(order)[codes]
        mention_lookalikes(nodes, reading.report)
        _mention_odd_name(nodes, reading)
    return nodes, (codes[:n_rows], codes[n_rows:]), named


def _means_nobody(listeners: Texts, speakers: Texts, reading: Reading, always: bool) -> Mask:
    """NA is a person if she has a row of her own, and nobody among numbers or nominations."""
    report, missing = reading.report, reading.options.missing
    if missing is not None:
        gaps = [missing]
    else:
        words = speakers.filter(~mask(pc.ascii_is_decimal(speakers))).unique()
        gaps = words.filter(matches(words, _NOBODY)).to_pylist()
        gaps = [gap for gap in gaps if not mask(pc.equal(listeners, gap)).any()]
        if gaps and not always and not is_number(listeners[:SAMPLE]).all():
            report.cautions.append(
                f"{quote(gaps[0])} was read as an agent. If it means nobody, say "
                f"{option('missing', gaps[0])}."
            )
            gaps = []
    if not gaps:
        return np.zeros(len(speakers), dtype=bool)
    nobody = mask(pc.is_in(speakers, texts(gaps)))
    report.notes.append(f"Read {some(gaps)} as nobody in {count(int(nobody.sum()), 'cell')}.")
    return nobody


def _mention_odd_name(nodes: tuple[Hashable, ...], reading: Reading) -> None:
    if len(nodes) > 10:
        names = texts([str(node) for node in nodes])
        words = names.filter(~is_number(names)).to_pylist()
        if 0 < len(words) <= 2:
            reading.report.cautions.append(f"Every agent is a number, but for {some(words)}.")


def _check_lone_rows(
    body: Grid, alone: Mask, source: int, ends: tuple[Indices, Indices], reading: Reading
) -> None:
    """A row with one name is an agent who names nobody, unless it is cut short or a remark."""
    if not alone.any():
        return
    lone = body[alone]
    names, bare = lone.column(source), lone.widths == 1
    if body.separator != SPACE:
        lone.refuse(
            bare,
            "has one cell, but a tie needs two. For an agent who listens to nobody, leave the "
            f"second cell empty: Ann{re.sub(r'\t', ' and a tab', body.separator)}",
        )
    elif bare.any():
        elsewhere = np.isin(ends[0][alone], np.concatenate([ends[0][~alone], ends[1]]))
        numbered = is_value(body[~alone][:SAMPLE].column(source)).all()
        odd = elsewhere | (numbered & ~is_number(names))
        lone.refuse(bare & odd, "has one cell, but a tie needs two.")
        reading.report.cautions.append(
            f"Line {lone.lines[bare][0]} holds one name, which was read as an isolated agent."
        )
    remark = matches(names, r"^(grand )?totals?$|^sum$|: |(\S+ ){5}")
    lone.refuse(remark, "looks like a remark or a total, not an agent. Delete it.")
    reading.report.notes.append(
        f"{count(len(lone), 'row')} named an agent but no tie: {some(names[:6].to_pylist())}."
    )

"""Lists of ties: one a row, or a respondent and everyone she names."""

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Flags, Integers
from ....common.errors import InputError
from ....common.words import counted, quote, some_of
from ..assembling import Reading, Ties, declared_direction
from ..cells import SPACE, Grid, is_filled, mask, matches
from ..options import option
from ..values import is_binary, is_number, is_value
from . import column_names as known
from .end_columns import find_ends, refuse_more_agents
from .header import MOST_COLUMNS, Header
from .name_cells import check_listeners, number_ends, split_answers
from .splitting import SAMPLE
from .weight_column import column_name, find_weights

_COLUMNS_EXAMINED = 100


def read_list(header: Header, reading: Reading, konect: bool = False) -> Ties:
    body, options = header.body, reading.options
    if not len(body):
        raise InputError("it has a header but no ties.")
    if len(header.names) > MOST_COLUMNS:
        raise InputError(f"its header has {len(header.names):,} columns, too many for a list.")
    chosen = known.nomination_columns(header.names)
    if chosen and len(body) > 2 and all(is_binary(body[:SAMPLE].column(k)).all() for k in chosen):
        chosen = []  # such columns say whether a pair are friends, not who the friends are
    if options.layout == "lists" or (chosen and not options.layout and options.target is None):
        return _read_nominations(header, chosen, reading)
    return _read_edges(header, reading, konect)


def _read_edges(header: Header, reading: Reading, konect: bool) -> Ties:
    body, report = header.body, reading.report
    names = _check_widths(header, konect)
    source, target = find_ends(names, body, reading.options)
    listeners, speakers = body.column(source), body.column(target)
    check_listeners(body, listeners, names, source, reading)
    rows, speakers = split_answers(listeners, speakers, header, reading)
    nodes, ends, named = number_ends(listeners, speakers, rows, reading, gaps_are_nobody=False)
    tied = rows[named]
    alone = np.ones(len(body), dtype=bool)
    alone[tied] = False
    _check_lone_rows(body, alone, source, ends, reading)
    ties = Ties(nodes, ends[0][tied], ends[1], body.lines[tied])

    others = [k for k in range(min(len(names), _COLUMNS_EXAMINED)) if k not in (source, target)]
    others = [k for k in others if is_filled(body.column(k)).any() or reading.options.weight]
    report.format = "edge list"
    who = f"{column_name(names, source)} listens to {column_name(names, target)}"
    report.direction = f"not declared, so directed: {who}"
    typed = [k for k in others if matches(body[:1].column(k), "^(un)?directed$")[0]]
    for k in {*known.direction_columns(names), *typed} & set(others):
        if (undirected := _read_direction(body, k, names[k], alone)) is not None:
            ties.undirected = undirected[tied]
            report.direction = declared_direction(ties.undirected, column_name(names, k))
            others.remove(k)
    if reading.options.target is None and known.plain(names[target]) not in ("target", "to"):
        refuse_more_agents(body, names, others, listeners)
    weights = find_weights(body, names, others, ties, reading, konect)
    if weights is not None:
        body.refuse(alone & (np.abs(weights) > 0), "has a weight, but only one end of a tie.")
        ties.weights = weights[tied]
    if not konect and not known.end_columns(names, surely=True) and not reading.options.source:
        _mention_two_kinds(ties, column_name(names, source), column_name(names, target), reading)
    return ties


def _mention_two_kinds(ties: Ties, source: str, target: str, reading: Reading) -> None:
    listens, speaks = (
        np.bincount(side, minlength=len(ties.nodes)) > 0 for side in (ties.listeners, ties.speakers)
    )
    if min(listens.sum(), speaks.sum()) > 2 and not (listens & speaks).any():
        reading.report.cautions.append(
            f"No name in {target} turns up in {source}, so the two may not hold the same kind of "
            f"thing. To choose other columns, say {option('source', ...)} and "
            f"{option('target', ...)}."
        )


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
        odd = (body.used > usual) | ((body.used > 1) & (body.widths < min(usual, int(full.max()))))
        body.refuse(odd, f"does not have {usual} cells like the other rows. {remedy}")
    body.refuse(body.used > MOST_COLUMNS, f"is too long for one tie. {remedy}")
    return [""] * int(full.max())


def _read_direction(body: Grid, index: int, name: str, alone: Flags) -> Flags | None:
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
    return np.asarray(undirected)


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
    check_listeners(body, listeners, names or [""] * (source + 1), source, reading)
    answered, speakers = split_answers(listeners, cells.filter(wanted), header, reading)
    rows = rows[wanted][answered]
    nodes, ends, named = number_ends(listeners, speakers, rows, reading, gaps_are_nobody=True)
    if 0 in nodes and 0 not in {nodes[k] for k in ends[0].tolist()}:
        reading.report.cautions.append(
            f"0 was read as an agent. If it means nobody, say {option('missing', '0')}."
        )
    report = reading.report
    report.format = "lists of nominations"
    report.direction = "not declared, so directed: each row listens to those that it names"
    used = {source, *np.unique(columns[wanted]).tolist()}
    if ignored := [name for k, name in enumerate(names) if name and k not in used]:
        report.notes.append(f"Ignored {counted(len(ignored), 'column')}: {some_of(ignored)}.")
    return Ties(nodes, ends[0][rows[named]], ends[1], body.lines[rows[named]])


def _check_lone_rows(
    body: Grid, alone: Flags, source: int, ends: tuple[Integers, Integers], reading: Reading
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
            f"second cell empty, as in {'Ann' + body.separator!r}.",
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
        f"{counted(len(lone), 'row')} named an agent but no tie: {some_of(names, show=quote)}."
    )

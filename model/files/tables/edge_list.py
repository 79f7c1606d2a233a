"""Lists of ties: one a row, or a respondent and everyone she names."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Flags, Floats
from ....common.words import quote, some_of
from ..assembling import Ties, declared_direction
from ..cells import SPACE, Grid, mask, matches, texts
from ..questions import ask
from ..reading import Reading
from . import column_names as known
from .columns import MOST_COLUMNS, Columns
from .ends import Ends, ask_for_ends, find_ends
from .name_cells import Named, name_agents
from .weight_column import weight_by_name, weight_by_position


def read_list(columns: Columns, reading: Reading) -> Ties:
    body, options, report, outline = columns.body, reading.options, reading.report, reading.outline
    _check_widths(columns, ragged=options.layout == "lists")
    outline.columns = columns.described
    ends = find_ends(columns, reading)
    others = [k for k in columns.filled if k not in (*ends.source, *ends.targets)]
    direction = _find_direction(columns, others)
    others = [k for k in others if k not in direction]
    relation = _find_relation(columns, others, reading)
    wanted = reading.of_relations(body.column(relation[0])) if relation else None
    if ends.rivals is not None:
        raise ask_for_ends(columns, [ends, *ends.rivals])
    outline.source, outline.target = ([*map(columns.key, it)] for it in (ends.source, ends.targets))

    as_lists = len(ends.targets) != 1 or options.layout == "lists"
    named = _read_names(columns, ends, as_lists, reading)
    rows = named.rows
    ties = Ties(named.nodes, named.listeners[rows], named.speakers, body.lines[rows])
    alone = np.bincount(rows, minlength=len(body)) == 0
    if as_lists:
        report.format = "lists of nominations"
        report.direction = "not declared, so directed: each row listens to those that it names"
    else:
        _check_lone_rows(body[alone], ends.source[0], reading)
        report.format = "edge list"
        who = f"{columns.label(*ends.source)} listens to {columns.label(*ends.targets)}"
        report.direction = f"not declared, so directed: {who}"
    if not ends.declared and not options.layout:
        _check_same_people(columns, ends, named)
    for k, undirected in direction.items():
        ties.undirected = undirected[rows]
        report.direction = declared_direction(ties.undirected, columns.label(k))

    others = [k for k in others if k not in relation]
    if options.weight is not None:
        weight: int | None = columns.find(options.weight, "weight")
    elif as_lists:
        weight = None
    elif columns.named:
        # A form's other questions are about the respondent, unless they follow a single name.
        after = [k for k in others if k > ends.targets[0] or not named.is_survey]
        doubtful = [ends.targets[0] + 1] * (len(rows) <= len(body)) if named.is_survey else others
        told = options.target is not None or options.layout
        weight = weight_by_name(columns, after, [] if told else doubtful, ties, options)
    else:
        weight = weight_by_position(columns, others, ties, options)
    if weight is not None:
        ties.weights = _read_weights(columns, weight, alone, named, reading)[rows]
    if ignored := [k for k in others if k != weight]:
        report.notes.append(f"Ignored {columns.label(*ignored)}.")
    return ties if wanted is None else ties.where(wanted[rows])


def _check_widths(columns: Columns, ragged: bool) -> None:
    body, width = columns.body, len(columns.names)
    if width < 2:
        text = f"line {body.lines[0]} ({quote(body.text(0))}) and the rest have one column"
        marks = {f"The mark {mark}": mark for mark in ":>-/"}
        raise ask(f"{text}. What separates the two ends of a tie?", "separator", marks, False)
    if columns.named:
        body.refuse(body.used > width, f"has more cells than the {width} that the header names.")
        ragged |= len(columns.nominations) > 1
        if body.separator == SPACE and not ragged:
            body.refuse((body.widths > 1) & (body.widths < width), f"lacks a cell of the {width}.")
    elif not ragged:
        usual = int(np.bincount(body.widths[body.used > 1]).argmax())
        odd = (body.used > usual) | ((body.used > 1) & (body.widths < min(usual, width)))
        advice = " Put names that hold spaces in quotes." * (body.separator == SPACE)
        _ask_if_lists(body, odd, f"does not have {usual} cells like the other rows.{advice}")
        _ask_if_lists(body, body.used > MOST_COLUMNS, "is too long for one tie.")


def _ask_if_lists(body: Grid, odd: Flags, problem: str) -> None:
    if odd.any():
        text = f"{body.place(odd)} {problem} Is it a slip, or are the rows lists?"
        raise ask(text, "layout", {"Each row is an agent, and all she listens to": "lists"}, False)


def _read_names(columns: Columns, ends: Ends, as_lists: bool, reading: Reading) -> Named:
    body, names, listeners = columns.body, columns.names, columns.joined(ends.source)
    gaps = texts(["", "-", "---", "#N/A", "<NA>", *reading.codes * (len(columns.filled) < 3)])
    body.refuse(mask(pc.is_in(listeners, gaps)), f"names nobody in {columns.label(*ends.source)}.")
    if names[ends.source[0]]:
        same = mask(pc.equal(listeners, names[ends.source[0]]))
        same[same] = mask(pc.equal(body[same].column(len(names) - 1), names[-1]))
        body.refuse(same, "repeats the header. Delete it.")
    if as_lists:
        cells, rows, at = body.flat()
        endless = reading.options.layout == "lists" and reading.options.target is None
        wanted = np.isin(at, ends.targets) | (endless & (at >= len(names)))
        return name_agents(listeners, cells.filter(wanted), rows[wanted], reading, survey=True)
    survey = None if columns.named and not known.end_columns(names, surely=True) else False
    return name_agents(listeners, body.column(*ends.targets), np.arange(len(body)), reading, survey)


def _check_same_people(columns: Columns, ends: Ends, named: Named) -> None:
    """Answers name those who have rows, unless the network is a star."""
    listens, speaks = np.zeros((2, len(named.nodes)), dtype=bool)
    listens[named.listeners] = speaks[named.speakers] = True
    drawn = listens[named.speakers] & (named.speakers != named.listeners[named.rows])
    is_list = not columns.named or known.end_columns(columns.names)
    is_star = is_list and min(listens.sum(), speaks.sum()) < 3
    if not is_star and drawn.sum() < max(1, (named.is_survey and not is_list) * len(drawn) / 2):
        raise ask_for_ends(columns, [ends], suggest=False)


def _check_lone_rows(lone: Grid, source: int, reading: Reading) -> None:
    """A row with one name is an agent who names nobody, unless it is cut short or a remark."""
    if not len(lone):
        return
    problem = "has one cell, but a tie needs two."
    if lone.separator == SPACE:
        _ask_if_lists(lone, lone.widths == 1, problem)
    lone.refuse(lone.widths == 1, f"{problem} If she names nobody, add {lone.separator!r}.")
    names = lone.column(source)
    remark = matches(names, r"^(grand )?totals?$|^sum$|: |(\S+ ){5}")
    lone.refuse(remark, "looks like a remark or a total, not an agent. Delete it.")
    reading.report.notes.append(f"Rows without a tie: {some_of(names, show=quote)}.")


def _find_direction(columns: Columns, others: list[int]) -> dict[int, Flags]:
    """Which rows are undirected, by the column that says so as Gephi's Type does."""
    for k in others:
        name, cells = known.plain(columns.names[k]), columns.sample[k]
        one_way = "true|yes|1" if name == "directed" else "directed"
        both = "false|no|0" if name == "directed" else "undirected|mutual"
        # A Type column may instead hold kinds of tie, one of which happens to be "mutual".
        is_named = name in ("type", "edgetype", "direction", "directed")
        declares = is_named and matches(cells, f"^({one_way}|{both})$").all()
        if declares or matches(cells, "^(un)?directed$").any():
            encoded = columns.body.column(k).dictionary_encode()
            written, codes = encoded.dictionary, encoded.indices.to_numpy()
            odd = ~matches(written, f"^(|{one_way}|{both})$")
            columns.body.refuse(odd[codes], "has a type other than (un)directed.")
            return {k: matches(written, f"^({both})$")[codes]}
    return {}


def _find_relation(columns: Columns, others: list[int], reading: Reading) -> list[int]:
    """The column of each tie's kind. A user who names both ends has chosen her columns."""
    options = reading.options
    if reading.outline.relations or (options.source and options.target and not options.relation):
        return []
    if columns.named:
        return [k for k in known.relation_columns(columns.names) if k in others][:1]
    words = [k for k in others if not columns.holds_values(k) and not columns.holds_dates(k)]
    return [k for k in words if len(columns.sample[k].unique()) < len(columns.sample[k])][:1]


def _read_weights(
    columns: Columns, index: int, alone: Flags, named: Named, reading: Reading
) -> Floats:
    body = columns.body
    reading.report.weights, reading.outline.weight = columns.label(index), columns.key(index)
    if named.has_codes:  # they stand for nobody, and so are not about the weights
        reading = replace(reading, options=replace(reading.options, missing=None))
    weights = reading.weights(body.column(index), body.lines.__getitem__, body.separator)
    short = (body.widths <= index) & (body.used > 1)
    body.refuse(short, f"has no weight in {columns.label(index)}.")
    if not named.is_survey:
        body.refuse(alone & (np.abs(weights) > 0), "has a weight, but only one end of a tie.")
    return weights

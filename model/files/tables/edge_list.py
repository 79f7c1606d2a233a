"""Lists of ties: one a row, or a respondent and everyone she names."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ....common.arrays import Flags, Floats, Integers
from ....common.words import quote, some_of
from ..assembling import Ties, declared_direction
from ..cells import SPACE, Grid, mask, matches, texts
from ..questions import ask, ask_if_nobody
from ..reading import Reading
from . import column_names as known
from .agent_columns import AgentColumns, ask_for_agent_columns, find_agent_columns
from .columns import MOST_COLUMNS, Columns
from .footer import possible_footer, without_footer
from .name_cells import Named, name_agents
from .other_columns import choose_rows, find_weight


def read_list(columns: Columns, reading: Reading) -> Ties:
    options, report, outline = reading.options, reading.report, reading.outline
    _check_widths(columns, ragged=options.layout == "lists")
    outline.columns = columns.described
    ends = find_agent_columns(columns, reading)
    footer = possible_footer(columns, ends.source, options.layout == "lists")
    if footer and {*footer} <= {*reading.codes}:
        columns, reading = without_footer(columns, footer, reading)
    body = columns.body
    outline.source, outline.target = ([*map(columns.key, side)] for side in ends)
    as_lists = len(ends.targets) != 1 or options.layout == "lists"
    named = _read_names(columns, ends, as_lists, reading)
    ties, rows = named.ties, named.ties.lines
    n_named = np.bincount(rows, minlength=len(body))
    _check_lone_rows(body[n_named == 0], ends.source[0], as_lists, reading)
    if footer and options.missing is None:
        raise ask_if_nobody(footer, "the last rows of the table could be notes")
    if not (options.source or options.target or options.layout or columns.is_declared):
        _check_same_people(columns, ends, named)
    who = f"{columns.label(*ends.source)} listens to {columns.label(*ends.targets)}"
    report.format = "lists of nominations" if as_lists else "edge list"
    report.direction = f"not stated in the file, so read as directed: {who}"

    weight = None if options.weight is None else columns.find(options.weight, "weight")
    others = [k for k in columns.filled if k not in (*ends.source, *ends.targets, weight)]
    if direction := _find_direction(columns, others):
        others.remove(direction[0])
        ties.undirected = direction[1][rows]
        report.direction = declared_direction(ties.undirected, columns.label(direction[0]))
    wanted = (n_named > 0) | named.is_form
    used = choose_rows(columns, others, named, wanted, reading)
    others = [k for k in others if k not in used]
    if named.is_form and columns.named and not named.once_each and not options.layout:
        _choose_answers(named.listeners, wanted, reading)
    ties = ties.where(wanted[rows])

    if weight is None and not named.is_form:
        # A form's other questions are about the respondent, unless they follow the one she names.
        after = [k for k in others if k > ends.targets[0] or not named.once_each]
        doubtful = [ends.targets[0] + 1] if named.once_each else others
        doubtful = [] if options.target or options.layout else doubtful
        weight = find_weight(columns, after, doubtful, ties, options.unweighted)
    if weight is not None:
        ties.weights = _read_weights(columns, weight, n_named == 0, named, reading)[ties.lines]
    if ignored := [k for k in others if k != weight]:
        report.notes.append(f"Ignored {columns.label(*ignored)}.")
    return replace(ties, lines=body.lines[ties.lines])


def _choose_answers(listeners: Integers, wanted: Flags, reading: Reading) -> None:
    """Someone who fills in a form again may mean to correct her answer, or to add to it."""
    rows, last = np.flatnonzero(wanted), np.zeros(listeners.max() + 1, dtype=int)
    np.maximum.at(last, listeners[rows], rows)
    if (earlier := rows < last[listeners[rows]]).any():
        names, holder = (
            ["latest answers", "earlier answers"],
            "some respondents have several rows, so the table",
        )
        wanted[wanted] = reading.choose_relations(names, holder=holder)[earlier.astype(int)]


def _check_widths(columns: Columns, ragged: bool) -> None:
    body, width = columns.body, len(columns.names)
    if width < 2:
        text = f"line {body.lines[0]} ({quote(body.text(0))}) and the other lines have one column"
        marks = {f"The character {mark}": mark for mark in ":>-/"}
        raise ask(
            f"{text}. Which character separates the two agents of an edge?",
            "separator",
            marks,
            False,
        )
    if columns.named:
        body.refuse(
            body.used > width,
            f"has more cells than the {width} that the header names. Delete the extra cells, or "
            "name their columns.",
        )
        ragged |= len(columns.nominations) > 1
        if body.separator == SPACE and not ragged:
            body.refuse(
                (body.widths > 1) & (body.widths < width),
                f"has fewer cells than the {width} that the header names. Add the missing cells.",
            )
    elif not ragged:
        usual = int(np.bincount(body.widths[body.used > 1]).argmax())
        odd = (body.used > usual) | ((body.used > 1) & (body.widths < min(usual, width)))
        advice = " Put names that hold spaces in quotes." * (body.separator == SPACE)
        _ask_if_lists(body, odd, f"does not have {usual} cells like the other rows.{advice}")
        _ask_if_lists(body, body.used > MOST_COLUMNS, "is too long for one edge.")


def _ask_if_lists(body: Grid, odd: Flags, problem: str) -> None:
    if odd.any():
        text = (
            f"{body.place(odd)} {problem} If that is a mistake, correct the line. Or is each row "
            "a list of agents?"
        )
        raise ask(
            text,
            "layout",
            {"Each row is an agent, and then everyone she listens to": "lists"},
            False,
        )


def _read_names(columns: Columns, ends: AgentColumns, as_lists: bool, reading: Reading) -> Named:
    body, names, listeners = columns.body, columns.names, columns.joined(ends.source)
    gaps = texts(["", "-", "---", "#N/A", "<NA>", *reading.codes * (len(columns.filled) < 3)])
    body.refuse(
        mask(pc.is_in(listeners, gaps)),
        f"names nobody in {columns.label(*ends.source)}. Add the name, or delete the row.",
    )
    if names[ends.source[0]]:
        same = mask(pc.equal(listeners, names[ends.source[0]]))
        same[same] = mask(pc.equal(body[same].column(len(names) - 1), names[-1]))
        body.refuse(same, "repeats the header. Delete it.")
    if as_lists:
        cells, rows, at = body.flat()
        endless = reading.options.layout == "lists" and reading.options.target is None
        wanted = np.isin(at, ends.targets) | (endless & (at >= len(names)))
        return name_agents(listeners, cells.filter(wanted), rows[wanted], reading, survey=True)
    survey = None if columns.named and not columns.is_declared else False
    return name_agents(listeners, body.column(*ends.targets), np.arange(len(body)), reading, survey)


def _check_same_people(columns: Columns, ends: AgentColumns, named: Named) -> None:
    """Answers name those who have rows, unless the network is a star."""
    ties = named.ties
    listens, speaks = np.zeros((2, len(ties.nodes)), dtype=bool)
    listens[named.listeners] = speaks[ties.speakers] = True
    drawn = listens[ties.speakers] & (ties.speakers != ties.listeners)
    is_list = not columns.named or columns.pair
    is_star = is_list and min(listens.sum(), speaks.sum()) < 3
    if not is_star and drawn.sum() < max(1, (named.once_each and not is_list) * len(drawn) / 2):
        raise ask_for_agent_columns(columns, [ends], suggest=False)


def _check_lone_rows(lone: Grid, source: int, as_lists: bool, reading: Reading) -> None:
    """A row with one name is an agent who names nobody, unless it is cut short or a remark."""
    cut, problem = (lone.widths == 1) & (not as_lists), "has one cell, but an edge needs two."
    _ask_if_lists(lone, cut & (lone.separator == SPACE), problem)
    lone.refuse(
        cut,
        f"{problem} If this agent listens to nobody, add {lone.separator!r} after her name. If it "
        "is not an agent, delete the line.",
    )
    if names := lone.column(source):
        remark = matches(names, r"^(grand )?totals?$|^sum$|: |(\S+ ){5}")
        lone.refuse(remark, "looks like a remark or a total, not an agent. Delete it.")
        reading.report.notes.append(
            f"These agents have a row without an edge: {some_of(names, show=quote)}."
        )


def _find_direction(columns: Columns, others: list[int]) -> tuple[int, Flags] | None:
    """The column that says which rows are undirected, as Gephi's Type does, and those rows."""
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
            columns.body.refuse(odd[codes], "has an unknown type. Write Directed or Undirected.")
            return k, matches(written, f"^({both})$")[codes]
    return None


def _read_weights(
    columns: Columns, index: int, alone: Flags, named: Named, reading: Reading
) -> Floats:
    body = columns.body
    reading.report.weights, reading.outline.weight = columns.label(index), columns.key(index)
    if named.has_codes:  # they stand for nobody, and so are not about the weights
        reading = replace(reading, options=replace(reading.options, missing=None))
    weights = reading.weights(body.column(index), body.lines.__getitem__, body.separator)
    short = (body.widths <= index) & (body.used > 1)
    body.refuse(short, f"has no weight in {columns.label(index)}. Add the weight.")
    if not named.once_each:
        body.refuse(
            alone & (np.abs(weights) > 0),
            "has a weight, but only one agent. Add the other agent, or delete the weight.",
        )
    return weights

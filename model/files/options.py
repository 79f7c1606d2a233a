"""What a user can say about a network file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self, get_args

from ...common.errors import InputError
from ...common.limits import MAX_AGENTS, MAX_EDGES, MAX_FILE_BYTES
from ...common.words import suggest


def _option(default: Any, help: str, choices: tuple[object, ...] | None = None) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class Caps:
    """Sizes past which a file is refused. Bytes are counted after decompression."""

    max_agents: int = MAX_AGENTS
    max_edges: int = MAX_EDGES
    max_bytes: int = MAX_FILE_BYTES

    def check(self, agents: int = 0, edges: int = 0) -> None:
        if agents > self.max_agents:
            raise InputError(
                f"the network has {agents:,} agents; the limit is {self.max_agents:,}."
            )
        if edges > self.max_edges:
            raise InputError(f"the network has {edges:,} edges; the limit is {self.max_edges:,}.")

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(f"the file is larger than the limit of {self.max_bytes:,} bytes.")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a network file. Each is a keyword of `load_network` and of `read_network`.

    Attributes:
        reverse: Reverse every edge.
        mutual: Make every edge go both ways, with the larger of its two weights.
        largest_component: Keep the largest strongly connected part. These three options are applied
            in this order.
        unweighted: Give every edge the weight 1. A zero still means no edge.
        layout: "edges" for one edge in each row, "matrix", or "lists" for an agent and then
            everyone she listens to.
        header: Whether the first row names the columns.
        source: The column of listeners, as a name or a number from 1. A list of columns is joined,
            as a first and a last name are.
        target: The column of the agents who are listened to, or a list of such columns.
        relation: The kind of edge to read: a name, a number from 1, a list, or "all" to merge them.
            A file with both relations and waves needs one of each, such as ["friend", "2"].
        weight: The column or attribute that holds the weights.
        negative: "drop" edges with negative weights, or use their "absolute" values.
        missing: The codes for nobody or for no answer, such as "NA" or [9, 10]. An empty list says
            that there are none.
        missing_weight: 1 or 0, for an edge of GraphML or GML that has no weight when others do.
        ignore_case: Whether `Ann`, `ANN` and `Ann.` in a list are one agent.
        sheet: The sheet of a workbook.
        separator: One character, "tab" or "space".
        decimal: "." or ",". It is needed if every number with a mark looks like 1,250.
        skip_rows: The number of lines to skip at the top of a table.
        encoding: Such as "cp1252". By default text is UTF-8, unless it has a byte-order mark.
    """

    reverse: bool = _option(
        False, "reverse every edge, so that the second agent listens to the first"
    )
    mutual: bool = _option(False, "make every edge go both ways")
    largest_component: bool = _option(False, "keep only the largest strongly connected part")
    unweighted: bool = _option(False, "give every edge the weight 1")
    layout: str | None = _option(
        None,
        "what a table holds: one edge in each row, a matrix, or in each row an agent and everyone "
        "she listens to",
        ("edges", "matrix", "lists"),
    )
    header: bool | None = _option(None, "whether the first row names the columns")
    source: str | int | Sequence[str | int] | None = _option(
        None, "the column of listeners: a name, or a number from 1"
    )
    target: str | int | Sequence[str | int] | None = _option(
        None, "the column or columns of the agents who are listened to"
    )
    relation: str | int | Sequence[str | int] | None = _option(
        None, "the kind or kinds of edge to read, or all"
    )
    weight: str | int | None = _option(None, "the column or attribute that holds the weights")
    negative: str | None = _option(None, "what to do with negative weights", ("drop", "absolute"))
    missing: str | int | Sequence[str | int] | None = _option(
        None, "the codes that stand for nobody or no answer, such as NA or 9"
    )
    missing_weight: int | None = _option(
        None, "the weight of an edge for which the file gives none", (0, 1)
    )
    ignore_case: bool | None = _option(None, "whether Ann, ANN and ann in a list are one agent")
    sheet: str | None = _option(None, "the sheet of a workbook")
    separator: str | None = _option(None, "the character between cells, or tab or space")
    decimal: str | None = _option(None, "the decimal mark", (".", ","))
    skip_rows: int = _option(0, "the number of lines to skip at the top of a table")
    encoding: str | None = _option(None, "the text encoding, if not UTF-8, such as cp1252")

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Self:
        known = {option.name: option for option in fields(cls)}
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            if name not in known:
                raise InputError(f"{name!r} is not an option for files.{suggest(name, known)}")
            kind: Any = known[name].type
            if choices := known[name].metadata["choices"]:
                if value not in choices:
                    listed = " or ".join(map(repr, choices))
                    raise InputError(f"{name} must be {listed}, not {value!r}.")
            elif not _fits(value, kind):
                raise InputError(
                    f"{name} cannot be {value!r}. Its meaning is: {known[name].metadata['help']}."
                )
        if given.get("skip_rows", 0) < 0:
            raise InputError("skip_rows cannot be negative.")
        return cls(**given)


def _fits(value: object, kind: Any) -> bool:
    if isinstance(value, bool):
        return kind in (bool, bool | None)
    if Sequence[str | int] in get_args(kind):
        return all(type(item) in (str, int) for item in several(value))
    return isinstance(value, kind)


def several(value: Any) -> list[str | int]:
    """The values of an option that takes one or more."""
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]

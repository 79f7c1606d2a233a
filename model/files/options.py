"""What a user can say about a network file, and how messages name it."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ...common.errors import InputError
from ...common.limits import MAX_AGENTS, MAX_EDGES, MAX_FILE_BYTES
from ...common.words import suggest


def _option(default: Any, help: str, choices: tuple[str, ...] | None = None) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class Caps:
    """Sizes past which a file is refused. Bytes are counted after decompression."""

    max_agents: int = MAX_AGENTS
    max_edges: int = MAX_EDGES
    max_bytes: int = MAX_FILE_BYTES

    def check(self, agents: int = 0, edges: int = 0) -> None:
        if agents > self.max_agents:
            raise InputError(f"it has {agents:,} agents; the limit is {self.max_agents:,}.")
        if edges > self.max_edges:
            raise InputError(f"it has {edges:,} edges; the limit is {self.max_edges:,}.")

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(f"it holds more than the limit of {self.max_bytes:,} bytes.")


@dataclass(frozen=True)
class ReadOptions:
    reverse: bool = _option(False, "turn every edge round: the second listens to the first")
    mutual: bool = _option(False, "make every tie go both ways")
    largest_component: bool = _option(False, "keep only the largest strongly connected part")
    unweighted: bool = _option(False, "give every tie the weight 1")
    layout: str | None = _option(
        None,
        "what a table holds: one tie a row, a matrix, or each agent and all she listens to",
        ("edges", "matrix", "lists"),
    )
    header: bool | None = _option(None, "whether the first row names the columns")
    source: str | int | None = _option(None, "the column of listeners: a name, or a number from 1")
    target: str | int | None = _option(None, "the column of those they listen to")
    weight: str | int | None = _option(None, "the column or attribute that holds the weights")
    negative: str | None = _option(None, "what to do with negative ties", ("drop", "absolute"))
    missing: str | None = _option(None, "the name that stands for nobody, such as NA or 0")
    ignore_case: bool = _option(False, "in a list, take Ann, ANN and ann for one agent")
    sheet: str | None = _option(None, "the sheet of a workbook")
    separator: str | None = _option(None, "the character between cells, or tab or space")
    decimal: str | None = _option(None, "the decimal mark", (".", ","))
    skip_rows: int = _option(0, "lines to skip at the top of a table")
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
            elif not isinstance(value, kind) or (
                isinstance(value, bool) and kind not in (bool, bool | None)
            ):
                raise InputError(f"{name} cannot be {value!r}: {known[name].metadata['help']}.")
        if given.get("skip_rows", 0) < 0:
            raise InputError("skip_rows cannot be negative.")
        return cls(**given)


def option(name: str, value: object = True) -> str:
    """An option as Python and the command line spell it: `layout="matrix" (--layout matrix)`."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    if value is ...:
        return f"{name}=... (--{flag})"
    quoted = json.dumps(value, ensure_ascii=False)
    return f"{name}={quoted} (--{flag} {value if str(value).isalnum() else quoted})"

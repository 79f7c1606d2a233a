"""The account of what was read from a network file."""

from dataclasses import dataclass, field

from ...common.words import counted, shortened
from .questions import Column

ROWS_SHOWN = 10


class NetworkFileWarning(UserWarning):
    """A network file holds no edges."""


@dataclass
class Outline:
    """What a file holds, as far as it was read.

    Attributes:
        rows: The first rows or lines, shortened.
        sheets, sheet: The sheets of a workbook, and the one that was read.
        columns: The columns of a table, or the attributes of the edges in a graph format.
        relations: The kinds of edge that were found.
        source, target, weight: The keys of the columns that were used.
    """

    rows: list[list[str]] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    columns: list[Column] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    source: list[str | int] = field(default_factory=list)
    target: list[str | int] = field(default_factory=list)
    weight: str | int | None = None

    def show(self, rows: list[list[str]]) -> None:
        self.rows = [[shortened(cell, 200) for cell in row[:100]] for row in rows[:ROWS_SHOWN]]


@dataclass
class Report:
    """How a network file was read. Print it to see all of it.

    `n_edges` counts directed edges, and `symmetric` is whether each has its reverse. `notes` say
    what was merged, ignored or changed. `cautions` says if there are no edges.
    """

    name: str
    format: str = ""
    n_nodes: int = 0
    n_edges: int = 0
    n_self_loops: int = 0
    n_isolated: int = 0
    symmetric: bool = False
    direction: str = ""
    weights: str = ""
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        edges = counted(self.n_edges, "edge")
        if self.symmetric and self.n_edges > self.n_self_loops:
            edges += f" ({counted((self.n_edges - self.n_self_loops) // 2, 'mutual pair')})"
        sizes = [counted(self.n_nodes, "node"), edges]
        if self.n_self_loops:
            sizes.append(f"including {counted(self.n_self_loops, 'self-loop')}")
        if self.n_isolated:
            sizes.append(counted(self.n_isolated, "isolated node"))
        return "\n".join(
            [
                f"{self.name}: {self.format}",
                f"  Size: {', '.join(sizes)}",
                f"  Direction: {self.direction}",
                f"  Weights: {self.weights}",
                *(f"  Note: {note}" for note in self.notes),
                *(f"  Caution: {caution}" for caution in self.cautions),
            ]
        )

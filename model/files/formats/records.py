"""Collects nodes and edges one by one, for formats that give each a record with attributes."""

from array import array

import numpy as np

from ....common.errors import InputError
from ....common.limits import MAX_EDGES
from ....common.words import counted, quote, some_of, suggest
from ..assembling import Reading, Ties, declared_direction
from ..cells import texts
from ..labels import choose_labels
from ..options import option
from ..tables.column_names import plain, weight_columns
from ..values import could_be_times, is_number, read_numbers


class Records:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.position: dict[str, int] = {}
        self.labels: dict[str, str] = {}
        self.ends = array("q")
        self.lines = array("q")
        self.undirected = array("b")
        self.defaults: dict[str, str] = {}
        # Only attributes that could be the weight are kept; of the rest, one example.
        self.examples: dict[str, str] = {}
        self.kept: dict[str, tuple[array[int], list[str]]] = {}

    def _index(self, node: str) -> int:
        index = self.position.get(node)
        if index is None:
            index = self.position[node] = len(self.position)
            self.reading.caps.check(agents=index + 1)
        return index

    def add_node(self, node: str | None, line: int, label: str = "") -> None:
        if not node:
            raise InputError(f"line {line}: a node has no id.")
        if node in self.labels:
            raise InputError(f"line {line}: a second node has the id {quote(node)}.")
        self._index(node)
        self.labels[node] = label

    def add_edge(self, source: str | None, target: str | None, line: int, undirected: int) -> None:
        if not source or not target:
            raise InputError(f"line {line}: an edge lacks its source or its target.")
        self.ends.extend((self._index(source), self._index(target)))
        self.lines.append(line)
        self.undirected.append(undirected)
        if len(self.lines) > MAX_EDGES:
            self.reading.caps.check(edges=len(self.lines))

    def set_attribute(self, name: str, value: str) -> None:
        """Give the latest edge an attribute."""
        if name not in self.examples:
            self._meet(name, value)
        if kept := self.kept.get(name):
            kept[0].append(len(self.lines) - 1)
            kept[1].append(value.strip())

    def set_default(self, name: str, value: str) -> None:
        self._meet(name, value)
        self.defaults[name] = value.strip()

    def _meet(self, name: str, value: str) -> None:
        if len(self.examples) > 1000:
            raise InputError("its edges have more than 1,000 different attributes.")
        self.examples[name] = value.strip()
        wanted = self.reading.options.weight
        if weight_columns([name]) if wanted is None else plain(name) == plain(str(wanted)):
            self.kept.setdefault(name, (array("q"), []))

    def ties(self, use_labels: bool = True) -> Ties:
        report, ids = self.reading.report, list(self.position)
        if undeclared := [node for node in ids if self.labels and node not in self.labels]:
            report.cautions.append(
                f"Added {counted(len(undeclared), 'node')} that only edges name: "
                f"{some_of(undeclared)}."
            )
        labels = [self.labels.get(node, "") if use_labels else "" for node in ids]
        ends, undirected = np.asarray(self.ends), np.asarray(self.undirected, dtype=bool)
        report.direction = report.direction or declared_direction(undirected)
        nodes = choose_labels(ids, labels, report)
        ties = Ties(nodes, ends[::2], ends[1::2], np.asarray(self.lines), None, undirected)
        self._add_weights(ties)
        return ties

    def _add_weights(self, ties: Ties) -> None:
        options, report = self.reading.options, self.reading.report
        numeric = [name for name, value in self.examples.items() if is_number(texts([value]))[0]]
        names = list(self.kept)
        if options.weight is None:
            names = [name for name in names if name in numeric or plain(name) == "weight"]
            names = [names[k] for k in weight_columns(names)]
            if len(set(map(plain, names))) > 1:
                raise InputError(
                    f"the attributes {some_of(names)} could each be the weight. Choose one, as in "
                    f"{option('weight', names[0])}."
                )
        elif not names:
            raise InputError(
                f"weight is {options.weight!r}, but no edge has that attribute."
                + suggest(options.weight, self.examples)
            )
        if names:
            default = texts([self.defaults.get(names[0], "1")])
            weights = np.full(len(ties.lines), read_numbers(default, lambda _: 1)[0])
            for name in names:
                edges, values = np.asarray(self.kept[name][0]), texts(self.kept[name][1])
                weights[edges] = read_numbers(
                    values, ties.lines[edges].__getitem__, options.decimal
                )
            if options.weight is None and plain(names[0]) != "weight" and could_be_times(weights):
                names = []
            else:
                ties.weights, report.weights = weights, f"the attribute {quote(names[0])}"
        if ignored := [name for name in self.examples if name not in names]:
            report.notes.append(f"Ignored the edges' attributes {some_of(ignored)}.")
        unused = [name for name in numeric if plain(name) not in ("id", "key", "label", "edgeid")]
        if unused and not names and not options.unweighted:
            report.cautions.append(
                f"Ignored the numbers in {quote(unused[0])}. If they are weights, say "
                f"{option('weight', unused[0])}."
            )

"""Collects nodes and edges one by one, for formats that give each a record with attributes."""

from array import array

import numpy as np

from ....common.arrays import Flags, Floats, Integers
from ....common.errors import InputError
from ....common.limits import MAX_EDGES
from ....common.words import quote, shortened, some_of, suggest
from ..assembling import Ties, declared_direction
from ..cells import texts
from ..labels import choose_labels
from ..questions import Column, ask, ask_for_weights, ask_if_nobody
from ..reading import EVERY_RELATION, Reading
from ..tables import column_names as known
from ..tables.other_columns import sorts_ties
from ..values import is_number, is_value


class Records:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.position: dict[str, int] = {}
        self.labels: dict[str, str] = {}
        self.groups: set[str] = set()  # nodes that hold other nodes
        self.changes_over_time = False
        self.ends = array("q")
        self.lines = array("q")
        self.undirected = array("b")
        self.defaults: dict[str, str] = {}
        # Only a possible weight or relation is kept; of other attributes, one example.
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
            raise InputError(f"line {line}: a node has no id. Give it one.")
        if node in self.labels:
            raise InputError(
                f"line {line}: a second node has the id {quote(node)}. Give each node a different "
                "id."
            )
        self._index(node)
        self.labels[node] = label

    def add_edge(self, source: str | None, target: str | None, line: int, undirected: int) -> None:
        if not source or not target:
            raise InputError(f"line {line}: an edge has no source or no target. Give it both.")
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

    def obey_arrows(self, at_source: bool, at_target: bool) -> None:
        """A drawing shows the latest edge's direction by its arrowheads."""
        self.undirected[-1] = at_source == at_target
        if at_source and not at_target:
            self.ends[-2], self.ends[-1] = self.ends[-1], self.ends[-2]

    def set_default(self, name: str, value: str) -> None:
        self._meet(name, value)
        self.defaults[name] = value.strip()

    def _meet(self, name: str, value: str) -> None:
        if len(self.examples) > 1000:
            raise InputError(
                "the edges have more than 1,000 different attributes. Export fewer of them."
            )
        self.examples[name] = value.strip()
        wanted = self.reading.options.weight
        is_wanted = known.plain(name) == known.plain(str(wanted))
        is_weight = known.weight_columns([name]) if wanted is None else is_wanted
        if is_weight or known.named_columns(f"{known.RELATION}|label", [name]):
            self.kept.setdefault(name, (array("q"), []))

    def ties(self, weight_is_optional: bool = False) -> Ties:
        """`weight_is_optional` if the format itself gives an edge without one the weight 1."""
        reading, report = self.reading, self.reading.report
        reading.outline.columns = [
            Column(name, name, (shortened(value),)) for name, value in self.examples.items()
        ]
        ends, undirected = np.asarray(self.ends), np.asarray(self.undirected, dtype=bool)
        is_agent = self._find_agents(ends)
        ids = [node for node, kept in zip(self.position, is_agent.tolist(), strict=True) if kept]
        nodes = choose_labels(ids, [self.labels.get(node, "") for node in ids], report)
        wanted, ends = is_agent[ends[::2]] & is_agent[ends[1::2]], (np.cumsum(is_agent) - 1)[ends]
        ties = Ties(nodes, ends[::2], ends[1::2], np.asarray(self.lines), None, undirected)
        report.direction = report.direction or declared_direction(undirected)

        names = list(self.examples)
        kinds = [name for name in self.kept if self._choose_kinds(name, ties, wanted)]
        if self.changes_over_time and reading.options.relation is None:
            answers = {
                "Keep every edge that exists at any time, with its last weight": EVERY_RELATION
            }
            raise ask("the edges change over time. Should they be merged?", "relation", answers)
        weights = self._find_weights([name for name in names if name not in kinds])
        if weights:
            ties.weights = self._read_weights(weights, wanted, weight_is_optional)
        if ignored := [name for name in names if name not in weights + kinds]:
            report.notes.append(f"Ignored the edges' attributes {some_of(ignored)}.")
        return ties.where(wanted)

    def _choose_kinds(self, name: str, ties: Ties, wanted: Flags) -> bool:
        """If that attribute holds kinds of tie, strike the others from `wanted`."""
        is_named = bool(known.named_columns(known.RELATION, [name]))
        if name == self.reading.options.weight or not (is_named or known.plain(name) == "label"):
            return False
        of_edge = np.full(len(wanted), self.defaults.get(name, ""), dtype=object)
        of_edge[np.asarray(self.kept[name][0])] = self.kept[name][1]
        kinds = texts(of_edge[wanted].tolist())
        if not is_named and (is_value(kinds).all() or not sorts_ties(kinds, ties.where(wanted))):
            return False
        wanted[wanted] = self.reading.of_relations(
            kinds, name, holder=f"the attribute {quote(name)}"
        )
        return True

    def _find_agents(self, ends: Integers) -> Flags:
        """A group is no agent. One that has ties may be, and so may a node that only edges name."""
        reading, has_ties = self.reading, np.bincount(ends, minlength=len(self.position)) > 0
        odd = [
            node
            for node in self.position
            if node in self.groups or node not in (self.labels or self.position)
        ]
        tied = {
            node: self.labels.get(node) or node for node in odd if has_ties[self.position[node]]
        }
        if tied and reading.options.missing is None:
            why = "some edges end at a group, or at a node that is not declared"
            raise ask_if_nobody(list(tied.values()), why, likely=False)
        codes = set(reading.codes)
        left_out = [node for node in odd if node not in tied or tied[node] in codes]
        if left_out:
            shown = some_of([self.labels.get(node) or node for node in left_out])
            reading.report.notes.append(f"Left out the groups or undeclared nodes {shown}.")
        is_agent = np.ones(len(self.position), dtype=bool)
        is_agent[[self.position[node] for node in left_out]] = False
        return is_agent

    def _find_weights(self, names: list[str]) -> list[str]:
        """The attribute of weights, in each spelling that the file has."""
        options = self.reading.options
        if options.weight is not None:
            found = [
                name for name in self.kept if known.plain(name) == known.plain(str(options.weight))
            ]
            if not found:
                raise InputError(
                    f"weight is {options.weight!r}, but no edge has that attribute."
                    + suggest(options.weight, names)
                )
            return found
        names = [
            n
            for n in names
            if known.plain(n) == "weight" or is_number(texts([self.examples[n]]))[0]
        ]
        usual = [names[k] for k in known.weight_columns(names)]
        if len(set(map(known.plain, usual))) == 1:
            return usual
        dull = known.named_columns(f"{known.BOOKKEEPING}|{known.IDENTIFIER}", names)
        candidates = usual or [name for k, name in enumerate(names) if k not in dull]
        if candidates and not options.unweighted:
            positions = [list(self.examples).index(name) for name in candidates]
            raise ask_for_weights(positions, self.reading.outline.columns, "could hold weights")
        return []

    def _read_weights(self, names: list[str], wanted: Flags, is_optional: bool) -> Floats:
        reading, lines = self.reading, np.asarray(self.lines)
        weights, lacking = np.ones(len(lines)), wanted.copy()
        if has_default := names[0] in self.defaults:
            weights[:] = reading.weights(texts([self.defaults[names[0]]]), lambda _: 1)[0]
        for name in names:
            edges, values = np.asarray(self.kept[name][0]), texts(self.kept[name][1])
            weights[edges], lacking[edges] = (
                reading.weights(values, lines[edges].__getitem__),
                False,
            )
        reading.report.weights, reading.outline.weight = (
            f"the attribute {quote(names[0])}",
            names[0],
        )
        is_settled = has_default or is_optional or reading.options.unweighted
        if reading.options.missing_weight is not None:
            weights[lacking] = reading.options.missing_weight
        elif lacking.any() and (lacking != wanted).any() and not is_settled:
            raise ask(
                f"line {lines[lacking][0]}: an edge has no {quote(names[0])}, but other edges "
                f"have one. It is missing for {lacking.sum():,} of the {wanted.sum():,} edges. "
                "What should be done with them?",
                "missing_weight",
                {"Give them the weight 1": 1, "Leave them out": 0},
            )
        return weights

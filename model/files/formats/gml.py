"""GML: nested `key value` pairs, with `node [ ... ]` and `edge [ ... ]` inside `graph [ ... ]`."""

import html
import re
from array import array

from ....common.errors import InputError
from ....common.words import quote
from ..assembling import Ties
from ..reading import Reading
from .records import Records

_TOKEN = re.compile(
    r'\s*+(?:([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*+"|[^\s\[\]"]++)|(\])|#.*+|(\S++)|\Z)'
)
# Gephi writes an id as it is, spaces and all, on a line of its own.
_BARE_ID = re.compile(
    r"(\n[ \t]*+(?:id|source|target) )"
    r"(?![^\n]* (?:source|target|label|name|value|weight) |-?\d+ \w+ )"
    r'([^\s"\[\]]++ ++[^\s"\[\]#][^\n"\[\]]*+)(?=\n)'
)
_AS_GRAPH = -1  # the graph may declare its direction after its edges
_ENTITY = re.compile(r"&#?\w{1,8};")


def read_gml(text: str, reading: Reading) -> Ties:
    records, report = Records(reading), reading.report
    report.format = "GML"
    inside: list[str] = []
    record: dict[str, str] = {}
    directed, n_graphs, line, counted = None, 0, 1, 0
    text = _BARE_ID.sub(lambda bare: f'{bare[1]}"{bare[2].strip()}"', text)
    is_drawing = bool(re.match(r'\s*Creator\s+"yFiles', text))
    arrows: dict[str, str] = {}
    for token in _TOKEN.finditer(text):
        key, value, closing, stray = token.groups()
        if value == "[":
            inside.append(key.lower())
            if len(inside) == 2:
                record, arrows = {}, {}
                line += text.count("\n", counted, token.end())
                counted = token.end()
            elif inside == ["graph"] and (n_graphs := n_graphs + 1) > 1:
                raise InputError("the file holds more than one graph. Keep one in each file.")
        elif key:
            if value[0] == '"':
                value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value[1:-1])
            if len(inside) == 2:
                record[key.lower()] = value
            elif is_drawing and key in ("sourceArrow", "targetArrow", "arrow"):
                arrows[key] = value
            elif inside == ["graph"] and key.lower() == "directed":
                directed = value.lower() not in ("0", "false")
        elif closing and inside:
            if len(inside) == 2 and inside[0] == "graph":
                _add(inside[1], record, line, records)
                if is_drawing and inside[1] == "edge":
                    ends = (("sourceArrow", "first"), ("targetArrow", "last"))
                    records.obey_arrows(
                        *(
                            arrows.get(key, "none") != "none"
                            or arrows.get("arrow") in (end, "both")
                            for key, end in ends
                        )
                    )
            inside.pop()
        elif closing or stray:
            line = text.count("\n", 0, token.end()) + 1
            raise InputError(
                f"line {line}: GML does not allow {quote(closing or stray)} here. Correct that "
                "line."
            )
    if inside:
        raise InputError(
            f"the file is incomplete: the {quote(inside[-1])} near line {line} has no closing "
            "bracket."
        )
    if directed is None and all(flag == _AS_GRAPH for flag in records.undirected):
        report.direction = "undirected, because the file does not say 'directed 1'"
    flags = (not directed if flag == _AS_GRAPH else flag for flag in records.undirected)
    records.undirected = array("b", flags)
    return records.ties()


def _add(kind: str, record: dict[str, str], line: int, records: Records) -> None:
    if kind == "edge":
        # Gephi declares the direction of each edge where a graph has both kinds.
        undirected = record.pop("directed") == "0" if "directed" in record else _AS_GRAPH
        records.add_edge(record.pop("source", None), record.pop("target", None), line, undirected)
        for name, value in record.items():
            records.set_attribute(name, value)
    elif kind == "node":
        records.add_node(record.get("id"), line, record.get("label") or record.get("name", ""))
        if record.get("isgroup") == "1":
            records.groups.add(record["id"])

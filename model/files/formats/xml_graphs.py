"""GraphML and GEXF, streamed through Expat so that memory holds the ties and not the tree."""

import re
from xml.parsers import expat

from ....common.errors import InputError
from ....common.words import quote
from ..assembling import Ties
from ..opening import decode
from ..reading import Reading
from .records import Records

type Attributes = dict[str, str]

_TIMES = {"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}


class _Format:
    """Receives the elements of one kind of file."""

    name: str

    def __init__(self, reading: Reading) -> None:
        self.records = Records(reading)
        self.titles: dict[str, str] = {}  # of attributes, by id
        self.declaring = ""  # the attribute of edges whose default may follow
        self.undirected = False
        self.n_graphs = 0

    def start(self, tag: str, attributes: Attributes, line: int) -> None:
        raise NotImplementedError

    def end(self, tag: str, text: str) -> None:
        if tag == "default" and self.declaring and text.strip():
            self.records.set_default(self.declaring, text)

    def ties(self) -> Ties:
        raise NotImplementedError


class _GraphML(_Format):
    name = "GraphML"

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.owners: list[tuple[str, str]] = []  # the open graphs, nodes and edges
        self.key = ""
        self.names: dict[str, str] = {}  # of nodes, by id
        self.outer: list[bool] = []  # whether the graphs round this one are undirected

    def start(self, tag: str, attributes: Attributes, line: int) -> None:
        get = attributes.get
        if tag == "edge":
            directed = get("directed")
            undirected = self.undirected if directed is None else directed.lower() in ("false", "0")
            self.records.add_edge(get("source"), get("target"), line, undirected)
            self.owners.append((tag, ""))
        elif tag == "data":
            self.key = self.titles.get(get("key", ""), get("key", ""))
        elif tag == "node":
            self.records.add_node(get("id"), line)
            self.owners.append((tag, attributes["id"]))
        elif tag == "key":
            title = self.titles[get("id", "")] = get("attr.name") or get("id", "")
            self.declaring = title if get("for", "all") in ("edge", "all") else ""
        elif tag == "graph":
            if not self.owners:
                self.n_graphs += 1
            elif self.owners[-1][0] == "node":
                self.records.groups.add(self.owners[-1][1])
            self.outer.append(self.undirected)
            if "edgedefault" in attributes:
                self.undirected = attributes["edgedefault"].lower() == "undirected"
            self.owners.append((tag, ""))
        elif tag == "Arrows" and self.owners and self.owners[-1][0] == "edge":  # yEd
            self.records.obey_arrows(
                get("source", "none") != "none", get("target", "none") != "none"
            )
        elif tag == "hyperedge":
            raise InputError(
                f"line {line}: a hyperedge cannot be read, because it can join more than two "
                "nodes. Replace it with edges."
            )

    def end(self, tag: str, text: str) -> None:
        if tag in ("edge", "node", "graph"):
            self.owners.pop()
            if tag == "graph":
                self.undirected = self.outer.pop()
        elif tag in ("data", "NodeLabel") and self.owners and text.strip():
            kind, node = self.owners[-1]
            if kind == "edge":
                self.records.set_attribute(self.key, text)
            elif kind == "node" and (tag == "NodeLabel" or self.key.lower() == "label"):
                self.records.labels[node] = self.records.labels[node] or text
            elif kind == "node" and self.key.lower() == "name":
                self.names[node] = text
        else:
            super().end(tag, text)

    def ties(self) -> Ties:
        # igraph numbers its nodes n0, n1; networkx puts the real name in the id.
        labels = self.records.labels
        if all(re.fullmatch(r"[n\d:]+", node) for node in self.records.position):
            labels |= {node: labels[node] or name for node, name in self.names.items()}
        return self.records.ties()


class _Gexf(_Format):
    name = "GEXF"
    in_edge = of_edges = is_dynamic = False

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.open_nodes: list[str] = []

    def start(self, tag: str, attributes: Attributes, line: int) -> None:
        get = attributes.get
        if tag == "edge":
            kind = get("type")
            undirected = self.undirected if kind is None else kind.lower() != "directed"
            self.records.add_edge(get("source"), get("target"), line, undirected)
            self.in_edge = True
            if "weight" in attributes:
                self.records.set_attribute("weight", attributes["weight"])
            for name in ("kind", "label"):
                if name in attributes:
                    self.records.set_attribute(name, attributes[name])
        elif tag == "node":
            self.records.add_node(get("id"), line, get("label", ""))
            self.in_edge = False
            self.records.groups.update(self.open_nodes[-1:], filter(None, [get("pid")]))
            self.open_nodes.append(attributes["id"])
        elif tag == "parent":
            self.records.groups.add(get("for", ""))
        elif tag == "attvalue" and self.in_edge:
            key = get("for") or get("id", "")
            self.records.set_attribute(self.titles.get(key, key), get("value", ""))
        elif tag == "attributes":
            self.of_edges, self.declaring = get("class") == "edge", ""
        elif tag == "attribute" and self.of_edges:
            self.declaring = self.titles[get("id", "")] = get("title") or get("id", "")
        elif tag == "graph":
            self.n_graphs += 1
            self.undirected = get("defaultedgetype", "undirected").lower() != "directed"
            self.is_dynamic = get("mode") == "dynamic"
        if self.is_dynamic and self.in_edge and not _TIMES.isdisjoint(attributes):
            self.records.changes_over_time = True

    def end(self, tag: str, text: str) -> None:
        if tag == "node":
            self.open_nodes.pop()
        elif tag == "default":
            super().end(tag, text)

    def ties(self) -> Ties:
        return self.records.ties(weight_is_optional=True)


def read_xml(data: bytes, reading: Reading) -> Ties:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    pieces: list[str] = []
    texts: list[str | None] = [""]  # of the open elements
    reader: _Format

    def start_root(tag: str, attributes: Attributes) -> None:
        nonlocal reader
        formats = {"graphml": _GraphML, "gexf": _Gexf}
        if (root := tag.rpartition(":")[2].lower()) not in formats:
            raise InputError(
                f"the file is XML that starts with {quote(tag)}. Export the network as GraphML or "
                "GEXF."
            )
        reader = formats[root](reading)
        parser.StartElementHandler = start

    def start(tag: str, attributes: Attributes) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        # An element's text is what precedes its first child, as in yEd's labels.
        if texts[-1] is None:
            texts[-1] = "".join(pieces)
        texts.append(None)
        pieces.clear()
        reader.start(tag, attributes, parser.CurrentLineNumber)

    def end(tag: str) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        text = texts.pop()
        reader.end(tag, "".join(pieces) if text is None else text)
        pieces.clear()

    def doctype(name: str, system: str | None, public: str | None, has_subset: int) -> None:
        if has_subset:
            raise InputError(
                "the file defines XML entities, which are not read. Remove the DOCTYPE."
            )

    parser.StartElementHandler = start_root
    parser.EndElementHandler = end
    parser.CharacterDataHandler = pieces.append
    parser.StartDoctypeDeclHandler = doctype
    encoding = reading.options.encoding
    content = decode(data, encoding) if encoding else data
    try:
        parser.Parse(content.lstrip(), True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"the file is not well-formed XML ({error}). Export it again.") from None
    if reader.n_graphs > 1:
        raise InputError("the file holds more than one graph. Keep one in each file.")
    reading.report.format = reader.name
    return reader.ties()

"""Tell a file's format from its content, and hand it to the reader for that format."""

import re
from pathlib import Path

from ....common.errors import InputError
from ..assembling import Ties
from ..opening import decode, read_bytes
from ..reading import Reading
from ..report import ROWS_SHOWN
from ..tables.layout import read_ties
from ..tables.splitting import read_table
from .gml import read_gml
from .konect import DECLARATION, read_konect
from .matrix_market import read_matrix_market
from .pajek import read_pajek
from .sheets import read_workbook
from .ucinet import read_ucinet
from .workbook import is_workbook
from .xml_graphs import read_xml

_HEAD = 1 << 16
_XML = r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf|html)\b)"
_TEXT_FORMATS = (
    (r"\A\s*dl[\s,:]+(n[rcm]?\s*[=\s]\s*\d|format\b|labels\b)", read_ucinet),
    (r"^[ \t]*%+[ \t]*MatrixMarket", read_matrix_market),
    (r"^[ \t]*\*vertices\b", read_pajek),
    (r'(^|" )[ \t]*graph\s*+\[', read_gml),
)
_NOT_READ = {
    r'\s*(\{\s*"|\[\s*[\[{])': "JSON",
    r"(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+(strict\s+)?(di)?graph\b[^\n{\[]*+\s*\{": "Graphviz DOT",
    r"\s*nodedef>": "GDF",
    r"%PDF-": "PDF",
    r"version https://git-lfs": "a Git LFS pointer to the data",
}
_EXPORT = "Export the network as CSV, GraphML, GEXF, GML, Pajek, DL or Matrix Market."


def read_file(path: Path, reading: Reading) -> Ties:
    options = reading.options
    data = read_bytes(path, reading.caps)
    if is_workbook(data):
        return read_workbook(data, reading)
    if data[257:262] == b"ustar":
        raise InputError(
            "the file is a tar archive. Unpack it, and give the file of edges. In a KONECT "
            "archive, its name starts with 'out.'."
        )
    head = decode(data[:_HEAD], options.encoding, errors="replace")
    reading.outline.show([[line] for line in head.split("\n", ROWS_SHOWN)])
    if re.match(_XML, head, re.I):
        return read_xml(data, reading)
    for pattern, name in _NOT_READ.items():
        if re.match(pattern, head, re.I):
            raise InputError(f"the file is {name}, which cannot be read. {_EXPORT}")
    if "\0" in head:
        raise InputError(
            f"the file holds NUL bytes, so it is not UTF-8 text or a workbook. {_EXPORT}"
        )
    text = decode(data, options.encoding)
    del data
    for pattern, reader in _TEXT_FORMATS:
        if re.search(pattern, head, re.I | re.M):
            return reader(text, reading)
    if ".mtx" in map(str.lower, path.suffixes) and options.layout is None:
        return read_matrix_market(text, reading)
    table = read_table(text, options)
    del text
    if konect := table.comment(DECLARATION):
        return read_konect(table, konect[1].lower(), reading)
    return read_ties(table, reading)

"""Tell a file's format from its content, and hand it to the reader for that format."""

import re
from pathlib import Path

from ....common.errors import InputError
from ..assembling import Reading, Ties
from ..opening import decode, read_bytes
from ..tables.layout import read_ties, read_workbook
from ..tables.splitting import read_table
from .gml import read_gml
from .matrix_market import read_matrix_market
from .pajek import read_pajek
from .workbook import is_workbook, read_sheets
from .xml_graphs import read_xml

_HEAD = 1 << 16
_XML = r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf|html)\b)"
_TEXT_FORMATS = (
    (r"^[ \t]*%+[ \t]*MatrixMarket", read_matrix_market),
    (r"^[ \t]*\*vertices\b", read_pajek),
    (r'(^|" )[ \t]*graph\s*+\[', read_gml),
)
_NOT_READ = {
    r'\s*(\{\s*"|\[\s*[\[{])': "JSON",
    r"\s*(strict\s+)?(di)?graph\b[^\n{]*\{": "Graphviz DOT",
    r"\s*dl[\s,]+n[rcm]?\s*=": "UCINET DL",
    r"\s*nodedef>": "GDF",
    r"%PDF-": "PDF",
    r"version https://git-lfs": "a Git LFS pointer, not the data itself",
}
_EXPORT = "Export the network as CSV, GraphML, GEXF, GML, Pajek or Matrix Market."


def read_file(path: Path, reading: Reading) -> Ties:
    options = reading.options
    data = read_bytes(path, reading.caps)
    if is_workbook(data):
        return read_workbook(read_sheets(data, options.sheet, reading.caps), reading)
    if data[257:262] == b"ustar":
        raise InputError("it is a tar archive. Unpack it and give the file of ties (out.*).")
    head = decode(data[:_HEAD], options.encoding, errors="replace")
    if re.match(_XML, head, re.I):
        return read_xml(data, reading)
    for pattern, name in _NOT_READ.items():
        if re.match(pattern, head, re.I):
            raise InputError(f"it is {name}. {_EXPORT}")
    if "\0" in head:
        raise InputError(f"it holds NUL bytes, so it is not UTF-8 text or a workbook. {_EXPORT}")
    text = decode(data, options.encoding)
    del data
    for pattern, reader in _TEXT_FORMATS:
        if re.search(pattern, head, re.I | re.M):
            return reader(text, reading)
    if ".mtx" in map(str.lower, path.suffixes) and options.layout is None:
        return read_matrix_market(text, reading)
    table = read_table(text, options)
    del text
    return read_ties(table, reading)

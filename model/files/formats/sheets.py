"""Which sheet of a workbook holds the network."""

import re
from dataclasses import replace

from ....common.errors import InputError
from ....common.words import quote, some_of
from ..assembling import Ties
from ..questions import Question, ask
from ..reading import Reading
from ..report import Outline, Report
from ..tables.column_names import plain
from ..tables.layout import read_ties
from ..tables.splitting import read_table
from .workbook import find_sheet, read_sheets

_SHEET_NAMES = ("edges", "edgelist", "ties", "links", "network", "matrix", "adjacency")


def read_workbook(data: bytes, reading: Reading) -> Ties:
    """Read the sheet with a usual name, or the only one that could hold a network."""
    sheets = read_sheets(data, None, reading.caps)
    reading.outline.sheets = list(sheets)
    names = list(find_sheet(sheets, reading.options.sheet))
    names = [name for name in names if plain(name) in _SHEET_NAMES] or names[:50]
    tried = {name: _attempt(name, sheets[name], reading) for name in names}
    # A sheet of notes can look like a list, so an error in the largest sheet is still reported.
    largest = max(names, key=lambda name: len(sheets[name]))
    found = [
        name
        for name, (result, _) in tried.items()
        if isinstance(result, Ties) or (isinstance(result, Question) and result.suggested)
    ]
    failure = tried[largest][0]
    is_roster = isinstance(failure, Question) and failure.option == "source"
    name = found[0] if found and (largest in found or is_roster) else largest
    result, attempt = tried[name]
    vars(reading.outline).update(vars(attempt.outline))
    vars(reading.report).update(vars(attempt.report))
    if name in found and len(found) > 1:
        text = f"sheets {some_of(found)} could each hold a network. Which one is it?"
        raise ask(text, "sheet", {quote(name): name for name in found})
    if isinstance(result, InputError):
        text = f"sheet {quote(name)}, " + re.sub(r"\bline (?=\d)", "row ", result.args[0])
        raise Question(text, *result.args[1:]) if isinstance(result, Question) else InputError(text)
    if rest := [other for other in sheets if other != name]:
        reading.report.notes.insert(0, f"Read sheet {quote(name)} and ignored {some_of(rest)}.")
    return result


def _attempt(name: str, text: str, reading: Reading) -> tuple[Ties | InputError, Reading]:
    outline = Outline(sheets=reading.outline.sheets, sheet=name)
    attempt = replace(reading, report=Report(reading.report.name), outline=outline)
    try:
        return read_ties(read_table(text, reading.options, is_sheet=True), attempt), attempt
    except InputError as error:
        return error, attempt

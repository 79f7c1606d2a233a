"""The visible sheets of an Excel or OpenDocument workbook, as text."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from ....common.errors import InputError
from ....common.words import quote, some_of, suggest
from ..options import Caps

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(data: bytes, sheet: str | None, caps: Caps) -> dict[str, str]:
    """Tab-separated text for the sheet asked for, or for every sheet that holds something."""
    size = _unpacked_size(data) if data.startswith(_ZIP) else len(data)
    caps.check_bytes(size)
    program = Path(__file__).with_name("sheets_as_text.py")
    max_memory, max_text = 2**29 + 40 * size, min(caps.max_bytes, 2**26 + 4 * size)
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(program), str(max_memory), str(max_text)],
            input=data,
            capture_output=True,
            timeout=20 + size / 1e6,
            check=True,
        )
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        if "Error: " in said and not re.search("MemoryError|Cell limit", said):
            reason = quote(said.rpartition("Error: ")[2])
            raise InputError(
                f"the workbook is damaged or locked with a password ({reason}). Save the sheet as "
                "CSV."
            ) from None
        raise InputError(
            "the workbook's cells cover too large an area. Delete any cells that are far from the "
            "table, or save the sheet as CSV."
        ) from None
    sheets: dict[str, str] = json.loads(done.stdout)
    if not sheets:
        raise InputError("the workbook is empty.")
    return find_sheet(sheets, sheet)


def find_sheet(sheets: dict[str, str], sheet: str | None) -> dict[str, str]:
    if sheet is None:
        return sheets
    for name, text in sheets.items():
        if name.casefold() == sheet.casefold():
            return {name: text}
    raise InputError(
        f"the workbook has no sheet {sheet!r}. Its sheets are "
        f"{some_of(sheets)}.{suggest(sheet, sheets)}"
    )


def _unpacked_size(data: bytes) -> int:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(
            "the workbook or archive is damaged or incomplete. Get a new copy of it."
        ) from None
    names = [member.filename for member in members]
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise InputError(
            f"the file is a zip archive of {some_of(names)}. Unpack it and give one file."
        )
    return sum(member.file_size for member in members)

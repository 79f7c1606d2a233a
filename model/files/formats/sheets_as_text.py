"""A program that turns the workbook on its input into JSON: {sheet name: tab-separated text}.

Calamine allocates the whole rectangle that a sheet's cells span, with a copy of a shared text for
each cell that uses it, so a tiny file can ask for gigabytes. It therefore runs here, apart.
Arguments: the most bytes of memory to use, and the most bytes of text to return.
"""

import contextlib
import io
import json
import sys

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else repr(cell)
    if isinstance(cell, CellError):
        return cell.value
    # Unicode's line separator keeps a cell's lines apart without ending the row.
    return "\u2028".join(" ".join(line.split()) for line in str(cell).splitlines())


def main(max_memory: int, max_bytes: int) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # only Linux enforces this
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {}
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.start is None:
            continue
        lines = []
        for row in sheet.iter_rows(preserve_errors=True):
            lines.append("\t".join(map(cell_text, row)) if row.count("") < len(row) else "")
            max_bytes -= len(lines[-1]) + 1
            if max_bytes < 0:
                raise MemoryError
        sheets[about.name] = "\n".join(lines)
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""CSV that a spreadsheet shows correctly, and opens without running anything."""

import pandas as pd


def as_text(value: object) -> object:
    """A leading apostrophe keeps text that looks like a formula from being taken for one."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def csv_text(table: pd.DataFrame) -> str:
    words = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): words[name].map(as_text) for name in words})
    # Lines end in CR LF, so that a cell holding either character is quoted.
    text = safe.rename(columns=as_text).to_csv(index=False, lineterminator="\r\n")
    # Excel reads UTF-8 only after this mark. Some programs misread the mark, and ASCII needs none.
    return text if text.isascii() else f"\ufeff{text}"

"""Cells as numbers, the way spreadsheets and surveys write them."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.arrays import Flags, Floats
from ...common.errors import InputError
from ...common.words import quote
from .cells import Texts, matches
from .questions import ask

MISSING = r"|na|n/a|#n/a|<na>|nan|null|none|-|\.|\x{2013}|\x{2014}"
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d"
_NO_FRACTION = r"([.,]0+)?(e[+-]?0+)?"
_YES, _NO = "true|yes|y|x", "false|no|n"
_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?"
NUMBER = r"[-+\x{2212}]?(\d[\d.,\x{a0}\x{202f}]*|[.,]\d+)(e[+-]?\d+)?"


def is_number(cells: Texts) -> Flags:
    return matches(cells, f"^({NUMBER})$")


def is_missing(cells: Texts) -> Flags:
    return matches(cells, f"^({MISSING})$")


def is_value(cells: Texts) -> Flags:
    """Whether each cell could be a tie's strength: a number, a yes or no, or a gap."""
    return matches(cells, f"^({MISSING}|{NUMBER}|{_YES}|{_NO})$")


def is_absent(cells: Texts) -> Flags:
    return matches(cells, f"^({MISSING}|0{_NO_FRACTION}|{_NO})$")


def is_binary(cells: Texts) -> Flags:
    return matches(cells, f"^({MISSING}|[01]{_NO_FRACTION}|{_YES}|{_NO})$")


def read_numbers(
    cells: Texts, line_of: Callable[[int], object], decimal: str | None = None, separator: str = ""
) -> Floats:
    """NaN stands for a missing value. Anything else that is no number stops the reading."""
    if decimal == "." or (decimal is None and separator != ";"):
        try:
            plain = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False, writable=True)
            if not np.isinf(plain).any():
                return np.asarray(plain)
        except pa.ArrowInvalid:
            pass
    encoded = cells.dictionary_encode()
    written, codes = encoded.dictionary, encoded.indices.to_numpy()

    def first(bad: Flags) -> str:
        index = int(bad[codes].argmax())
        return f"line {line_of(index)}: {quote(cells[index].as_py())}"

    decimal = decimal or _decimal_mark(written, separator, first)
    group = r"[\x{a0}\x{202f} " + ("." if decimal == "," else ",") + "]"
    tidy = pc.replace_substring(written, "\u2212", "-")
    grouped = matches(tidy, rf"^[+-]?[1-9]\d{{0,2}}({group}\d{{3}})+([{decimal}]\d+)?$")
    tidy = pc.if_else(grouped, pc.replace_substring_regex(tidy, group, ""), tidy)
    tidy = pc.replace_substring(tidy, decimal, ".")
    numeric = matches(tidy, f"^{_PLAIN}$")
    values = np.full(len(written), np.inf)
    values[numeric] = pc.cast(tidy.filter(numeric), pa.float64()).to_numpy()
    values[is_missing(written)] = np.nan
    values[matches(written, f"^({_YES})$")] = 1
    values[matches(written, f"^({_NO})$")] = 0
    if (bad := np.isinf(values)).any():
        raise InputError(f"{first(bad)} is not a finite number. Correct that cell.")
    return np.asarray(values[codes])


def _decimal_mark(written: Texts, separator: str, first: Callable[[Flags], str]) -> str:
    numeric = is_number(written)
    marked = {mark: numeric & matches(written, f"[{mark}]") for mark in ".,"}
    thousands = matches(written, r"^[+-]?[1-9]\d{0,2}([.,]\d{3})+$")
    sure = [
        mark
        for mark in ".,"
        if (marked[mark] & ~thousands & matches(written, rf"[{mark}]\d*(e.*)?$")).any()
    ]
    if len(sure) == 1:
        return sure[0]
    # Semicolons separate cells where the comma is the decimal mark and the point groups digits.
    doubtful = marked[","] | (marked["."] if separator == ";" and not sure else False)
    if not doubtful.any():
        return "."
    problem = "could hold a decimal mark or a thousands separator"
    if sure:
        problem = "has a decimal comma, but other numbers have a point"
    marks = [("A comma", ","), ("A point", ".")]
    text = f"{first(doubtful)} {problem}. Which is the decimal mark?"
    raise ask(text, "decimal", dict(marks if separator == ";" else marks[::-1]))

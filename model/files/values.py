"""Cells as numbers, the way spreadsheets and surveys write them."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.arrays import Flags, Floats
from ...common.errors import InputError
from ...common.words import quote
from .cells import Texts, matches
from .options import option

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

    def refuse(bad: Flags, problem: str) -> None:
        if bad.any():
            first = int(bad[codes].argmax())
            raise InputError(f"line {line_of(first)}: {quote(cells[first].as_py())} {problem}")

    decimal = decimal or _decimal_mark(written, separator, refuse)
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
    refuse(np.isinf(values), "is not a finite number.")
    return np.asarray(values[codes])


def _decimal_mark(written: Texts, separator: str, refuse: Callable[[Flags, str], None]) -> str:
    numeric = is_number(written)
    marked = {mark: numeric & matches(written, f"[{mark}]") for mark in ".,"}
    thousands = matches(written, r"^[+-]?[1-9]\d{0,2}([.,]\d{3})+$")
    sure = [
        mark
        for mark in ".,"
        if (marked[mark] & ~thousands & matches(written, rf"[{mark}]\d*(e.*)?$")).any()
    ]
    remedy = f"Give the decimal mark: {option('decimal', ',')} or {option('decimal', '.')}."
    if len(sure) == 2:
        refuse(marked[","], f"has a decimal comma, but other numbers have a point. {remedy}")
    if sure:
        return sure[0]
    # Semicolons separate cells where the comma is the decimal mark and the point groups digits.
    doubtful = marked[","] | (marked["."] if separator == ";" else False)
    refuse(doubtful, f"could hold a decimal mark or a thousands separator. {remedy}")
    return "."


def could_be_times(values: Floats) -> bool:
    """Years, dates such as 20240131, Unix times, or a clock that runs down the rows."""
    known = values[~np.isnan(values)]
    if not known.size:
        return False
    low, high, whole = known.min(), known.max(), bool((known == np.floor(known)).all())
    clock = known.size >= 10 and high - low >= 1000 and bool((np.diff(known) >= 0).all())
    years = low >= 1500 and high <= 2100
    return bool(np.median(known) >= 1e7 or (whole and (years or clock)))

"""Numbers as people type them."""

import argparse
import re
from decimal import Decimal, InvalidOperation


def count(text: str) -> int:
    """A whole number as people type it: 1000, 1,000, 1e3 or 10^3."""
    typed = text.replace("10^", "1e", text.startswith("10^"))
    if re.fullmatch(r"\d{1,3}(,\d{3})+", typed):
        typed = typed.replace(",", "")
    try:
        value = Decimal(typed)
        if value.adjusted() < 40 and value == value.to_integral_value():
            return int(value)
    except (InvalidOperation, OverflowError):
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 5000 or 1e12")

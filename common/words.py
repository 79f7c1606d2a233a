"""Pieces of messages: plurals, quotations and lists, cut short where they are long."""

import difflib
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any, SupportsInt

LONGEST_QUOTATION = 60


def plural(noun: str, count: SupportsInt) -> str:
    return noun if int(count) == 1 else f"{noun}s"


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {plural(noun, count)}"


def shortened(text: str, longest: int = LONGEST_QUOTATION) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def quote(text: object) -> str:
    """A piece of a file, short and printable enough for a message."""
    return repr(shortened(str(text)))


def shown_value(value: object) -> str:
    if isinstance(value, int) and abs(value) > 10**LONGEST_QUOTATION:
        return "a number of very many digits"  # Python refuses to print the longest
    return quote(value) if isinstance(value, str) else shortened(repr(value))


def some_of(items: Collection[Any], most: int = 6, show: Callable[[Any], str] = shown_value) -> str:
    """The first few as a phrase, such as "'a', 'b' and 3 more"."""
    shown = [show(item) for item in islice(items, most)]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def suggest(word: object, choices: Iterable[object], likeness: float = 0.6) -> str:
    """A sentence naming the choice that `word` most resembles, or nothing."""
    closest = difflib.get_close_matches(str(word), map(str, choices), n=1, cutoff=likeness)
    return f" Did you mean {closest[0]!r}?" if closest else ""

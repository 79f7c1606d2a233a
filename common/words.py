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


def _label(item: object) -> str:
    return quote(item) if isinstance(item, str) else repr(item)


def some_of(items: Collection[Any], most: int = 6, show: Callable[[Any], str] = _label) -> str:
    """The first few as a phrase, such as "'a', 'b' and 3 more"."""
    shown = [show(item) for item in islice(items, most)]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def suggest(word: object, choices: Iterable[object], likeness: float = 0.6) -> str:
    """A sentence naming the choice that `word` most resembles, or nothing."""
    closest = difflib.get_close_matches(str(word), map(str, choices), n=1, cutoff=likeness)
    return f" Did you mean {closest[0]!r}?" if closest else ""

"""The names that people and programs give to the columns of a list of ties."""

import re
import unicodedata

from ....common.errors import InputError
from ....common.words import some_of, suggest

_LISTENER = "source|src|from|ego|listener|follower|nominator|respondent|sender|origin|start|chooser"
_SPEAKER = (
    "target|tgt|trg|dst|dest|destination|to|alter|speaker|followee|followed|nominee|nominated|"
    "receiver|recipient|end|chosen|listensto"
)
_NAMED = "friend|bestfriend|advis[eo]r|choice|nomination|contact|neighbou?r|partner|" + _SPEAKER
_ANYONE = "node|vertex|id|name|user|person|agent|actor|student|character|author|var|v|x|n"
_SUFFIX = "(node|vertex|user)?(id|name|label)?"
_ORDINAL = r"\d+|\d+(st|nd|rd|th)|first|second|third|fourth|fifth"

# Pairs of patterns for the two ends of a tie, the surest first.
_ENDS = (
    ("source", "target"),
    (f"(node|id)?({_LISTENER}){_SUFFIX}", f"(node|id)?({_SPEAKER}){_SUFFIX}"),
    (f"({_LISTENER}|{_ANYONE}|yourname|pupil|participant){_SUFFIX}", f"({_NAMED}){_SUFFIX}"),
    (f"({_ANYONE})(id)?[1a]", f"({_ANYONE})(id)?[2b]"),
    ("i", "j"),
    ("u", "v"),
)
_WEIGHT = (
    "(edge|tie|link)?(weights?|strength|value)|w|wt|wgt|count|n|freq|frequency|trust|influence|"
    "intensity|score|rating|sign|tie|tied|connected|gewicht|poids|peso"
)
_NOT_AN_END = "|index|row|no|unnamed0|(time|date)(stamp|time)?|t|year|wave|email(address)?"


def plain(name: str) -> str:
    """A column's name without case, spaces, punctuation or a unit in brackets."""
    bare = re.sub(r"(?<=\w)\s*[(\[].*", "", unicodedata.normalize("NFKC", name[:200]))
    return re.sub(r"[\W_]", "", bare.casefold())


def named_columns(pattern: str, names: list[str]) -> list[int]:
    found = {name for name in set(names) if re.fullmatch(pattern, plain(name))}
    return [index for index, name in enumerate(names) if name in found]


def end_columns(names: list[str], surely: bool = False) -> tuple[int, int] | None:
    """The columns of listeners and speakers, if the names say which they are."""
    for listener, speaker in _ENDS[:2] if surely else _ENDS:
        listeners, speakers = named_columns(listener, names), named_columns(speaker, names)
        if listeners and speakers:
            return listeners[0], speakers[0]
    return None


def nomination_columns(names: list[str]) -> list[int]:
    """Columns such as friend1, friend2 and friend3."""
    found = named_columns(f"({_NAMED})(id|name)?({_ORDINAL})|({_ORDINAL})({_NAMED})", names)
    return found if len(found) > 1 and len(found) < len(names) else []


def weight_columns(names: list[str]) -> list[int]:
    return named_columns("weights?", names) or named_columns(_WEIGHT, names)


def direction_columns(names: list[str]) -> list[int]:
    return named_columns("(edge)?type|direction|directed", names)


def bookkeeping_columns(names: list[str]) -> list[int]:
    """Row numbers, times and the like, which hold neither agents nor weights."""
    return named_columns(_NOT_AN_END, names)


def is_total(name: str) -> bool:
    return plain(name) in ("total", "totals", "sum", "grandtotal")


def find_column(wanted: str | int, names: list[str], argument: str) -> int:
    """The column that an option names, or numbers from 1."""
    for same in (str, plain):
        for index, name in enumerate(names):
            if isinstance(wanted, str) and same(name) == same(wanted) != "":
                return index
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    there = f"are {some_of(names, 12)}" if any(names) else f"are numbered 1 to {len(names)}"
    raise InputError(
        f"{argument} is {wanted!r}, but the columns {there}.{suggest(wanted, filter(None, names))}"
    )

"""The names that people and programs give to the columns of a list of ties."""

import re
import unicodedata

_LISTENER = "source|src|from|ego|(listen|follow|choos)er|sende?r?|nominator|respondent|origin|start"
_SPEAKER = (
    "target|tgt|trg|dst|dest|destination|to|alter|speaker|followee|followed|nominee|nominated|"
    "receiver?|recipient|end|chosen|listensto"
)
_NAMED = "friend|bestfriend|advis[eo]r|choice|nomination|contact|neighbou?r|partner|" + _SPEAKER
_ANYONE = "node|vertex|id|name|user|person|agent|actor|student|character|author|var|v|x|n"
_SUFFIX = "(node|vertex|user)?(id|name|label|col)?"
_RESPONDENT = f"({_LISTENER}|{_ANYONE}|your(full)?name|pupil|participant){_SUFFIX}"
_RANK = r"\d+(st|nd|rd|th)?|first|second|third|fourth|fifth|best|closest|next|other|another"
# A number that tells questions or occasions apart, where others only rank the answers.
_NUMBERED = r"\b(q|question|frage|item|v|var|x|wave|[wt]|week|day|round|time|term|year) ?(\d+)"

# Pairs of patterns for the two ends of a tie, the surest first.
_ENDS = (
    ("source", "target"),
    (f"(node|id)?({_LISTENER}){_SUFFIX}", f"(node|id)?({_SPEAKER}){_SUFFIX}"),
    (_RESPONDENT, f"({_NAMED}){_SUFFIX}"),
    (f"({_ANYONE})(id)?[1a]", f"({_ANYONE})(id)?[2b]"),
    ("i", "j"),
    ("u", "v"),
)
_WEIGHT = (
    "(edge|tie|link)?(weights?|strength|value)|w|wt|wgt|count|n|freq|frequency|trust|influence|"
    "intensity|score|rating|sign|tie|tied|connected|gewicht|poids|peso"
)
_RELATION = "(edge|tie|link|relation)?(type|kind)|relation(ship)?|(shared)?interaction|layer"
_BOOKKEEPING = (
    "|index|row|no|unnamed0|(start|end|completion)?(time|date)(stamp|time)?|t|year|day|wave|"
    "email(address)?|directed|age|gender|sex|suid|selected|label"
)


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


def respondent_columns(names: list[str]) -> list[int]:
    return named_columns(_RESPONDENT, names)


def nomination_columns(names: list[str]) -> list[int]:
    """Columns such as Friend, Second friend and friend_3."""
    return named_columns(f"({_RANK}){{0,2}}({_NAMED})s?(id|name)?({_RANK})?", names)


def heads_a_list(names: list[str]) -> bool:
    has_words = any(map(str.isalpha, "".join(names)[:10_000]))
    return has_words and bool(end_columns(names) or 1 < len(nomination_columns(names)) < len(names))


def question_of(name: str) -> str:
    """What is left of a column's name without its rank: Friend 1 and Best friend are `friend`."""
    words = re.sub(_NUMBERED, r"\1#\2", re.sub(r"[\W_]+", " ", name[:1000].casefold()))
    words = re.sub(r"(?<=[^\W\d])(?=\d)", " ", words)
    kept = [w for w in words.split() if not re.fullmatch(_RANK, w) or re.fullmatch(r"\d{4}", w)]
    return " ".join(kept).replace("#", "") or name


def weight_columns(names: list[str]) -> list[int]:
    return named_columns("weights?", names) or named_columns(_WEIGHT, names)


def relation_columns(names: list[str]) -> list[int]:
    return named_columns(_RELATION, names)


def bookkeeping_columns(names: list[str]) -> list[int]:
    """Row numbers, times, ages and the like, which are neither the other end nor a weight."""
    return named_columns(_BOOKKEEPING, names)


def identifier_columns(names: list[str]) -> list[int]:
    return named_columns("(edge)?(id|key|label)|email(address)?", names)

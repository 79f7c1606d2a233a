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
RESPONDENT = f"({_LISTENER}|{_ANYONE}|your(full)?name|your(number|id)|pupil|participant){_SUFFIX}"
_RANK = r"\d+(st|nd|rd|th)?|first|second|third|f(our|if)th|best|closest|next|(an)?other|"
_RANK += "(erst|zweit|dritt|best)er?"
# A number that tells questions or occasions apart, where others only rank the answers.
_NUMBERED = r"\b(q|question|frage|item|v|var|x|wave|[wt]|week|day|round|time|term|year) ?(\d+)"

# Pairs of patterns for the two ends of a tie, the surest first.
_ENDS = (
    ("source", "target"),
    (f"(node|id)?({_LISTENER}){_SUFFIX}", f"(node|id)?({_SPEAKER}){_SUFFIX}"),
    (RESPONDENT, f"({_NAMED}){_SUFFIX}"),
    (f"({_ANYONE})(id)?[1a]", f"({_ANYONE})(id)?[2b]"),
    ("i", "j"),
    ("u", "v"),
)
_WEIGHT = (
    "(edge|tie|link)?(weights?|strength|value)|w|wt|wgt|count|n|freq|frequency|trust|influence|"
    "intensity|score|rating|sign|tie|tied|connected|gewicht|poids|peso"
)
NOMINATION = f"({_RANK}){{0,2}}({_NAMED})s?(id|name)?({_RANK})?"  # Second friend, friend_3
IDENTIFIER = "(edge)?(id|key|label)|email(address)?"
_WAVE = "(wave|welle|vague|layer)(id|no|number)?"
RELATION = f"(edge|tie|link|relation)?(type|kind)|relation(ship)?|(shared)?interaction|{_WAVE}"
# Neither the other end of a tie nor its weight.
BOOKKEEPING = (
    "|index|row|no|unnamed0|(start|end|completion)?(time|date)(stamp|time)?|t|year|day|rank|"
    f"email(address)?|directed|age|gender|sex|suid|selected|notes?|comments?|subject|colou?r|{_WAVE}"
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


def heads_a_list(names: list[str]) -> bool:
    if not any(map(str.isalpha, "".join(names)[:10_000])):
        return False
    return bool(end_columns(names)) or 1 < len(named_columns(NOMINATION, names)) < len(names)


def question_of(name: str) -> str:
    """What is left of a column's name without its rank: Friend 1 and Best friend are `friend`."""
    words = re.sub(_NUMBERED, r"\1#\2", re.sub(r"[\W_]+", " ", name[:1000].casefold()))
    words = re.sub(r"(?<=[^\W\d])(?=\d)", " ", words)
    kept = [w for w in words.split() if not re.fullmatch(_RANK, w) or re.fullmatch(r"\d{4}", w)]
    return " ".join(kept).replace("#", "") or name


def weight_columns(names: list[str]) -> list[int]:
    return named_columns("weights?", names) or named_columns(_WEIGHT, names)

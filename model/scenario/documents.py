"""Reading a TOML file and checking it against a schema, with errors that a user can act on."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import pydantic

from ...common.errors import InputError
from ...common.words import quote, suggest
from ..files.opening import decode, read_bytes
from ..files.options import Caps

MAX_TOML_BYTES = 64 * 1024**2
# tomllib's time and memory grow with the square of a dotted key's length.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}"""
)


def read_toml(path: str | os.PathLike[str], max_bytes: int = MAX_TOML_BYTES) -> dict[str, Any]:
    """The table in a TOML file. An error names the file and the line."""
    path = Path(path).expanduser()
    try:
        data = read_bytes(path, Caps(max_bytes=min(max_bytes, MAX_TOML_BYTES)))
        return parse_toml(decode(data, None, remedy="Save the file as UTF-8."))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def parse_toml(text: str) -> dict[str, Any]:
    """The table in a TOML text. An error shows the line, with a hint for the usual mistakes."""
    if _ENDLESS_KEY.search(text):
        raise InputError("a key has more than 20 parts that are joined by dots. Shorten it.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("the lists in the file are nested too deeply.") from None
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n", int(at[1]))[int(at[1]) - 1].strip() if at else ""
        shown = f" The line is {quote(line)}.{_syntax_hint(line[:200])}" if line else ""
        raise InputError(f"the file is not valid TOML: {error}.{shown}") from None


def _syntax_hint(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d\u00a0]", line):
        return " Use straight quotes and plain spaces."
    if re.search(r"=\s*\d+,\d", line):
        return " Write decimals with a point."
    if re.search(r"=\s*[^\W\d]", line) or re.match(r"[^=\"']*(\w \w|[^\0-\x7f])[^=]*=", line):
        return " Put text, and names with spaces or accents, in quotes."
    return ""


class Schema(pydantic.BaseModel):
    """A table whose values are not coerced, and in which an unknown key is an error."""

    model_config = pydantic.ConfigDict(strict=True, extra="forbid", frozen=True)
    # Keys that people try, and that resemble the right key too little to be suggested.
    synonyms: ClassVar[Mapping[str, str]] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                meant = cls.synonyms.get(str(key).lower(), str(key).lower()[:100])
                hint = cls.misplaced(key) or suggest(meant, cls.model_fields)
                raise ValueError(
                    f"unknown key {quote(key)}.{hint}"
                    + ("" if hint else f" The keys are {', '.join(cls.model_fields)}.")
                )
        return table

    @classmethod
    def misplaced(cls, key: str) -> str:
        """A sentence on where a key that is unknown here belongs."""
        return ""


def validate[Model: pydantic.BaseModel](schema: type[Model], table: object) -> Model:
    """The table as `schema`, or an InputError that names the first key at fault."""
    try:
        return schema.model_validate(table)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
    # Parts in angle brackets are the branches of a union, which mean nothing to a user.
    parts = [part for part in first["loc"] if not str(part).startswith("<")]
    where = "".join(f", item {p + 1}" if isinstance(p, int) else f".{p}" for p in parts)[1:]
    if first["type"] == "value_error":
        problem = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        problem = "this key is required."
    else:
        expected = re.sub("^Input |a valid |(?<=dictionary) or instance.*", "", first["msg"])
        expected = re.sub("be (?=[ldns](ist|ictionary|umber|tring))", "be a ", expected)
        expected = expected.replace("be integer", "be a whole number").replace(
            "dictionary", "table"
        )
        problem = (
            f"{expected.replace('be boolean', 'be true or false')}, not {first['input']!r:.60}."
        )
    raise InputError(f"{where}: {problem}" if where else problem)

"""From a path to bytes and text, within the size limit."""

import bz2
import codecs
import gzip
import zlib
from pathlib import Path

import webencodings

from ...common.errors import InputError
from .options import Caps
from .questions import ask

_BLOCK = 1 << 20
_USUAL_ENCODINGS = {
    "Western European, from Windows": "cp1252",
    "Western European, from an old Mac": "mac_roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Turkish": "cp1254",
    "Japanese": "cp932",
    "Simplified Chinese": "gbk",
    "Korean": "cp949",
}


def read_bytes(path: Path, caps: Caps) -> bytes:
    """The file's content, decompressed if it is gzip or bzip2."""
    if not path.is_file():
        raise InputError(
            "this is a folder. Give the path of a file."
            if path.is_dir()
            else f"there is no file at {path}."
        )
    caps.check_bytes(path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        opener = gzip.open
    elif data[:3] == b"BZh" and data[4:10] == b"1AY&SY":
        opener = bz2.open  # type: ignore[assignment]
    else:
        return data
    try:
        with opener(path) as stream:
            # Measured before any of it is kept, so that a bomb costs no memory.
            size = 0
            while block := stream.read(_BLOCK):
                size += len(block)
                caps.check_bytes(size)
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"the compressed file is damaged or incomplete ({error}). Get a new copy of it."
        ) from None


def decode(data: bytes, encoding: str | None, errors: str = "strict", remedy: str = "") -> str:
    """Text with \\n line ends. A byte-order mark overrides the encoding.

    `remedy` replaces the question about the encoding, for a file that takes no such option.
    """
    try:
        text: str = webencodings.decode(data, _codec(encoding or "utf-8"), errors)[0]
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"line {line} is not {encoding or 'UTF-8'} text."
        if remedy:
            raise InputError(f"{problem} {remedy}") from None
        raise ask(
            f"{problem} In which encoding was the file saved?", "encoding", _USUAL_ENCODINGS
        ) from None
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def _codec(name: str) -> webencodings.Encoding:
    """By the name that the web or Python gives it."""
    try:
        if not (known := webencodings.lookup(name)):
            "a".encode(name)  # refuses codecs that are not for text, such as zip
        return known or webencodings.Encoding(name, codecs.lookup(name))
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is not an encoding. Try cp1252 or utf-16.") from None

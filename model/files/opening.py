"""From a path to bytes and text, within the size limit."""

import bz2
import gzip
import zlib
from pathlib import Path

import webencodings

from ...common.errors import InputError
from .options import Caps, option

_BLOCK = 1 << 20
_REMEDY = (
    f"Save the file as UTF-8, or name its encoding, such as {option('encoding', 'cp1252')} for "
    "Excel on Western Windows."
)


def read_bytes(path: Path, caps: Caps) -> bytes:
    """The file's content, decompressed if it is gzip or bzip2."""
    if not path.is_file():
        raise InputError("it is a folder." if path.is_dir() else f"there is no file at {path}.")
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
        raise InputError(f"the compressed file is damaged or cut short ({error}).") from None


def decode(data: bytes, encoding: str | None, errors: str = "strict", remedy: str = _REMEDY) -> str:
    """Text with \\n line ends. A byte-order mark overrides the encoding."""
    try:
        text: str = webencodings.decode(data, encoding or "utf-8", errors)[0]
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try cp1252 or utf-16.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {encoding or 'UTF-8'} text. {remedy}") from None
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text

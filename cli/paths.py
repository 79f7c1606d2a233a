"""Paths as people type them."""

import os
from pathlib import Path


def typed_path(text: str) -> Path:
    """The shells of Windows leave ~ for the program to expand."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for an unknown user)


def is_same_file(one: Path, other: Path) -> bool:
    """Two new names that differ only in case count as one file, as on Windows and macOS."""
    if one.exists() or other.exists():
        return one.exists() and other.exists() and one.samefile(other)
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()

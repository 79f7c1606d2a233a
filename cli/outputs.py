"""Checks on the files that a command will write, made before it does any work."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path


def add_overwrite_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace files that are in the way of the output"
    )


def check_writable(flag: str, path: Path, in_use: Iterable[Path]) -> None:
    from ..common.atomic import is_stream
    from ..common.errors import InputError

    for other in in_use:
        if is_same_file(path, other):
            raise InputError(f"{flag} would overwrite {path}, which this run uses.")
    places = [path] * path.exists() + [path.resolve().parent] * (not is_stream(path))
    if path.is_dir() or not all(os.access(place, os.W_OK) for place in places):
        raise InputError(f"{flag}: cannot write {path}. Name a file in a writable folder.")


def check_nothing_is_lost(flag: str, path: Path, ours_begins: str | None = None) -> None:
    """Refuse a file that holds anything, unless it begins as this command's own output does."""
    from ..common.errors import InputError

    if path.is_file() and path.stat().st_size and not (ours_begins and begins(path, ours_begins)):
        raise InputError(
            f"{flag} would replace {path}, and what it holds would be lost. "
            "Choose another name, or add --overwrite."
        )


def begins(path: Path, text: str) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(text)) == text


def is_same_file(one: Path, other: Path) -> bool:
    both_exist = one.exists() and other.exists()
    return one.samefile(other) if both_exist else one.resolve() == other.resolve()

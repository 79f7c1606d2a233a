"""Checks on the files that a command will write, made before it does any work."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from .paths import is_same_file


def add_overwrite_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace output files that already exist"
    )


def check_writable(flag: str, path: Path, in_use: Iterable[Path]) -> None:
    from ..common.atomic import check_replaceable
    from ..common.errors import InputError

    for other in in_use:
        if is_same_file(path, other):
            raise InputError(
                f"{flag} would overwrite {path}, which this run uses. Choose another name."
            )
    try:
        check_replaceable(path)
    except OSError as error:
        raise InputError(
            f"{flag}: cannot write {path} ({error.strerror}). Name a file in a folder that you "
            "can write to. If another program has the file open, close it."
        ) from None


def check_nothing_is_lost(flag: str, path: Path, ours_begins: str | None = None) -> None:
    """Refuse a file that holds anything, unless it begins as this command's own output does."""
    from ..common.errors import InputError

    if path.is_file() and path.stat().st_size and not (ours_begins and begins(path, ours_begins)):
        raise InputError(
            f"{flag} would replace {path}, and its contents would be lost. "
            "Choose another name, or add --overwrite."
        )


def begins(path: Path, text: str) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(text)) == text

"""Writing a file so that it is either whole or as it was."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

# Seconds between attempts to replace a file that another program has open.
PAUSES = (0.01, 0.1, 0.5, 1.0)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, and its mode, only if the block ends well."""
    if _is_stream(Path(path)):
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    _remove_abandoned_drafts(target)
    draft = _draft_of(target)
    try:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: Path) -> None:
    """Raise the OSError that writing would. `os.access` misses Windows' permissions and locks."""
    if not _is_stream(path):
        if path.exists():
            path.open("ab").close()
        draft = _draft_of(path.resolve())
        draft.touch()
        draft.unlink()


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.getpid()}-{secrets.token_hex(4)}.tmp")


def _put_in_place(draft: Path, target: Path) -> None:
    """Windows cannot replace an open file. A virus scanner soon closes it, but Excel does not."""
    for pause in (0, *PAUSES):
        time.sleep(pause)
        with suppress(PermissionError):
            draft.replace(target)
            return
    kept = draft.rename(target.with_stem(f"{target.stem}-{secrets.token_hex(4)}"))
    reason = f"it cannot be replaced, and may be open in another program. The new file is {kept}"
    raise PermissionError(errno.EACCES, reason, str(target))


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which can be written to but must not be replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _remove_abandoned_drafts(target: Path) -> None:
    """A process that is killed cannot remove its own draft."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.*-{'[0-9a-f]' * 8}.tmp"):
        process = draft.name[len(target.name) + 2 :].partition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            with suppress(OSError):
                draft.unlink()

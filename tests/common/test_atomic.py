import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from belief_samples.common import atomic
from belief_samples.common.atomic import replacing


def write(path):
    with replacing(path) as file:
        file.write(b"new")


@pytest.mark.posix
def test_a_file_keeps_its_mode(tmp_path):
    path = tmp_path / "private"
    path.touch(0o600)
    write(path)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


@pytest.mark.posix
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        write(pipe)
    assert (read.result(), pipe.is_fifo()) == (b"new", True)


def test_the_draft_of_a_killed_writer_goes_with_the_next_write(tmp_path):
    script = (
        "import os; from belief_samples.common.atomic import replacing\n"
        "with replacing('run[1]'): os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "run[1]"):
        write(tmp_path / "run[1]")  # which leaves a living writer's draft alone
    assert [path.name for path in tmp_path.iterdir()] == ["run[1]"]


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """A file that cannot be replaced for so many attempts, as an open one cannot on Windows."""

    def held_open(attempts):
        refusals, replace = iter(range(attempts)), Path.replace

        def refuse(draft, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied", str(draft))
            return replace(draft, target)

        monkeypatch.setattr(Path, "replace", refuse)
        monkeypatch.setattr(atomic, "PAUSES", (0, 0))
        (tmp_path / "run.csv").write_bytes(b"old")
        return tmp_path / "run.csv"

    return held_open


def test_a_file_that_is_open_for_a_moment_is_replaced(held_open, tmp_path):
    write(held_open(2))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"run.csv": b"new"}


def test_a_file_that_stays_open_loses_neither_version(held_open, tmp_path):
    path = held_open(100)
    with pytest.raises(PermissionError, match="open in another program") as refusal:
        write(path)
    [kept] = tmp_path.glob("run-*.csv")
    assert (path.read_bytes(), kept.read_bytes()) == (b"old", b"new")
    assert kept.name in str(refusal.value)

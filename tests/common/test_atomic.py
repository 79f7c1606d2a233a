import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from belief_samples.common.atomic import replacing


def write(path):
    with replacing(path) as file:
        file.write(b"new")


def test_a_file_keeps_its_mode(tmp_path):
    path = tmp_path / "private"
    path.touch(0o600)
    write(path)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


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

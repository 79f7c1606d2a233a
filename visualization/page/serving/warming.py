"""Compiling the lessons' rules ahead of their first use.

It runs as a process of its own, because the compiler would hold up every tab of the server. The
two share Numba's cache on disk.
"""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator

from ....agents import RULES
from ....model import SocialLearningModel
from ..lessons import LESSONS, OPENING

# The first tab has the processor to itself for this long.
HEAD_START_SECONDS = 5


@contextlib.contextmanager
def in_background() -> Iterator[None]:
    stopped = threading.Event()
    thread = threading.Thread(target=_prepare, args=[stopped], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _prepare(stopped: threading.Event) -> None:
    # Numba starts up here, while the browser loads its scripts, and not on the first request.
    SocialLearningModel(rng=0).summary()
    if stopped.wait(HEAD_START_SECONDS):
        return
    # -P keeps the working folder, whose files may shadow a library, off the path.
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        stopped.wait()
        process.terminate()


def warm() -> None:
    settings = [lesson.settings for lesson in LESSONS]
    uses = [(rule, each.n_states) for each in settings for rule in (each.rule, each.versus) if rule]
    uses += [(rule, OPENING.settings.n_states) for rule in RULES]
    for rule, n_states in dict.fromkeys(uses):
        model = SocialLearningModel(rule=rule, n_states=n_states, rng=0, threads=1)
        model.advance(1)
        model.summary()
        if model.can_leap:
            model.leap(10_000)


if __name__ == "__main__":
    warm()

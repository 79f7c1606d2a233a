"""Compiling the lessons' rules ahead of their first use.

It runs as a process of its own, because the compiler would hold up every tab of the server. The
two share Numba's cache on disk.
"""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

from ...agents import RULES
from ...model import SocialLearningModel
from .lessons import LESSONS, OPENING


@contextlib.contextmanager
def in_background() -> Iterator[None]:
    # -P keeps the working folder, whose files may shadow a library, off the path.
    command = [sys.executable, "-P", "-m", __name__]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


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

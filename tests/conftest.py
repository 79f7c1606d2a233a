import os
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from belief_samples.model.engine import builds
from belief_samples.model.first_launch import compile_built_ins

# A background job ignores Ctrl-C, and so would the processes that our tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# On a desktop, an example that shows a figure would wait for its window to be closed.
os.environ["MPLBACKEND"] = "agg"
# No test plays long enough to repay a specialised build, and both cores are busy.
builds.WORTH_BUILDING_SECONDS = 60


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


def pytest_sessionstart(session):
    """Compile the general builds before the workers start, so that they need not each do it."""
    if not hasattr(session.config, "workerinput"):
        with subprocess.Popen([sys.executable, "-P", "-m", "belief_samples.classroom.judging"]):
            compile_built_ins()


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("It needs POSIX signals, pipes or file modes.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


# Playwright holds the thread's event loop, so it must end before other folders' tests begin.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)

"""The page in headless Chromium: frames, controls, start-up, a full class, and the layout."""

import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright
from websockets.sync.client import ClientConnection, connect

from belief_samples.model import SocialLearningModel
from belief_samples.visualization.layout import layout
from belief_samples.visualization.page.limits import LAST_ROUND
from belief_samples.visualization.page.playback import GLIDE
from belief_samples.visualization.page.warming import warm_up

SIZES = (100, 1_000, 10_000)
STUDENTS = 30
FRAMES_FOLLOW = [0, *GLIDE[: GLIDE.index(LAST_ROUND)]]  # the round before each frame of a run
FRAMES_A_SECOND = 5  # what a gliding tab asks of the server

# Counts repaints of the nodes' canvas, and the rounds shown, over some seconds of play.
WATCH = """async (seconds) => {
  const { lab } = document.querySelector(".bs-page");
  const pen = document.querySelector(".bs-nodes").getContext("2d");
  const clear = pen.clearRect.bind(pen);
  let drawn = 0;
  pen.clearRect = (...area) => { drawn++; clear(...area); };
  const [start, first] = [performance.now(), lab.timeline.position];
  await new Promise((done) => setTimeout(done, 1000 * seconds));
  const elapsed = (performance.now() - start) / 1000;
  return [drawn / elapsed, elapsed / (lab.timeline.position - first)];
}"""
# Milliseconds from acting on a control to the end of the frame that shows the result.
ANSWER = """async ([selector, value, event]) => {
  const { lab } = document.querySelector(".bs-page");
  const control = document.querySelector(selector);
  const shown = new Promise((done) => lab.on(event, done));
  const start = performance.now();
  if (value === null) control.click();
  else { control.value = value; control.dispatchEvent(new Event("change")); }
  await shown;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


@contextlib.contextmanager
def server() -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-P", "-m", "belief_samples.cli", "app", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[4].rstrip("."), psutil.Process(process.pid)
        finally:
            process.terminate()


def open_tab(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address)
    page.wait_for_selector(".bs-score b")
    return page


def playing(browser: Browser, address: str, n_agents: int) -> str:
    page = open_tab(browser, f"{address}/#network=small-world&n_agents={n_agents}")
    page.click(".bs-tabs >> text=Charts")
    before = page.locator(".bs-nodes").first.screenshot()
    exact, _ = page.evaluate(WATCH, 4)
    page.evaluate("document.querySelector('.bs-page').lab.timeline.seek(5.5)")
    page.wait_for_function("document.querySelector('.bs-page').lab.timeline.position > 5.4")
    leaping, pace = page.evaluate(WATCH, 4)
    assert page.locator(".bs-nodes").first.screenshot() != before, "nothing was drawn"

    def answer(selector: str, values: list[Any], event: str) -> str:
        times = []
        for value in values:
            page.wait_for_timeout(250)
            times.append(page.evaluate(ANSWER, [selector, value, event]))
        return f"{statistics.median(times):.0f} ({max(times):.0f})"

    pause = answer(".bs-play", [None] * 6, "play")
    colours = answer(".bs-legend [aria-pressed=false]", [None] * 4, "draw")
    setting = answer("[name=self_confidence]", [k / 20 for k in range(3, 18)], "scene")
    page.close()
    cells = f"{exact:.0f} | {leaping:.0f} | {pace:.1f} | {pause} | {colours} | {setting}"
    return f"| {n_agents:,} | {cells} |"


class Student:
    """A tab without the drawing, which in a class happens on the student's own device."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.asked = socket, 0
        self._send("comm_open", {"comm_id": "c", "target_name": "solara.control", "data": {}})
        run = {"method": "run", "args": {"path": "/", "themes": {}, "dark": False}}
        self._send("comm_msg", {"comm_id": "c", "data": run})
        while '"whole_page"' not in str(message := socket.recv(30)):
            pass
        self.widget = json.loads(message)["content"]["comm_id"]

    def ask(self, **request: object) -> float:
        """Seconds until the reply, which is the next binary message."""
        start, self.asked = time.perf_counter(), self.asked + 1
        content = {"view": "student", "id": self.asked, "request": request}
        data = {"method": "custom", "content": content}
        self._send("comm_msg", {"comm_id": self.widget, "data": data})
        while isinstance(self.socket.recv(30), str):
            pass
        return time.perf_counter() - start

    def _send(self, kind: str, content: dict[str, Any]) -> None:
        header = {"msg_type": kind, "msg_id": uuid.uuid4().hex, "session": "s"}
        parts = {"header": header, "content": content, "parent_header": {}, "metadata": {}}
        self.socket.send(json.dumps(parts | {"channel": "shell", "buffers": []}))


@contextlib.contextmanager
def student(address: str) -> Iterator[Student]:
    kernel = f"{address.replace('http', 'ws')}/jupyter/api/kernels/{uuid.uuid4()}/channels"
    headers = {"Origin": address, "Cookie": "solara-session-id=benchmark"}
    with connect(f"{kernel}?session_id=s", additional_headers=headers, proxy=None) as socket:
        yield (tab := Student(socket))
        tab._send("shutdown_request", {})


def whole_run(address: str, seed: int, pause: float = 1 / FRAMES_A_SECOND) -> list[float]:
    """From round 1 to 10^15 on the karate club."""
    with student(address) as tab:
        tab.ask(do="set_up", settings={"seed": seed})
        waits = []
        for after in FRAMES_FOLLOW:
            waits.append(tab.ask(do="frames", settings={"seed": seed}, after=after))
            time.sleep(max(0, pause - waits[-1]))
        return waits


def megabytes(process: psutil.Process) -> str:
    return f"{process.memory_info().rss / 1e6:.0f} MB"


def full_class(address: str, process: psutil.Process) -> None:
    rows = {"server before": megabytes(process)}
    start, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(STUDENTS) as pool:
        runs = [pool.submit(whole_run, address, seed) for seed in range(STUDENTS)]
        time.sleep(20)
        rows[f"server with {STUDENTS} tabs"] = megabytes(process)
        waits = sorted(1000 * wait for run in runs for wait in run.result())
    elapsed = time.perf_counter() - start
    rows["all reach round 10^15 in"] = f"{elapsed:.0f} s"
    rows["wait for a frame, median"] = f"{statistics.median(waits):.0f} ms"
    rows["wait for a frame, 99th percentile"] = f"{waits[len(waits) * 99 // 100]:.0f} ms"
    rows["cores used by the server"] = f"{(sum(process.cpu_times()[:2]) - cpu) / elapsed:.2f}"
    time.sleep(2)
    rows["server after they close"] = megabytes(process)
    with student(address) as tab:
        for _ in range(3600 * FRAMES_A_SECOND // len(FRAMES_FOLLOW)):
            tab.ask(do="set_up", settings={})
            for after in FRAMES_FOLLOW:
                tab.ask(do="frames", settings={}, after=after)
        rows["server after an hour's frames in one tab, sent without pause"] = megabytes(process)
    print(f"\n| {STUDENTS} scripted tabs on the karate club | |\n|---|---|")
    print("\n".join(f"| {what} | {value} |" for what, value in rows.items()))


def layouts() -> None:
    print("\n| layout of a small world | seconds |\n|---|---|")
    for n_agents in (*SIZES, 100_000):
        network = SocialLearningModel("small-world", n_agents, rng=1).society.network
        start = time.perf_counter()
        layout(network)
        print(f"| {n_agents:,} agents | {time.perf_counter() - start:.2f} |")


def main() -> None:
    warm_up()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser.new_page().close()  # the browser is already running, as a user's is
        start = time.perf_counter()
        with server() as (address, process):
            open_tab(browser, address).close()
            launch, start = time.perf_counter() - start, time.perf_counter()
            open_tab(browser, address).close()
            print("| first picture | seconds |\n|---|---|")
            print(f"| from typing the command, caches warm | {launch:.1f} |")
            print(f"| in a new tab | {time.perf_counter() - start:.1f} |")
            print(
                "\n| agents | frames a second, exact | leaping | seconds a decade "
                "| pause, ms: median (worst) | recolour | change a setting |\n|" + "---|" * 7
            )
            for n_agents in SIZES:
                print(playing(browser, address, n_agents), flush=True)
            browser.close()
            full_class(address, process)
    layouts()


if __name__ == "__main__":
    main()

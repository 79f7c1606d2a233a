"""A real server, a real Chromium, and a tab that is read by its pixels."""

import contextlib
import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from belief_samples.agents import InputError
from belief_samples.visualization.page.limits import SHARED
from belief_samples.visualization.page.session import Session

# Enough for a busy machine to compile a user's rule.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@contextlib.contextmanager
def _serving(*arguments, program=("-m", "belief_samples.cli")):
    command = [sys.executable, "-P", *program, "app", "--no-open", "--port", "0"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("The page is at"))
            yield line.split()[4]
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def address():
    with _serving() as address:
        yield address


@pytest.fixture(scope="module")
def projector(browser):
    """Tabs that share it load faster, from the browser's cache."""
    return browser.new_context(viewport={"width": 1280, "height": 720})


@pytest.fixture
def open_tab(browser, projector, address):
    tabs = []

    def open_tab(link="", address=address, **options):
        page = browser.new_page(**options) if options else projector.new_page()
        tabs.append(Tab(page, address, link))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
        assert tab.faults == []


class Asker:
    """The page's Python side, asked as the browser asks it."""

    def __init__(self, own=None, limits=SHARED):
        self.session = Session(own, limits)

    def ask(self, do, **request):
        return self.session.answer({"do": do, "settings": self.settings, **request})

    def set_up(self, **settings):
        return self._show(self.session.answer({"do": "set_up", "settings": settings}))

    def change(self, **changes):
        return self._show(self.ask("set_up", changes=changes))

    def play(self, count, stride="glide"):
        return [self._frames(stride=stride)[0] for _ in range(count)]

    def go_to(self, round):
        while self.round < round:
            frames = self._frames(until=round)
        return frames[-1]

    def send(self, name, content, **options):
        content = content.encode() if isinstance(content, str) else content
        request = {"do": "upload", "name": name, "size": len(content), "offset": 0}
        digest = self.session.answer(request, content)["digest"]
        return {"digest": digest, "name": name, "options": options}

    def upload(self, name, content, **options):
        seen = self.session.answer({"do": "preview", "file": self.send(name, content, **options)})
        if seen.get("error"):
            raise InputError(seen["error"])
        if document := seen.get("document"):
            return self.set_up(**document["settings"]) | {"round": document["round"]}
        return self.change(**seen["changes"])

    def _frames(self, **request):
        frames = self.ask("frames", after=self.round, **request)["frames"]
        self.round = frames[-1]["round"]
        return frames

    def _show(self, reply):
        (first,) = reply["frames"]
        self.settings, self.round = reply["scene"]["settings"], first["round"]
        return reply["scene"] | first | first["standing"] | {"cleared": reply["cleared"]}


@pytest.fixture
def asker():
    return Asker


@pytest.fixture
def page():
    page = Asker()
    page.set_up()
    return page


class Tab:
    def __init__(self, page, address, link):
        self.page, self.faults = page, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("response", lambda reply: reply.status < 400 or self.faults.append(reply.url))
        own = (address.partition("?")[0], "blob:", "data:")
        page.on("request", lambda ask: ask.url.startswith(own) or self.faults.append(ask.url))
        page.goto(address if address.startswith("file:") else f"{address}#{link}")
        self.wait_for_picture()

    def wait_for_picture(self):
        self.page.wait_for_selector(".bs-score b", state="attached")
        self.settle()

    def reload(self):
        self.page.reload()
        self.wait_for_picture()

    def read(self, expression):
        return self.page.evaluate(self._function(expression))

    def wait(self, condition):
        self.page.wait_for_function(self._function(condition))

    def _function(self, expression):
        found = "const { lab, camera } = document.querySelector('.bs-page')"
        return f"() => {{ {found}; const {{ timeline, scene }} = lab; return {expression}; }}"

    def settle(self):
        """Until Python has answered everything and the picture shows it."""
        self.wait("!lab.pending && !lab.connection.delay")
        self.page.evaluate(
            "new Promise((f) => requestAnimationFrame(() => requestAnimationFrame(f)))"
        )

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def travel(self, key):
        """Undo or redo, which the browser carries out in its own time."""
        depth = self.read("history.state.depth")
        self.page.keyboard.press(key)
        self.wait(f"history.state.depth !== {depth}")
        self.settle()

    def set(self, name, value):
        control = self.page.locator(f"[name={name}]")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(str(value))
            control.blur()
        self.settle()

    def go_to(self, decade):
        """Pause, and drag the scrubber to round 10^decade."""
        if self.read("timeline.playing"):
            self.press("Pause")
        self.page.get_by_label("Round", exact=True).fill(str(decade))
        self.wait(f"timeline.frame.round === 1e{decade}")
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def is_whole(self, *selectors):
        """Whether each is within the window, with nothing to scroll to."""
        fits = """(it) => it.scrollHeight <= it.clientHeight + 2
            && it.scrollWidth <= it.clientWidth + 2
            && it.getBoundingClientRect().top >= 0
            && it.getBoundingClientRect().bottom <= innerHeight + 1"""
        return all(self.page.locator(each).first.evaluate(fits) for each in selectors)

    def spot(self, node, side=0):
        box = self.page.locator(".bs-panel .bs-surface").nth(side).bounding_box()
        return np.add(self.read(f"camera.at({node})"), [box["x"], box["y"]])

    def click(self, node):
        self.page.mouse.click(*self.spot(node))
        self.settle()

    def pixels(self, selector=None, page=None):
        page = page or self.page
        box = selector and page.locator(selector).first.bounding_box()
        picture = Image.open(io.BytesIO(page.screenshot(clip=box)))
        return np.asarray(picture.convert("RGB")).astype(int)

    def hues(self, side=0):
        """Each node's colour on the screen, below her name: b(lue), o(range) or grey (-)."""
        pixels, (left, top) = self.pixels(), self.spot(0, side) - self.read("camera.at(0)")
        points = np.reshape(self.read("[...camera.points]"), (-1, 2))
        x, y = (points + np.array([left, top + 0.68 * self.read("camera.radius")])).astype(int).T
        lean = pixels[y, x, 2] - pixels[y, x, 0]
        return "".join(np.select([lean > 110, lean < -140], ["b", "o"], "-"))

    def count(self, colour, selector):
        """How many of an element's pixels are close to a colour."""
        return int((np.abs(self.pixels(selector) - colour).sum(axis=2) < 40).sum())

    def upload(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, label):
        self.page.get_by_label("Save and share").click()
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).click()
        path = download.value.path()
        return path.rename(path.with_name(f"{path.name}-{download.value.suggested_filename}"))

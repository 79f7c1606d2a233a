"""The main path in Firefox, driven through WebDriver BiDi."""

import base64
import io
import json
import re
import shutil
import socket
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from websockets.sync.client import connect

PAGE_DOWN, ENTER, CONTROL = "\ue00f", "\ue007", "\ue009"
FIND_LAB = "const { lab, camera } = document.querySelector('.bs-page') ?? {}"
# Firefox would otherwise look for updates, a captive portal and its remote settings.
OFFLINE = {"network.proxy.type": 1, "network.proxy.failover_direct": False}
OFFLINE |= {f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")}


class Firefox:
    def __init__(self, connection):
        self.socket, self.sent = connection, 0
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]
        self.call(
            "browsingContext.setViewport",
            context=self.context,
            viewport={"width": 1280, "height": 720},
        )

    def call(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(120))).get("id") != self.sent:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")
        self.wait("true")

    def read(self, expression):
        code = f"(() => {{ {FIND_LAB}; return JSON.stringify({expression}) ?? 'null'; }})()"
        target = {"context": self.context}
        reply = self.call("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait(self, condition):
        deadline = time.monotonic() + 120
        while not self.read(f"lab?.scene && !lab.pending && camera.points && {condition}"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def press(self, *chords):
        for chord in chords:
            moves = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in chord]
            actions = [{"type": "key", "id": "keys", "actions": moves}]
            self.call("input.performActions", context=self.context, actions=actions)
            self.wait("true")

    def blue_pixels(self):
        data = self.call("browsingContext.captureScreenshot", context=self.context)["data"]
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"), int)
        return int((np.abs(pixels - (0, 114, 178)).sum(axis=2) < 60).sum())


@pytest.fixture
def firefox(tmp_path, dead_end):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not on the PATH.")
    settings = OFFLINE | {f"network.proxy.{kind}_port": dead_end for kind in ("http", "ssl")}
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in settings.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--remote-debugging-port=0", "--profile", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", it) for it in process.stderr)))[0]
            with connect(f"{address}/session", proxy=None, max_size=None) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


@pytest.fixture
def dead_end():
    """A port of our own that accepts nothing."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_lesson_an_edit_an_undo_a_reload_and_a_saved_page(firefox, address, page, tmp_path):
    firefox.open(f"{address}/#lesson=7")
    grey = firefox.blue_pixels()
    firefox.press(PAGE_DOWN)
    firefox.wait("lab.timeline.frame.round > 1000")
    firefox.press(" ", PAGE_DOWN)
    assert firefox.blue_pixels() > grey + 2_000
    assert "undecided" in firefox.read("document.querySelector('.bs-answer').textContent")

    firefox.press("f")
    flipped = firefox.read("lab.document")
    firefox.press(*"t/0", ENTER, "5", ENTER)
    assert firefox.read("lab.scene.settings.ties") == [[0, 5, True], [5, 0, True]]
    firefox.press(CONTROL + "z")
    firefox.wait("!lab.scene.settings.ties.length")
    firefox.call("browsingContext.reload", context=firefox.context, wait="complete")
    firefox.wait("true")
    assert firefox.read("lab.document") == flipped

    (tmp_path / "saved.html").write_text(page.ask("player", round=10**15)["text"], "utf-8")
    firefox.open((tmp_path / "saved.html").as_uri())
    assert firefox.blue_pixels() > 10_000

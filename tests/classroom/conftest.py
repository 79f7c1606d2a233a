"""A room in this process, a real server on loopback, and scripted phones."""

import json
import secrets
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, suppress

import psutil
import pytest
from websockets.sync.client import connect

from belief_samples.classroom.room import Room
from belief_samples.classroom.setups import READY
from belief_samples.classroom.store import Store

PATIENCE = 60


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_room(tmp_path, clock):
    """Opening it again is a restart."""
    stores = []

    def open_room(people=0, **setups):
        if stores:
            stores.pop().close()
        stores.append(Store(tmp_path / "classroom.sqlite"))
        room = Room(stores[0], READY | setups, clock)
        for number in range(people):
            room.tabs[room.join(f"secret {number}", f"Player {number}")] += 1
        return room

    yield open_room
    for store in stores:
        store.close()


class Server:
    def __init__(self, folder, arguments):
        self.folder, self.arguments, self.stack = folder, arguments, ExitStack()
        self.start("--port", "0")

    def start(self, *more):
        command = [sys.executable, "-P", "-m", "belief_samples.cli", "classroom", "--no-open"]
        with (self.folder / "errors.txt").open("a") as errors:
            self.process = subprocess.Popen(
                [*command, "--host", "127.0.0.1", *self.arguments, *more],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self.printed = ""
        for line in self.process.stdout:
            self.printed += line
            if line.startswith("Games are kept"):
                break
        self.link = self.printed.split("Your screen is at ")[1].split()[0]
        self.address, self.ticket = self.link.split("/lecturer#")
        self.code = self.printed.split("with code ")[1].split()[0]

    def kill(self):
        compilers = psutil.Process(self.process.pid).children()
        self.process.kill()
        self.process.communicate()
        for compiler in compilers:
            with suppress(psutil.NoSuchProcess):
                compiler.kill()

    def socket(self, path):
        address = f"{self.address.replace('http', 'ws')}/{path}"
        return self.stack.enter_context(
            connect(address, proxy=None, open_timeout=PATIENCE, close_timeout=0.1, max_queue=None)
        )

    def lecturer(self, **greeting):
        return Client(self.socket("control"), greeting or {"ticket": self.ticket})

    def phone(self, name=None, **greeting):
        joining = {"name": name, "code": self.code} if name else {}
        return Client(self.socket("play"), {"secret": secrets.token_hex(16)} | joining | greeting)

    def get(self, path, secret=""):
        request = urllib.request.Request(
            f"{self.address}/{path}", headers={"Authorization": f"Bearer {secret}"}
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request) as reply:
            return reply.read().decode()


class Client:
    def __init__(self, socket, greeting):
        self.socket, self.received = socket, []
        self.send(**greeting)
        self.secret = self.next().get("secret") or greeting.get("secret")

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def next(self):
        self.view = json.loads(self.socket.recv(PATIENCE))
        self.received.append(self.view)
        return self.view

    def until(self, condition=lambda view: True, **values):
        while not (values.items() <= self.view.items() and condition(self.view)):
            self.next()
        return self.view

    def answer(self, state):
        self.send(do="answer", game=self.view["game"], round=self.view["round"], state=state)


@pytest.fixture
def serve(tmp_path):
    servers = []

    def serve(*arguments):
        servers.append(Server(tmp_path, arguments))
        return servers[-1]

    yield serve
    for server in servers:
        server.kill()
        server.stack.close()
        assert "Traceback" not in (tmp_path / "errors.txt").read_text()

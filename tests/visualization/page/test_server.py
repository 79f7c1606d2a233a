"""The server's doors, tried without a browser."""

import asyncio
import json
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from belief_samples.visualization.page.limits import ALONE, SHARED
from belief_samples.visualization.page.serving.gate import MAX_TABS, Gate
from belief_samples.visualization.page.serving.listening import addresses
from belief_samples.visualization.page.serving.server import limits_for


def kernel(address, origin):
    url = f"{address.replace('http', 'ws')}/jupyter/api/kernels/test/channels?session_id=s"
    headers = {"Origin": origin, "Cookie": "solara-session-id=test"}
    return connect(url, additional_headers=headers, proxy=None)


def test_it_listens_on_loopback_and_serves_only_the_page(address):
    assert address.startswith("http://127.0.0.1:")
    page = requests.get(address)
    assert "Belief samples" in page.text
    assert "https://" not in page.text.split("<body")[0]
    for path in ("resourcez", "_solara/cdn/another@1.0.0/index.js"):
        assert requests.get(f"{address}/{path}").status_code == 404


def test_another_site_cannot_open_a_tab(address):
    with pytest.raises(InvalidStatus, match="403"):
        kernel(address, "http://elsewhere.invalid")


def test_a_name_that_is_not_this_computers_is_refused(address):
    port = address.rpartition(":")[2]
    names = {"localhost": 200, "[::1]": 200, "elsewhere.invalid": 403, "127.0.0.1.invalid": 403}
    for name, status in names.items():
        assert requests.get(address, headers={"Host": f"{name}:{port}"}).status_code == status


def test_only_the_pages_own_messages_reach_solara():
    def text(kind, **content):
        return json.dumps({"header": {"msg_type": kind}, "content": content})

    def custom(**content):
        return text("comm_msg", data={"method": "custom", "content": content})

    def run(themes):
        arguments = {"path": "/", "themes": themes, "dark": False}
        return text("comm_msg", data={"method": "run", "args": arguments})

    request = custom(view="v", id=1, request={})
    refused = [
        text("comm_open", target_name="jupyter.widget"),
        text("comm_msg", data={"method": "update", "state": {}}),
        custom(view="v", id=1, request={}, create_widget=["module", "Class"]),
        custom(view="v" * 300_000, id=1, request={}),
        "not JSON",
    ]
    waiting, reached = [*refused, *[run({"light": {"comm": 1}})] * 5, request], []

    async def receive():
        return {"type": "websocket.receive", "text": waiting.pop(0)}

    async def solara(scope, receive, send):
        while waiting:
            reached.append((await receive())["text"])

    headers = [(b"origin", b"http://here"), (b"host", b"here")]
    scope = {"type": "websocket", "path": "/kernels/k/channels", "headers": headers}
    asyncio.run(Gate(solara, list)(scope, receive, None))
    assert reached == [*[run(None)] * 3, request]


def test_a_full_server_says_so():
    sent = []

    async def send(message):
        sent.append(message)

    gate = Gate(None, lambda: [str(tab) for tab in range(MAX_TABS)])
    asyncio.run(gate({"type": "http", "path": "/"}, None, send))
    assert sent[0]["status"] == 503
    assert b"tabs open" in sent[1]["body"]


def test_limits_are_lower_where_others_can_come_in():
    assert [limits_for(host) for host in ("127.0.0.1", "::1", "0.0.0.0")] == [ALONE, ALONE, SHARED]


def test_a_class_is_told_an_address_that_it_can_reach(monkeypatch):
    card = [SimpleNamespace(family=socket.AF_INET, address=ip) for ip in ("127.0.0.1", "192.0.2.7")]
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"card": card})
    assert addresses("0.0.0.0", 80) == ["http://localhost:80", "http://192.0.2.7:80"]
    assert addresses("::1", 80) == ["http://[::1]:80"]


def test_mistakes_end_in_one_line_in_the_terminal(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in [
            (["--port", str(taken.getsockname()[1])], "another program is using port"),
            (["--port", "0", str(tmp_path / "absent.csv")], "absent.csv"),
        ]:
            command = [sys.executable, "-P", "-m", "belief_samples.cli", "app", "--no-open"]
            ended = subprocess.run([*command, *arguments], capture_output=True, text=True)
            assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
            assert message in ended.stderr


# Last, because the browser holds the event loop until this file ends.
AS_IF_SHARED = """
from belief_samples.cli.main import main
from belief_samples.visualization.page.serving import server
server.limits_for = lambda address: server.SHARED
main()
"""


def test_a_shared_server_shows_nothing_without_its_secret(serving, open_tab):
    with serving(program=("-c", AS_IF_SHARED)) as address:
        bare = address.partition("/?token=")[0]
        for path in ("", "/?token=guess", "/?token=é", "/static/assets/style.css"):
            assert requests.get(bare + path).status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            kernel(bare, bare)
        tab = open_tab("lesson=3", address=address)
        tab.go_to(2)
        assert tab.page.url.startswith(f"{address}#lesson=3")
        tab.page.close()

"""The real command on loopback, with scripted phones."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.error import HTTPError

import psutil
import pytest
import segno
import uvicorn
from websockets.exceptions import ConnectionClosed

from belief_samples.classroom.entrances import checked_public_url, entrances
from belief_samples.classroom.hub import Hub
from belief_samples.classroom.limits import MAX_TABS, WRONG_CODES
from belief_samples.classroom.server import application
from belief_samples.common.errors import InputError
from belief_samples.visualization.page.serving.listening import Server, listen


def start(lecturer, phones, rounds=3, timer=0):
    lecturer.send(do="start", setup="weak", rounds=rounds, timer=timer)
    return [phone.until(round=1, phase="playing") for phone in phones]


def status(server, path, secret=""):
    with pytest.raises(HTTPError) as refusal:
        server.get(path, secret)
    with refusal.value:
        return refusal.value.code


def test_many_joining_at_once_and_twice_over_get_one_seat_each(serve):
    server = serve()
    lecturer = server.lecturer()
    with ThreadPoolExecutor(40) as pool:
        phones = list(
            pool.map(lambda i: server.phone(f"P{i // 2}", secret=f"{i // 2:032}"), range(80))
        )
    seats = [view["seat"] for view in start(lecturer, phones)]
    assert seats[::2] == seats[1::2]
    assert len(set(seats)) == 40


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit a process that is running.")
def test_sent_answers_survive_a_kill_and_a_full_disk(serve):
    server = serve()
    lecturer, ada, ben = server.lecturer(), server.phone("Ada"), server.phone("Ben")
    start(lecturer, [ada, ben])
    ada.answer(1)
    before, address = ada.until(answer=1), server.address

    process = psutil.Process(server.process.pid)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
    ben.answer(0)
    assert ben.until(lambda view: "error" in view)["answer"] is None
    assert "Free some space on that disk" in lecturer.until(lambda view: view["trouble"])["trouble"]
    assert "cannot save" in server.phone("Cleo").view["error"]
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    lecturer.send(do="lock", locked=True)
    lecturer.until(trouble="", locked=True)

    server.kill()
    server.start()
    assert (server.address, "Resuming" in server.printed) == (address, True)
    ada, ben = (server.phone(secret=it.secret) for it in (ada, ben))
    assert ada.view == before
    ben.answer(0)
    assert ada.until(round=2)["missed"] is ben.until(round=2)["missed"] is False
    assert len(server.lecturer(secret=lecturer.secret).view["players"]) == 2


def test_each_door_needs_its_own_key(serve):
    server = serve()
    lecturer, ada = server.lecturer(), server.phone("Ada")
    assert lecturer.secret not in server.printed
    for key in (server.ticket, server.code, ada.secret, ""):
        assert server.lecturer(ticket=key, secret=key).view.keys() == {"dismissed", "error"}
    assert server.phone().view == {"dismissed": "refused", "error": ""}

    start(lecturer, [ada], rounds=1, timer=1)
    assert status(server, "results/summary.json", lecturer.secret) == 409
    ada.until(phase="over")
    lecturer.send(do="reveal", number=1)
    lecturer.until(phase="revealed")
    assert status(server, "results/rounds.csv", ada.secret) == 403
    assert json.loads(server.get("results/summary.json", lecturer.secret))["truth"] in (0, 1)
    for path in ("classroom.sqlite", "static/../store.py", "static/", "jupyter/api/kernels"):
        assert status(server, path) == 404

    for text in ('{"do": "end"}', "{", "x" * 2000, '{"do": "answer", "state": -1}', b"\0"):
        tab = server.phone(secret=ada.secret)
        tab.socket.send(text)
        with pytest.raises(ConnectionClosed):
            tab.next()
    tabs = [server.phone(secret=ada.secret) for _ in range(MAX_TABS)]
    ada.until(dismissed="replaced")
    lecturer.send(do="remove", player=1)
    assert all(tab.until(dismissed="removed") for tab in tabs)

    guesses = [server.phone("Eve", code="wrong").view["error"] for _ in range(2 * WRONG_CODES[0])]
    assert all("not the code" in it for it in guesses[: WRONG_CODES[0]])
    assert sum("Too many" in it for it in guesses) > WRONG_CODES[0] / 2
    invitation = lecturer.view["entrances"][0]["invitation"]
    assert server.phone("Ben", code=invitation).view["phase"] == "lobby"


def test_the_address_shown_is_the_one_that_phones_are_likeliest_to_reach(monkeypatch):
    cards = {
        name: [SimpleNamespace(family=2, address=name)]
        for name in ("127.0.0.1", "172.17.0.1", "192.168.56.1", "10.4.0.9", "192.168.1.5")
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    shown = [(it["address"], it["local"]) for it in entrances("0.0.0.0", 8765, None, "key")]
    likeliest_first = "192.168.1.5", "10.4.0.9", "192.168.56.1", "172.17.0.1"
    assert shown == [(f"{it}:8765", False) for it in likeliest_first]
    assert entrances("127.0.0.1", 8765, None, "key")[0]["local"]


def test_a_public_url_is_what_the_screen_and_its_qr_code_say():
    [it] = entrances("127.0.0.1", 1, checked_public_url("https://example.edu/game"), "key")
    assert (it["address"], it["local"]) == ("https://example.edu/game/", False)
    code = segno.make_qr("https://example.edu/game/#key")
    assert it["qr"] == code.svg_data_uri(light="white", omitsize=True)
    for url in ("example.edu", "ftp://example.edu", "http://", "http://[", "http://a/?b"):
        with pytest.raises(InputError, match="--public-url"):
            checked_public_url(url)


def test_the_server_listens_again_if_asyncio_closes_its_socket_as_on_windows(open_room):
    hub, listener = Hub(open_room(), lambda invitation: []), listen("127.0.0.1", 0)
    address = listener.getsockname()
    server = Server(uvicorn.Config(application(hub), log_config=None), listener)

    async def first_line_after_the_loss():
        serving = asyncio.create_task(server.serve([listener]))
        while not server.started:
            await asyncio.sleep(0.01)
        [lost] = server.servers
        lost.close()
        while server.servers in ([lost], []):
            await asyncio.sleep(0.01)
        reader, writer = await asyncio.open_connection(*address)
        writer.write(b"GET / HTTP/1.0\r\n\r\n")
        line = await reader.readline()
        writer.close()
        server.should_exit = True
        await serving
        return line

    assert b"200 OK" in asyncio.run(asyncio.wait_for(first_line_after_the_loss(), 60))

"""Whole games in Chromium: a projector, and phones that each have a browser of their own."""

import re
import select
import socket
import socketserver
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from belief_samples.classroom.game import model_of

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
MARKUP = "<img src=x>=1+1"


@pytest.fixture
def device(browser):
    contexts, faults = [], []

    def device(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        contexts[-1].on("weberror", lambda fault: faults.append(fault.error.stack))
        page = contexts[-1].new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield device
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def join(page, address, name, code=None):
    page.goto(address)
    if code:
        page.get_by_label("Code on the screen").fill(code)
    page.get_by_label("Nickname").fill(name)
    button(page, "Join").click()
    return page


def start(projector, rounds):
    projector.get_by_label("Rounds").fill(str(rounds))
    projector.get_by_label("Seconds per round").fill("0")
    button(projector, "Start the game").click()


def download(projector, label):
    with projector.expect_download() as event:
        projector.get_by_role("button", name=label).click()
    return Path(event.value.path())


def test_a_whole_game_with_mishaps_and_then_another(serve, device):
    server, projector = serve(), device()
    projector.goto(server.link)
    code = projector.locator(".bs-code").inner_text()
    assert projector.url == f"{server.address}/lecturer"
    button(projector, "Phones cannot connect?").click()
    sees(projector, "The Wi-Fi blocks connections between devices.")
    button(projector, "Close").click()

    ada, sizes = device(**PHONE), []
    ada.on("response", lambda reply: sizes.append(reply.headers["content-length"]))
    join(ada, server.address, "Ada", code)
    sees(ada, "You have joined, Ada")
    assert 10_000 < sum(map(int, sizes)) < 100_000
    ben = join(device(**PHONE), server.address, "ada", code)
    sees(ben, "Someone here has that nickname")
    join(ben, server.address, MARKUP, code)
    sees(ben, MARKUP)
    expect(projector.locator(".bs-crowd li")).to_have_text([MARKUP, "Ada"])
    start(projector, 4)

    # A reload, a second tab, and a double tap whose first half ends the round.
    button(ada, "Cat").tap()
    sees(ada, "Sent: Cat")
    ada.reload()
    sees(ada, "Sent: Cat")
    second_tab = ada.context.new_page()
    second_tab.goto(server.address)
    expect(button(second_tab, "Dog")).to_be_disabled()
    sees(projector, "1 of 2 answered")
    button(ben, "Dog").dblclick(delay=100)
    sees(second_tab, "Round 2 of 4")
    sees(projector, "0 of 2 answered")

    # A latecomer, a pause, and a round that the lecturer closes.
    cleo = join(device(**PHONE), server.address, "Cleo", code)
    button(cleo, "Dog").tap()
    button(projector, "Pause").click()
    sees(ada, "Paused")
    expect(button(ada, "Cat")).to_be_disabled()
    button(projector, "Continue").click()
    button(ada, "Cat").tap()
    sees(ada, "Sent: Cat")
    button(projector, "Close this round").dblclick(delay=300)
    sees(ben, "You missed the last round")

    # The server is killed. One answer was sent before, and one is tapped while it is down.
    button(ada, "Dog").tap()
    sees(ada, "Sent: Dog")
    server.kill()
    sees(ben, "Reconnecting")
    button(ben, "Cat").tap()
    sees(ben, "Sending…")
    server.start()
    sees(ben, "Sent: Cat")
    button(cleo, "Dog").tap()
    for phone in (ada, ben, cleo):
        sees(phone, "Round 4 of 4")
        assert phone.evaluate("document.querySelector('main').scrollWidth") == 360
        button(phone, "Cat").tap()
    button(projector, "Reveal").click()

    expect(projector.locator(".bs-conclusion")).to_contain_text("the paper's rule")
    button(projector, "Replay").click()
    replay = projector.frame_locator("iframe")
    expect(replay.locator(".bs-panel")).to_contain_text(["The class", "The paper's rule"])
    button(projector, "Results").click()
    button(projector, "Download").click()
    plain = pd.read_csv(download(projector, "by seat number"))
    named = pd.read_csv(download(projector, "with nicknames"))
    model = model_of(download(projector, "scenario").read_text())
    button(projector, "Close").click()
    assert list(plain) == ["round", "node", "signal", "action", "human"]
    assert (len(plain), plain["human"].sum()) == (48, 11)
    said = named.fillna({"action": "-"}).groupby("nickname")["action"].agg(" ".join).to_dict()
    assert said == {"Ada": "Cat Cat Dog Cat", MARKUP: "Dog - Cat Cat", "Cleo": "Dog Dog Cat"}
    truth = model.states[model.true_state]
    expect(projector.locator("h1")).to_have_text(f"What is in the box? {truth}")
    for name, words in said.items():
        line = projector.locator(".bs-scores li", has_text=name)
        expect(line.locator("b")).to_have_text(str(words.count(truth)))

    button(projector, "Another game").click()
    button(projector, "Players").click()
    projector.get_by_label(f"Nickname of {MARKUP}").fill("Ben")
    projector.keyboard.press("Enter")
    sees(ben, "You have joined, Ben")
    button(projector, "Remove").last.click()
    sees(cleo, "The lecturer has removed you")
    button(projector, "Close").click()
    button(projector, "Lock the room").click()
    sees(projector, "The room is locked")
    sees(join(cleo, server.address, "Cleo", code), "The room is locked")
    projector.get_by_text("A few experts").click()
    start(projector, 9)
    for phone in (ada, ben):
        sees(phone, "Round 1 of 9")
        button(phone, "Dog").tap()
    sees(projector, "Round 2 of 9")
    button(projector, "End the game").click()
    sees(projector, "The class has played 1 round.")


class UnderAPath(socketserver.BaseRequestHandler):
    """An institution's proxy, which serves the game under /game/ and nothing else."""

    def handle(self):
        with socket.create_connection(self.server.target) as game, suppress(OSError):
            while True:
                source = select.select([self.request, game], [], [])[0][0]
                data = source.recv(65536)
                if not data or re.match(rb"GET (?!/game/)", data):
                    return
                other = self.request if source is game else game
                other.sendall(re.sub(rb"^GET /game/", b"GET /", data))


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), UnderAPath) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever).start()
        yield proxy
        proxy.shutdown()


def test_she_rehearses_her_scenario_through_a_proxy_on_a_line_that_dies(serve, device, proxy):
    scenario = Path(__file__).parents[2] / "examples" / "scenarios" / "weather.toml"
    public = f"http://127.0.0.1:{proxy.server_address[1]}/game"
    server = serve(str(scenario), "--public-url", public)
    proxy.target = "127.0.0.1", urlsplit(server.address).port
    projector, links = device(), []

    def relay(link):
        links.append((link, link.connect_to_server()))

    projector.context.route_web_socket("**/play", relay)
    projector.goto(server.link.replace(server.address, public))
    sees(projector, public.removeprefix("http://"))
    with projector.expect_popup() as event:
        button(projector, "Play on this computer").click()
    phone = event.value
    phone.get_by_label("Nickname").fill("Me")
    button(phone, "Join").click()
    sees(projector, "1 player")
    start(projector, 2)
    expect(phone.locator(".bs-answers button")).to_have_text(["sun", "rain", "storm"])
    sees(projector, "Bots fill 5 seats")

    links[0][0].on_message(lambda message: None)  # as after a phone's sleep
    button(phone, "storm").click()
    sees(phone, "Round 2 of 2")
    assert len(links) == 2
    button(phone, "sun").click()
    button(projector, "Reveal").click()
    expect(projector.locator(".bs-scores b")).to_have_text("1")

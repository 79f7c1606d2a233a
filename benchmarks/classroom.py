"""The classroom game, with scripted players on loopback. The clients share this machine."""

import asyncio
import json
import secrets
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
from measuring import table
from websockets.asyncio.client import connect

# (players, rounds)
GAMES = [(30, 50), (200, 50), (300, 50)]
# As a person would, the players wait between rounds. It is not timed.
THINKING_SECONDS = 0.05


@contextmanager
def serving(folder):
    command = [sys.executable, "-P", "-m", "belief_samples.cli", "classroom", "--no-open"]
    command += ["--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().split()[4].replace("http", "ws", 1)
            yield *link.split("/lecturer#"), process.stdout.readline().split()[-1]
        finally:
            for each in [*psutil.Process(process.pid).children(), process]:
                each.kill()


async def greet(address, **greeting):
    socket = await connect(address, proxy=None, max_queue=None, open_timeout=60)
    await socket.send(json.dumps(greeting))
    assert json.loads(await socket.recv())["phase"] == "lobby"
    return socket


async def reach(socket, number, rounds):
    """Until this phone has the round of that number, or the end of the game."""
    wanted = {"round": number} if number <= rounds else {"phase": "over"}
    while not wanted.items() <= json.loads(await socket.recv()).items():
        pass


async def play(address, ticket, code, players, rounds):
    lecturer = await greet(f"{address}/control", ticket=ticket)
    start = time.perf_counter()
    phones = await asyncio.gather(
        *(
            greet(f"{address}/play", secret=secrets.token_hex(16), code=code, name=str(i))
            for i in range(players)
        )
    )
    joining = time.perf_counter() - start
    await lecturer.send(json.dumps({"do": "start", "setup": "weak", "rounds": rounds, "timer": 0}))
    await asyncio.gather(*(reach(phone, 1, rounds) for phone in phones))
    times = []
    for number in range(1, rounds + 1):
        await asyncio.sleep(THINKING_SECONDS)
        start = time.perf_counter()
        for i, phone in enumerate(phones):
            answer = {"do": "answer", "game": 1, "round": number, "state": (i + number) % 2}
            await phone.send(json.dumps(answer))
        await asyncio.gather(*(reach(phone, number + 1, rounds) for phone in phones))
        times.append(time.perf_counter() - start)
    return joining, times


def row(players, rounds):
    # Beside the checkout, since the system's temporary folder may be in memory.
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as folder:
        with serving(folder) as server:
            joining, times = asyncio.run(play(*server, players, rounds))
        with closing(sqlite3.connect(Path(folder) / "classroom.sqlite")) as file:
            [[kept]] = file.execute(
                "SELECT count(*) FROM turns JOIN players ON player = id"
                " WHERE action = (name + round) % 2"
            )
    return (
        players,
        f"{joining:.2f} s",
        f"{1e3 * statistics.median(times):.0f} ms",
        f"{1e3 * max(times):.0f} ms",
        f"{kept:,} of {players * rounds:,}",
    )


if __name__ == "__main__":
    table(
        "A classroom, from the first answer of a round until every phone has the next",
        ["players", "all join in", "median round", "slowest round", "answers on disk after a kill"],
        (row(*game) for game in GAMES),
    )

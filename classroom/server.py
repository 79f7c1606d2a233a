"""Serving the game, and nothing else."""

import asyncio
import functools
import os
import socket
import subprocess
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from ..common.errors import InputError
from ..model.first_launch import compile_built_ins
from ..visualization import page
from ..visualization.page.serving.listening import Server, addresses, listen
from . import judging
from .entrances import entrances
from .hub import Hub, same
from .limits import MAX_MESSAGE_BYTES
from .results import Results
from .room import Room

STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGES = {"phone/index.html": "/", "lecturer/index.html": "/lecturer"}
OPEN_FILES = 4_096


def listen_as_before(room: Room, host: str, port: int | None) -> socket.socket:
    """Phones look for their seats at the port where they left them."""
    if port is None and room.port:
        try:
            return listen(host, room.port)
        except InputError:
            if room.game_on:
                raise InputError(
                    f"The phones in the unfinished game use port {room.port}, which is not free on "
                    f"{host}. Stop the program that uses it, or choose another --port."
                ) from None
    listener = listen(host, port)
    room.remember_port(listener.getsockname()[1])
    return listener


def serve(room: Room, listener: socket.socket, public_url: str | None, browse: bool) -> None:
    """Serve until Ctrl-C."""
    _allow_a_socket_for_everyone()
    compile_built_ins()  # now, and not while the class waits for round 1
    host, port = listener.getsockname()[:2]
    hub = Hub(room, functools.partial(entrances, host, port, public_url))
    link = f"{addresses(host, port)[0]}/lecturer#{hub.ticket}"
    print(f"Your screen is at {link} (the link works once)")
    print(f"Students join at {hub.entrances(room.invitation)[0]['address']} with code {room.code}")
    print(
        f"Games are kept in {room.store.path}. Press Ctrl-C to stop. "
        "Run the same command to resume.",
        flush=True,
    )
    if browse:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    config = uvicorn.Config(
        application(hub),
        log_level="error",
        loop="asyncio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=5,
        ws_ping_timeout=10,
        timeout_graceful_shutdown=1,
    )
    with _compiling_the_fit(), suppress(KeyboardInterrupt):
        Server(config, listener).run([listener])


def _allow_a_socket_for_everyone() -> None:
    """A Mac starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextmanager
def _compiling_the_fit() -> Iterator[None]:
    command = [sys.executable, "-P", "-m", judging.__name__]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        try:
            yield
        finally:
            process.kill()


def application(hub: Hub) -> Starlette:
    room = hub.room

    async def download(request: Request) -> Response:
        if not same(request.headers.get("authorization", ""), f"Bearer {room.secret}"):
            raise HTTPException(403)
        if not room.game or room.game.phase != "revealed":
            raise HTTPException(409, "The results are available after you press Reveal.")
        results = Results(room.game)
        if not (make := results.files().get(request.path_params["name"])):
            raise HTTPException(404)
        content = await asyncio.to_thread(make)
        kind = Response if isinstance(content, str) else JSONResponse
        return kind(content, headers={"Cache-Control": "no-store"})

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        hub.settle()
        yield

    files = {it.relative_to(STATIC).as_posix(): it for it in STATIC.rglob("*.*")}
    files["dom.js"] = Path(page.__file__).with_name("static") / "base" / "dom.js"
    routes = [
        WebSocketRoute("/play", hub.serve_phone),
        WebSocketRoute("/control", hub.serve_lecturer),
        Route("/results/{name}", download),
        *(
            Route(PAGES.get(name, f"/static/{name}"), _sender(file))
            for name, file in files.items()
            if file.suffix in MEDIA_TYPES
        ),
    ]
    return Starlette(routes=routes, lifespan=lifespan)


def _sender(file: Path) -> Callable[[Request], Awaitable[Response]]:
    content = file.read_bytes()
    headers = {"Cache-Control": "no-cache", "X-Frame-Options": "DENY"}

    async def send(request: Request) -> Response:
        return Response(content, headers=headers, media_type=MEDIA_TYPES[file.suffix])

    return send

"""Serving the page with Solara."""

import contextlib
import gc
import ipaddress
import mimetypes
import os
import secrets
import socket
import threading
import warnings
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import uvicorn

from ..bundle import STATIC
from ..limits import ALONE, PIECE_BYTES, SHARED, Limits
from ..own_society import Source
from ..warming import warm_up
from .assets import cache_folder, ensure_front_end
from .listening import Server, addresses

if TYPE_CHECKING:
    from starlette.types import ASGIApp

# A class copies the secret from a projector, so no two of these look alike.
SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"

# Solara reads these when it is first imported.
SOLARA_ENVIRONMENT = {
    "SOLARA_APP": f"{__package__}.solara_app",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_TELEMETRY_SERVER_USER_ID": "none",
    "SOLARA_ASSETS_PROXY": "true",
    "SOLARA_ASSETS_FONTAWESOME_ENABLED": "false",
    "SOLARA_THEME_LOADER": "plain",
    # A tab whose run is gone reloads, and its address brings the set-up back.
    "SOLARA_THEME_FORCE_REFRESH": "true",
    "SOLARA_THEME_TITLE": "Belief samples",
    # Without this, the first visitor's headers would set the path for everyone.
    "SOLARA_ROOT_PATH": "",
    # A tab that vanishes without a goodbye, as a sleeping phone's does, is kept this long.
    "SOLARA_KERNEL_CULL_TIMEOUT": "10m",
}


def limits_for(address: str) -> Limits:
    return ALONE if ipaddress.ip_address(address).is_loopback else SHARED


def serve(
    listener: socket.socket, host: str, source: Source | None, limits: Limits, browse: bool
) -> None:
    """Serve until Ctrl-C. `host` is as the user gave it. A shared server has a secret."""
    from .door import Door, own_names

    folder = cache_folder()
    os.environ.update(SOLARA_ENVIRONMENT, SOLARA_ASSETS_PROXY_CACHE_DIR=str(folder))
    ensure_front_end(folder)
    warm_up()
    secret = None if limits is ALONE else "".join(secrets.choice(SECRET_LETTERS) for _ in range(16))
    address, *for_others = (
        f"{each}/?token={secret}" if secret else each
        for each in addresses(*listener.getsockname()[:2])
    )
    print(f"The page is at {address} (Ctrl-C stops it)", flush=True)
    for shared in for_others:
        print(f"Others on your network can open {shared}", flush=True)
    if browse:
        # A text browser would not return, so it must not hold up the server.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    # The socket already listens, so the browser starts up while Solara does.
    config = uvicorn.Config(
        Door(_application(folder, source, limits), secret, own_names(host) if secret else [host]),
        log_level="error",
        loop="asyncio",
        ws_max_size=2 * PIECE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    # Freeing old models takes a full collection, which would spend 0.1 s on the libraries' objects.
    gc.freeze()
    with contextlib.suppress(KeyboardInterrupt):
        Server(config, listener).run([listener])


def _application(folder: Path, source: Source | None, limits: Limits) -> "ASGIApp":
    """Solara's server, with only the routes that this page uses."""
    from solara.server import kernel_context, server
    from solara.server import starlette as solara_server
    from starlette.applications import Starlette
    from starlette.routing import Mount
    from starlette.staticfiles import StaticFiles

    from . import solara_app
    from .gate import Gate

    # Python reads these from the Windows registry, where they are sometimes text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    solara_app.source, solara_app.limits = source, limits
    templates: Any = server.get_jinja_env(app_name="__default__").loader
    templates.searchpath.insert(0, str(STATIC))
    # It concerns pages embedded in another site's frame.
    warnings.filterwarnings("ignore", "Cookies with samesite=none")

    # Solara's own route for these files would download whatever a visitor names.
    # Its compression pays over Wi-Fi, and only delays a browser on this computer.
    files = StaticFiles if limits is ALONE else solara_server.StaticFilesOptionalAuth
    front_end = Mount("/_solara/cdn", files(directory=folder))
    wanted = ("/jupyter/", "/static", "/_solara/api/close/")
    routes = [
        route
        for route in solara_server.routes
        if (path := getattr(route, "path", "")) == "/" or path.startswith(wanted)
    ]
    app = Starlette(routes=[front_end, *routes], lifespan=solara_server.lifespan)
    return Gate(app, lambda: kernel_context.contexts)

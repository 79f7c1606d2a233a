"""What a visitor's websocket may do.

Solara hands any message to any widget, and some of its widgets would import and call what a
message names. Only the few messages that this page sends get through.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .door import POLICY_VIOLATION

MAX_TABS = 100
MAX_JSON_BYTES = 200_000

FREE = {
    "kernel_info_request",
    "comm_info_request",
    "shutdown_request",
    "comm_close",
    "comm_msg app-status",
    "comm_msg request_state",
    "comm_msg request_states",
    "comm_msg custom id request view",
}
# These create objects, so a tab gets only so many. Each reconnection opens a comm or two.
RATIONED = {
    "comm_msg run": 3,
    "comm_open solara.control": 1_000,
    "comm_open jupyter.widget.control": 1_000,
}


class Gate:
    """ASGI middleware. `kernels` gives the ids of the tabs that the server holds."""

    def __init__(self, app: ASGIApp, kernels: Callable[[], Collection[str]]) -> None:
        self.app, self.kernels = app, kernels
        self.used: dict[str, Counter[str]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == "/" and len(self.kernels()) >= MAX_TABS:
            full = f"This server already has {MAX_TABS} tabs open. Try again in a few minutes."
            return await PlainTextResponse(full, 503)(scope, receive, send)
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        headers, kernels = Headers(scope=scope), set(self.kernels())
        kernel = scope["path"].split("/")[-2]
        # Browsers let any site open a websocket to this machine, and name that site in Origin.
        is_ours = urlsplit(headers.get("origin", "")).netloc == headers.get("host")
        if not is_ours or (kernel not in kernels and len(kernels) >= MAX_TABS):
            return await send({"type": "websocket.close", "code": POLICY_VIOLATION})
        self.used = {key: self.used.get(key, Counter()) for key in {*kernels, kernel}}
        used = self.used[kernel]

        async def receive_allowed() -> Message:
            while (message := await receive())["type"] == "websocket.receive":
                kind = _kind(message)
                if kind in FREE:
                    break
                if used[kind] < RATIONED.get(kind, 0):
                    used[kind] += 1
                    return _plain_run(message) if kind == "comm_msg run" else message
            return message

        await self.app(scope, receive_allowed, send)


def _plain_run(message: Message) -> Message:
    """Solara would set any attribute that the request's themes name. This page has its own."""
    request = json.loads(_json(message))
    request["content"]["data"]["args"] = {"path": "/", "themes": None, "dark": False}
    return {"type": "websocket.receive", "text": json.dumps(request)}


def _kind(message: Message) -> str:
    """A message's type and what it asks for, or nothing if it is malformed."""
    try:
        text = _json(message)
        return _describe(json.loads(text)) if len(text) <= MAX_JSON_BYTES else ""
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""


def _describe(message: Any) -> str:
    words, content = [message["header"]["msg_type"]], message["content"]
    if words == ["comm_open"]:
        words.append(content["target_name"])
    elif words == ["comm_msg"]:
        words.append(content["data"]["method"])
        if words[1] == "custom":
            words += sorted(content["data"]["content"].keys())
    return " ".join(words)


def _json(message: Message) -> str | bytes:
    """Jupyter's binary message is a count of parts, their offsets, the JSON and the buffers."""
    if message.get("text") is not None:
        return str(message["text"])
    packet: bytes = message["bytes"]
    parts, start, stop = (int.from_bytes(packet[at : at + 4]) for at in (0, 4, 8))
    if parts != 2:
        raise ValueError("An upload has one buffer.")
    return packet[start:stop]

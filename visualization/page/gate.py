"""What a visitor's websocket may do. Solara's own accepts far more than this page needs."""

import json
from collections import Counter
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_TABS = 100
MAX_TEXT_BYTES = 200_000
# Opening the page takes two or three of these, and so does each reconnection.
MAX_SET_UP_MESSAGES = 60
CONTROL_TARGETS = ("solara.control", "jupyter.widget.control")
POLICY_VIOLATION = 1008


class Gate:
    """ASGI middleware. `kernels` gives the ids of the tabs that the server holds."""

    def __init__(self, app: ASGIApp, kernels: Callable[[], Collection[str]]) -> None:
        self.app, self.kernels = app, kernels
        self.set_up_messages: Counter[str] = Counter()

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
        self.set_up_messages = Counter({key: self.set_up_messages[key] for key in kernels})

        async def receive_allowed() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not self._allows(kernel, message):
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return message

        await self.app(scope, receive_allowed, send)

    def _allows(self, kernel: str, message: Message) -> bool:
        """Requests to the widget pass freely. Whatever could create objects is counted."""
        try:
            text = message.get("text") or _json_part(message["bytes"])
            if len(text) > MAX_TEXT_BYTES:
                return False
            parsed = json.loads(text)
            kind, content = parsed["header"]["msg_type"], parsed["content"]
            if kind == "comm_msg" and content["data"]["method"] == "custom":
                return True
            if kind == "comm_open" and content["target_name"] not in CONTROL_TARGETS:
                return False
        except (ValueError, LookupError, TypeError, RecursionError):
            return False
        self.set_up_messages[kernel] += 1
        return message.get("bytes") is None and self.set_up_messages[kernel] <= MAX_SET_UP_MESSAGES


def _json_part(packet: bytes) -> bytes:
    """Jupyter's binary message: a count of parts, their offsets, then the JSON and the buffers."""
    parts, start, stop = (int.from_bytes(packet[at : at + 4]) for at in (0, 4, 8))
    if parts != 2:
        raise ValueError("An upload has one buffer.")
    return packet[start:stop]

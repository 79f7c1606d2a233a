"""One open tab, and the rate at which something may happen."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from .limits import MESSAGES
from .views import View

# What Starlette raises for a socket that has closed in the meantime.
ALREADY_CLOSED = WebSocketDisconnect, RuntimeError


class Allowance:
    """So many at once, and then so many each second."""

    def __init__(self, at_once: int, each_second: float) -> None:
        self.at_once, self.each_second = at_once, each_second
        self._left, self._when = float(at_once), time.monotonic()

    def wait(self) -> float:
        """Seconds until the next is allowed."""
        now = time.monotonic()
        self._left = min(self.at_once, self._left + (now - self._when) * self.each_second)
        self._when = now
        return max(0.0, (1 - self._left) / self.each_second)

    def spend(self) -> None:
        self._left -= 1


class Tab:
    """It is sent its whole view whenever that is stale, so a slow phone holds nobody up."""

    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self._allowance = Allowance(*MESSAGES)
        self._stale = asyncio.Event()
        self._extra: View = {}

    async def receive(self) -> str:
        if wait := self._allowance.wait():
            await asyncio.sleep(wait)
        self._allowance.spend()
        message = await self.socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return message.get("text") or ""

    def refresh(self, **extra: object) -> None:
        self._extra |= extra
        self._stale.set()

    def dismiss(self, why: str, message: str = "") -> None:
        """Its last message, after which it does not come back by itself."""
        self.refresh(dismissed=why, error=message)

    async def close(self) -> None:
        with suppress(*ALREADY_CLOSED):
            await self.socket.close()

    async def keep_fresh(self, view: Callable[[], View], rest: float = 0) -> None:
        with suppress(*ALREADY_CLOSED):
            while await self._stale.wait():
                self._stale.clear()
                extra, self._extra = self._extra, {}
                if "dismissed" in extra:
                    await self.socket.send_text(json.dumps(extra))
                    return await self.socket.close()
                await self.socket.send_text(json.dumps(view() | extra, separators=(",", ":")))
                if rest:
                    await asyncio.sleep(rest)

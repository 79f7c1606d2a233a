"""Who gets in at all: a request must name this computer, and off loopback know the secret."""

import ipaddress
import secrets
import socket
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY_VIOLATION = 1008
REFUSAL = "Open the whole address that was printed when this server started."


class Door:
    """ASGI middleware. The secret comes in the address, as `token`, and from then on in a cookie.

    Another site can point a name of its own at this computer, and a browser would then let it read
    the page. So only numeric addresses, localhost and `names` are answered.
    """

    def __init__(self, app: ASGIApp, secret: str | None, names: Collection[str] = ()) -> None:
        self.app, self.secret = app, secret
        self.names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        # Cookies take no notice of ports, and one computer may serve two classes.
        cookie = f"belief-samples-{scope['server'][1]}"
        brings_token = self._is_secret(request.query_params.get("token"))
        is_known = not self.secret or brings_token or self._is_secret(request.cookies.get(cookie))
        if not (is_known and self._is_ours(request.headers.get("host", ""))):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return await PlainTextResponse(REFUSAL, 403)(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                value = f"{cookie}={self.secret}; HttpOnly; Path=/; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", value)
            await send(message)

        await self.app(scope, receive, send_with_cookie if brings_token else send)

    def _is_secret(self, given: str | None) -> bool:
        return bool(
            self.secret and given and secrets.compare_digest(given.encode(), self.secret.encode())
        )

    def _is_ours(self, host: str) -> bool:
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name.lower() in self.names
        return True


def own_names(host: str) -> list[str]:
    """What a class may call this computer, which listens on `host`."""
    return [host, socket.gethostname(), f"{socket.gethostname().partition('.')[0]}.local"]

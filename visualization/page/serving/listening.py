"""The socket of a server, and the addresses that lead to it. The classroom game shares this."""

import errno
import ipaddress
import os
import socket

import uvicorn
from uvicorn.lifespan.off import LifespanOff

from ....common.errors import InputError

FIRST_PORT = 8765
PORTS_TO_TRY = 50


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the first free one from FIRST_PORT."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    problem: Exception | None = None
    for candidate in range(FIRST_PORT, FIRST_PORT + PORTS_TO_TRY) if port is None else [port]:
        try:
            _check_port_is_free(family, candidate)
            listener = socket.create_server((host, candidate), family=family)
        except (OSError, OverflowError) as error:
            problem = error
        else:
            # Asyncio does not set this on a socket that it is handed, and replies would wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    reason = getattr(problem, "strerror", None) or "a port is a number from 0 to 65535"
    if getattr(problem, "errno", None) == errno.EADDRINUSE:
        reason = f"another program is using port {port or FIRST_PORT}"
    raise InputError(f"Cannot listen on {host}: {reason}. Choose another --host or --port.")


def _check_port_is_free(family: socket.AddressFamily, port: int) -> None:
    """macOS and Windows would let one program listen on all addresses and another on loopback."""
    for address in ("::", "::1") if family == socket.AF_INET6 else ("0.0.0.0", "127.0.0.1"):
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((address, port))  # it never listens, so no firewall asks


def addresses(host: str, port: int) -> list[str]:
    """Where this computer finds the page, and then where others do."""
    hosts = [host]
    if ipaddress.ip_address(host).is_unspecified:
        import psutil

        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        cards = psutil.net_if_addrs().values()
        own = [
            ipaddress.ip_address(it.address) for card in cards for it in card if it.family == family
        ]
        hosts = ["localhost", *(str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local))]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


class Server(uvicorn.Server):
    """On Windows, asyncio closes the listening socket if a phone drops out while it connects."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._address = listener.getsockname()[:2]

    async def on_tick(self, counter: int) -> bool:
        if not any(it.fileno() >= 0 for server in self.servers for it in server.sockets):
            # The application has started already.
            lifespan, self.lifespan = self.lifespan, LifespanOff(self.config)
            await self.startup([listen(*self._address)])
            self.lifespan = lifespan
        return await super().on_tick(counter)

"""The addresses at which a class can reach the room, each with its QR code."""

import functools
from urllib.parse import urlsplit

import segno

from ..common.errors import InputError
from ..visualization.page.serving.listening import addresses
from .views import View


def checked_public_url(url: str) -> str:
    """With a final slash, since the pages name their files relative to it."""
    try:
        parts = urlsplit(url)
        is_plain = parts.hostname and not (parts.query or parts.fragment) and len(url) < 200
        if parts.scheme in ("http", "https") and is_plain:
            return url.rstrip("/") + "/"
    except ValueError:
        pass
    raise InputError(
        f"--public-url must be an address such as https://example.edu/game/, not {url!r:.80}."
    )


def entrances(host: str, port: int, public_url: str | None, invitation: str) -> list[View]:
    """Looked up afresh, since the lecturer may move to another network to let the class in."""
    own, *others = addresses(host, port)
    # On a network of its own virtual machines, this computer's address usually ends in .1 or
    # begins with 172. On a hotspot it usually begins with 192.168.
    others.sort(key=lambda url: (".1:" in url, "//172." in url, "//192.168." not in url))
    urls = [public_url] if public_url else [f"{url}/" for url in others or [own]]
    return [_entrance(url, invitation) for url in urls]


@functools.lru_cache(32)
def _entrance(url: str, invitation: str) -> View:
    host = urlsplit(url).hostname or ""
    return {
        "address": url.removeprefix("http://").removesuffix("/" * (url.count("/") == 3)),
        "invitation": invitation,
        "local": host in ("localhost", "::1") or host.startswith("127."),
        "qr": segno.make_qr(f"{url}#{invitation}").svg_data_uri(light="white", omitsize=True),
    }

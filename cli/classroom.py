"""Let a class play the agents from their phones.

Opens the lecturer's screen, with a QR code for the students. The same command, in the same folder,
resumes a game that was interrupted.
"""

import argparse
from contextlib import closing
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scenario", nargs="?", type=Path, metavar="SCENARIO", help="offered beside the ready games")
    add("--host", default="0.0.0.0", help="the address to listen on (default: the local network)")
    add("--port", type=int, help="(default: the last one used, or the first free one from 8765)")
    add("--public-url", metavar="URL", help="the address that students use, if behind a proxy")
    add(
        "--store",
        type=Path,
        default=Path("classroom.sqlite"),
        metavar="FILE",
        help="where games are kept (default: classroom.sqlite)",
    )
    add("--no-open", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    from ..classroom import server
    from ..classroom.entrances import checked_public_url
    from ..classroom.room import Room
    from ..classroom.setups import READY, own_setup
    from ..classroom.store import Store

    public_url = None if args.public_url is None else checked_public_url(args.public_url)
    own = {"own": own_setup(args.scenario)} if args.scenario else {}
    with closing(Store(args.store.expanduser())) as store:
        room = Room(store, own | READY)
        with server.listen_as_before(room, args.host, args.port) as listener:
            if game := room.game_on:
                print(f"Resuming {game.title!r} at round {game.round} of {game.rounds}.")
            server.serve(room, listener, public_url, browse=not args.no_open)

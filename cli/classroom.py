"""Let a class play the agents from their phones.

This opens the lecturer's screen, with a QR code for the students. To resume an interrupted game,
run the same command in the same folder.
"""

import argparse
from contextlib import closing

from .paths import typed_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "scenario",
        nargs="?",
        type=typed_path,
        metavar="SCENARIO",
        help="a scenario (.toml) to add to the built-in games",
    )
    add("--host", default="0.0.0.0", help="the address to listen on (default: the local network)")
    add(
        "--port",
        type=int,
        help="the port to listen on (default: the last one used, or the first free one from 8765)",
    )
    add(
        "--public-url",
        metavar="URL",
        help="the address that students open, if this server is behind a proxy",
    )
    add(
        "--store",
        type=typed_path,
        default="classroom.sqlite",
        metavar="FILE",
        help="the file in which games are saved (default: classroom.sqlite)",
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
    with closing(Store(args.store)) as store:
        room = Room(store, own | READY)
        with server.listen_as_before(room, args.host, args.port) as listener:
            if game := room.game_on:
                print(f"Resuming {game.title!r} at round {game.round} of {game.rounds}.")
            server.serve(room, listener, public_url, browse=not args.no_open)

"""Open the classroom page in a browser.

The page starts on the karate club, or on the society given here. The first launch fetches
Solara's front end; later ones need no network.
"""

import argparse
from pathlib import Path

from .options import add_society_arguments, described_society, describes_society, names_a_scenario


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="(default: the first free one from 8765)")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; 0.0.0.0 lets a class in (default: this computer only)",
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    add_society_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..visualization.page.building import Builder, own_settings
    from ..visualization.page.own_society import SavedView, Source
    from ..visualization.page.serving import server

    with server.listen(args.host, args.port) as listener:
        limits = server.limits_for(listener.getsockname()[0])
        source = None
        if describes_society(args):
            arguments, report, _ = described_society(args, rule_may_change=True)
            if report:
                print(report)
            path = Path(args.file or args.network or "karate")
            view = SavedView.of(path.expanduser()) if names_a_scenario(args) else SavedView()
            source = Source(path.name, arguments, view)
            # A mistake belongs in the terminal, not in every tab.
            Builder(source, limits).models(own_settings(source))
        server.serve(listener, args.host, source, limits, browse=not args.no_open)

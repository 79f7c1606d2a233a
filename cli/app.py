"""Open the interactive page in a browser.

The page starts with the karate club, or with the society that you describe here. The first launch
downloads Solara's files for the browser. Later launches need no internet connection.
"""

import argparse

from .options import add_society_arguments, described_society, describes_society, names_a_scenario
from .paths import typed_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, help="the port to listen on (default: the first free one from 8765)"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; use 0.0.0.0 to let other computers connect "
        "(default: this computer only)",
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    add_society_arguments(parser)


def run(args: argparse.Namespace) -> None:
    _check_widget_libraries()
    from ..visualization.page.building import Builder, own_settings
    from ..visualization.page.own_society import SavedView, Source
    from ..visualization.page.serving import listening, server

    with listening.listen(args.host, args.port) as listener:
        limits = server.limits_for(listener.getsockname()[0])
        source = None
        if describes_society(args):
            arguments, report, _ = described_society(args, rule_may_change=True)
            if report:
                print(report)
            path = typed_path(args.file or args.network or "karate")
            view = SavedView.of(path) if names_a_scenario(args) else SavedView()
            source = Source(path.name, arguments, view)
            # A mistake belongs in the terminal, not in every tab.
            Builder(source, limits).models(own_settings(source))
        server.serve(listener, args.host, source, limits, browse=not args.no_open)


def _check_widget_libraries() -> None:
    """Installing another package can replace them with versions under which the page is blank."""
    from importlib.metadata import version

    from ..common.errors import InputError

    for name in ("ipyvue", "ipyvuetify"):
        if not version(name).startswith("3."):
            raise InputError(
                f"The page needs {name} 3, but version {version(name)} is installed. "
                'Run: pip install "ipyvue==3.*" "ipyvuetify==3.*"'
            )

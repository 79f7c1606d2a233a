"""Paragraphs that fit the terminal."""

import shutil
import sys
import textwrap

WIDEST = 100


def say(text: str, indent: int = 2, hang: int = 2) -> None:
    """Print one paragraph. It stays on one line in a file or a pipe, for the sake of grep."""
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, WIDEST)
        room = max(20, width - indent - hang)
        lines = textwrap.wrap(text, room, break_on_hyphens=False, break_long_words=False)
        text = ("\n" + " " * (indent + hang)).join(lines)
    print(" " * indent + text, flush=True)

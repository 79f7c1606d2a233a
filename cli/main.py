"""A laboratory for social learning on networks. Without a command, it opens the page."""

import argparse
import difflib
import importlib
import io
import logging
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from . import INTERRUPTED

COMMANDS = ("app", "classroom", "simulate", "check", "fit", "sweep", "plot", "verify")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="belief-samples", description=__doc__)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f".{name}", __package__)
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, parser=command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    _print_any_character()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    parser = build_parser()
    args, unknown = parser.parse_known_args(words)
    if unknown:
        _refuse(getattr(args, "parser", parser), unknown[0])
    if args.version:
        from importlib.metadata import version

        print(f"belief-samples {version('belief-samples')}")
        return 0
    _treat_as_ctrl_c("SIGTERM", "SIGHUP", "SIGBREAK")
    try:
        return _run(args)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED


def _print_any_character() -> None:
    """Windows would write to a file or a pipe in an encoding that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _treat_as_ctrl_c(*names: str) -> None:
    """A batch system or a closed terminal sends these. The finished work is then saved."""
    for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup sets another action
            signal.signal(number, signal.default_int_handler)


def _refuse(parser: argparse.ArgumentParser, word: str) -> NoReturn:
    closest = difflib.get_close_matches(word, re.findall(r"--[\w-]+", parser.format_help()), n=1)
    remedy = f"Did you mean {closest[0]}?" if closest else f"See {parser.prog} --help."
    parser.exit(2, f"error: {word!r} is not an option of this command. {remedy}\n")


def _run(args: argparse.Namespace) -> int:
    from ..common.errors import InputError

    logger = logging.getLogger("belief_samples")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has closed the pipe. Python would flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        remedy = "Use fewer agents, states or recorded rows, or a computer with more memory."
        print(f"error: The command ran out of memory. {remedy}", file=sys.stderr)
        return 2
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else error
        print(f"error: {reason}", file=sys.stderr)
        return 2
    return status

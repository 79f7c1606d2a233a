"""Fit the rules to a table of recorded signals and declarations.

DATA has the columns round, node, signal and action, and it may have the column human. FILE is a
scenario that gives the network and the likelihoods of the signals. If DATA is the file in which
`belief-samples classroom` saves its games, you need no FILE.

examples:
  belief-samples fit rounds.csv class.toml
  belief-samples fit rounds.csv class.toml --rules belief-samples,isolated --figure fit.png
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .model_options import BY_AGENT, option_overrides
from .options import add_society_arguments, described_society, names_a_scenario
from .outputs import add_overwrite_argument, check_nothing_is_lost, check_writable
from .paths import typed_path
from .plot import FORMATS
from .printing import say
from .reading import FLAGS, flag

if TYPE_CHECKING:
    from ..inference import Fit

READING = ("sheet", "separator", "decimal", "skip_rows", "encoding")
HELD = ("self_confidence", "sharpness", "lapse", "forgetting")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        type=typed_path,
        help="a CSV file, a workbook, or a file of classroom games",
    )
    add = parser.add_argument_group(
        "the fit", "A flag such as --lapse 0.1 fixes that parameter at the given value."
    ).add_argument
    add(
        "--rules",
        metavar="NAMES",
        help="the rules to fit, such as belief-samples,isolated (default: all)",
    )
    add(
        "--free",
        metavar="NAMES",
        help="the whole list of parameters to estimate: any of self_confidence, sharpness, lapse, "
        "forgetting and a rule's own, or none; the others are fixed "
        "(default: all except lapse and forgetting)",
    )
    add(
        "--bounds",
        action="append",
        metavar="NAME=LOW:HIGH",
        help="search for this parameter between LOW and HIGH (default for sharpness: 0:10000)",
    )
    add(
        "--held-out",
        choices=("groups", "people", "none"),
        help="what to leave out in cross-validation "
        "(default: groups if there are enough, otherwise people)",
    )
    add(
        "--cluster",
        action="store_true",
        help="compute errors that allow for dependence within each group; use it with five or more "
        "groups",
    )
    add = parser.add_argument_group("output").add_argument
    add(
        "--people",
        action="store_true",
        help="also print the best rule for each person, at the estimates for everyone",
    )
    add(
        "--csv",
        type=typed_path,
        metavar="FILE",
        help="save the comparison and the estimates, with a row for each rule and free parameter",
    )
    add(
        "--figure",
        type=typed_path,
        metavar="FILE",
        help="plot the observed and predicted declarations",
    )
    add("--save", type=typed_path, metavar="FILE", help="save the best fit as a scenario")
    add_overwrite_argument(parser)
    add = parser.add_argument_group("reading the data").add_argument
    add(
        "--column",
        action="append",
        metavar="ROLE=NAME",
        help="the name of a column in DATA, such as action=guess; may be repeated",
    )
    add(
        "--signals",
        metavar="NAMES",
        help="the signals in the order of the likelihood's columns, such as red,blue",
    )
    add(
        "--actions",
        metavar="LABELS",
        help="the label in DATA for each state, in the order of the states, such as 1,0 "
        "(default: the states' names, or their positions counted from 0)",
    )
    for role, meaning in {"signal": "no signal", "action": "no answer"}.items():
        add(
            f"--missing-{role}",
            action="append",
            metavar="CODES",
            help=f"your codes in DATA for {meaning}, such as timeout,-99; may be repeated",
        )
    for name in READING:
        add(flag(f"data_{name}"), help=FLAGS[name][0], **FLAGS[name][1])
    add_society_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..common.errors import InputError
    from ..inference import fit
    from ..inference.game_file import read_game

    game = None if args.file or args.network else read_game(args.data)
    if not (args.file or args.network or game):
        raise InputError(
            "The fit needs to know who listens to whom. Name a scenario file after the data file."
        )
    if args.rule and args.rules:
        raise InputError("Give --rule or --rules, not both.")
    if args.missing and (game or names_a_scenario(args)):
        raise InputError(
            "--missing is for a network file. For codes in the data, use --missing-action or "
            "--missing-signal. For a scenario's network, write missing in its [network] table."
        )
    arguments, report, files = described_society(_society_flags(args), rule_may_change=True)
    if game:
        arguments = game.society | arguments | {"network": game.society["network"]}
    _check_outputs(args, [args.data, *files, *(args.code or ())])
    if report:
        print(report, end="\n\n", flush=True)
    held = {name: arguments[name] for name in HELD if getattr(args, name) is not None}
    held |= _own_parameters(args)
    result = fit(
        args.data,
        scenario=arguments,
        rules=args.rules or args.rule,
        free=[] if args.free == "none" else args.free and args.free.replace("-", "_"),
        bounds={name: _bounds(text) for name, text in _pairs("--bounds", args.bounds).items()},
        held_out=False if args.held_out == "none" else args.held_out,
        cluster=args.cluster,
        columns=_pairs("--column", args.column),
        signals=args.signals,
        actions=args.actions,
        missing_signal=args.missing_signal and ",".join(args.missing_signal),
        missing_action=args.missing_action and ",".join(args.missing_action),
        reading={name: it for name in READING if (it := getattr(args, f"data_{name}")) is not None},
        code=args.code,
        **held,
    )
    _show(result, args)


def _society_flags(args: argparse.Namespace) -> argparse.Namespace:
    """The society is the same under every rule, so the rules' flags go straight to the fit."""
    from ..agents import RULES
    from ..common.limits import MAX_FILE_BYTES
    from ..model.scenario import read_toml

    flags = vars(args) | {"rule": None, "delta": None, "set": None}
    if args.code and not args.agent_class:
        path = typed_path(args.file or args.network)
        table = read_toml(path, MAX_FILE_BYTES) if names_a_scenario(args) else {}
        if table.get("rule") in (None, *RULES):
            flags["code"] = None
    return argparse.Namespace(**flags)


def _show(result: "Fit", args: argparse.Namespace) -> None:
    print(result.table(), end="\n\n")
    if args.people:
        print(result.people_table(), end="\n\n")
    say(result.conclusion, indent=0, hang=0)
    if args.csv:
        from ..common.atomic import replacing
        from ..common.spreadsheet import csv_text

        with replacing(args.csv) as file:
            file.write(csv_text(result.comparison.merge(result.estimates, "left", "rule")).encode())
    if args.figure:
        import matplotlib

        matplotlib.use("agg")
        from ..visualization import plot_fit, save_figure

        save_figure(plot_fit(result), args.figure)
    if args.save:
        result.save(args.save)


def _check_outputs(args: argparse.Namespace, inputs: Sequence[Path]) -> None:
    from ..common.errors import InputError

    if args.overwrite and not (args.csv or args.figure or args.save):
        raise InputError("--overwrite needs --csv FILE, --figure FILE or --save FILE.")
    outputs = (
        ("--csv", args.csv, ("csv",)),
        ("--figure", args.figure, FORMATS),
        ("--save", args.save, ("toml",)),
    )
    for name, path, formats in outputs:
        if path:
            check_writable(name, path, inputs)
            if path.suffix.lower()[1:] not in formats:
                raise InputError(f"{name} needs a name that ends in .{' or .'.join(formats)}.")
            if not args.overwrite:
                check_nothing_is_lost(name, path)


def _own_parameters(args: argparse.Namespace) -> dict[str, Any]:
    from ..common.errors import InputError
    from ..inference import fit

    unset = dict.fromkeys((*BY_AGENT, "event", "agent_class"))
    given = option_overrides(argparse.Namespace(**unset, set=args.set), None)
    if args.delta is not None and given.setdefault("delta", args.delta) != args.delta:
        raise InputError("delta is given by both --delta and --set. Remove one.")
    for name in given.keys() & {"data", *(fit.__kwdefaults__ or ())}:
        raise InputError(
            f"--set {name}: the fit uses that name itself. Rename your rule's parameter."
        )
    return given


def _pairs(option: str, texts: list[str] | None) -> dict[str, Any]:
    from ..common.errors import InputError

    pairs = {name: value for name, _, value in (text.partition("=") for text in texts or ())}
    if not all(pairs.values()) or len(pairs) < len(texts or ()):
        raise InputError(f"{option} takes NAME=VALUE, once for each name.")
    return pairs


def _bounds(text: str) -> tuple[float, float]:
    from ..common.errors import InputError

    low, _, high = text.partition(":")
    try:
        return float(low), float(high)
    except ValueError:
        raise InputError("--bounds takes NAME=LOW:HIGH, such as keep=0:1.") from None

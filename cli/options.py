"""The options that describe a society, shared by the commands that take one."""

import argparse
import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from .reading import add_reading_arguments, flag, reading_options

# Written out because importing them would slow --help. A test keeps them true.
NETWORKS = (
    "ring, line, star, complete, grid, random, small-world, scale-free, two-communities, karate, "
    "florentine"
)
RULES = "belief-samples, linear, sampled-linear, log-linear, adaptive, min, degroot, isolated"

MODEL_OPTIONS = (
    "n_agents",
    "rule",
    "self_confidence",
    "true_state",
    "n_experts",
    "accuracy",
    "delta",
    "rng",
)


def count(text: str) -> int:
    """A whole number as people type it: 1000, 1,000, 1e3 or 10^3."""
    typed = text.replace("10^", "1e", text.startswith("10^"))
    if re.fullmatch(r"\d{1,3}(,\d{3})+", typed):
        typed = typed.replace(",", "")
    try:
        value = Decimal(typed)
        if value.adjusted() < 40 and value == value.to_integral_value():
            return int(value)
    except (InvalidOperation, OverflowError):
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 5000 or 1e12")


def add_society_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "file", nargs="?", metavar="FILE", help="a scenario (.toml) or a network file"
    )
    source.add_argument(
        "--network", metavar="NAME", help=f"a file, or one of: {NETWORKS} (default: karate)"
    )
    add = parser.add_argument_group("the society", "These override a scenario.").add_argument
    add(
        "--agents",
        "--n-agents",
        dest="n_agents",
        type=count,
        metavar="N",
        help="size of a generated network (default: 30)",
    )
    add("--rule", help=f"one of: {RULES} (default: belief-samples)")
    add("--self-confidence", type=float, metavar="A", help="a_ii, from 0 to 1 (default: 0.1)")
    add(
        "--states",
        "--n-states",
        metavar="N|NAMES",
        help="how many, or names such as rain,sun (default: 3)",
    )
    add("--true-state", metavar="STATE", help="a name or a position (default: 0)")
    add(
        "--experts",
        dest="n_experts",
        type=count,
        metavar="N",
        help="how many to place (default: a fifth of the agents)",
    )
    add("--accuracy", type=float, metavar="P", help="of an expert's signal (default: 0.7)")
    add("--stubborn", action="append", metavar="NODE=STATE", help="may be given several times")
    add("--delta", type=float, help="step size of the adaptive rule (default: 0.1)")
    add("--seed", dest="rng", type=count, metavar="N", help="(default: a new one, which is shown)")
    add_reading_arguments(parser)


class Described(NamedTuple):
    arguments: dict[str, Any]  # for the model
    report: object  # to print, if a network file was read
    files: Sequence[Path]  # that were read


def described_society(args: argparse.Namespace, rule_may_change: bool = False) -> Described:
    from ..agents.rules import can_leap, find_rule
    from ..common.errors import InputError
    from ..model.arguments import names_a_file, unused_arguments

    source = args.file or args.network or "karate"
    reading, overrides = reading_options(args), _overrides(args)
    described = Described({"network": source} | overrides, None, ())
    if names_a_scenario(args):
        from ..model.scenario import open_scenario

        scenario = open_scenario(source, overrides=overrides, warn=False)
        described = Described(scenario.arguments, scenario.report, scenario.files)
    elif names_a_file(source):
        from ..model.files import load_network

        loaded, reading = load_network(source, warn=False, **reading), {}
        described = Described(
            {"network": loaded.network} | overrides, loaded.report, [Path(source)]
        )
    if reading:
        raise InputError(
            f"{flag(next(iter(reading)))} applies to a network file, and {source} is not one. "
            "A scenario gives such options in its own network table."
        )
    for name, why in unused_arguments(described.arguments).items():
        if name in overrides and not (name == "delta" and rule_may_change):
            raise InputError(f"{flag(name.removeprefix('n_'))} would have no effect: {why}")
    if args.rule and not can_leap(find_rule(args.rule)):
        described.arguments.pop("leap_factor", None)  # it went with the scenario's own rule
    return described


def names_a_scenario(args: argparse.Namespace) -> bool:
    return Path(args.file or args.network or "").suffix.lower() == ".toml"


def _overrides(args: argparse.Namespace) -> dict[str, Any]:
    from ..common.errors import InputError

    given = {name: value for name in MODEL_OPTIONS if (value := getattr(args, name)) is not None}
    if args.states is not None:
        given |= {"n_states": None, "states": None}
        given |= (
            {"n_states": int(Decimal(args.states))}
            if args.states.isdecimal()
            else {"states": args.states}
        )
    if args.stubborn:
        if not all("=" in pair for pair in args.stubborn):
            raise InputError("--stubborn takes NODE=STATE, such as --stubborn 33=1.")
        given["stubborn"] = dict(pair.rsplit("=", 1) for pair in args.stubborn)
    return given


def describes_society(args: argparse.Namespace) -> bool:
    return bool(args.file or args.network or reading_options(args) or _overrides(args))

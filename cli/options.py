"""The options that describe a society, shared by the commands that take one."""

import argparse
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from .model_options import add_option_arguments, has_options, option_overrides, stubborn_pairs
from .numbers import count
from .paths import typed_path
from .reading import add_reading_arguments, flag, reading_options, refuse_beside_scenario

# Written out because importing them would slow --help. A test keeps them true.
NETWORKS = (
    "ring, line, star, complete, grid, random, small-world, scale-free, two-communities, karate, "
    "florentine"
)
RULES = (
    "belief-samples, linear, sampled-linear, log-linear, adaptive, min, degroot, isolated, "
    "min-samples, majority"
)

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


def add_society_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "file", nargs="?", metavar="FILE", help="a scenario (.toml) or a network file"
    )
    source.add_argument(
        "--network", metavar="NAME", help=f"a network file, or one of: {NETWORKS} (default: karate)"
    )
    add = parser.add_argument_group(
        "the society", "These flags override the values in a scenario."
    ).add_argument
    add(
        "--agents",
        "--n-agents",
        dest="n_agents",
        type=count,
        metavar="N",
        help="the number of agents in a generated network (default: 30)",
    )
    add("--rule", help=f"one of: {RULES}, or a rule from --code (default: belief-samples)")
    add(
        "--self-confidence",
        type=float,
        metavar="A",
        help="the weight a_ii that an agent gives to herself, from 0 to 1 (default: 0.1)",
    )
    add(
        "--states",
        "--n-states",
        metavar="N|NAMES",
        help="the number of states, or their names, such as rain,sun (default: 3)",
    )
    add(
        "--true-state",
        metavar="STATE",
        help="the true state's name, or its position counted from 0 (default: 0)",
    )
    add(
        "--experts",
        dest="n_experts",
        type=count,
        metavar="N",
        help="the number of experts (default: a fifth of the agents)",
    )
    add(
        "--accuracy",
        type=float,
        metavar="P",
        help="the probability that an expert's signal is correct (default: 0.7)",
    )
    add(
        "--stubborn",
        action="append",
        metavar="NODE=STATE",
        help="make this agent always declare this state; may be repeated",
    )
    add("--delta", type=float, help="the step size of the adaptive rule (default: 0.1)")
    add(
        "--seed",
        dest="rng",
        type=count,
        metavar="N",
        help="the random seed (default: a new one, which is printed)",
    )
    add_option_arguments(parser)
    add_reading_arguments(parser)


class Described(NamedTuple):
    arguments: dict[str, Any]  # for the model
    report: object  # to print, if a network file was read
    files: Sequence[Path]  # that were read


def described_society(args: argparse.Namespace, rule_may_change: bool = False) -> Described:
    from ..agents.prepared_rule import prepare
    from ..agents.rules import find_rule
    from ..common.errors import InputError
    from ..model.arguments import names_a_file, unused_arguments
    from ..model.own_code import Code

    source = args.file or args.network or "karate"
    code, reading = Code.of(args.code), reading_options(args)
    overrides = _overrides(args) | option_overrides(args, code)
    if args.rule is not None:
        overrides["rule"] = code.rule(args.rule)
    described = Described({"network": source} | overrides, None, ())
    if names_a_scenario(args):
        from ..model.scenario import open_scenario

        refuse_beside_scenario(reading)
        scenario = open_scenario(source, overrides=overrides, code=code, warn=False)
        described = Described(scenario.arguments, scenario.report, scenario.files)
    elif names_a_file(source):
        from ..model.files import load_network

        loaded, reading = load_network(source, warn=False, **reading), {}
        described = Described(
            {"network": loaded.network} | overrides, loaded.report, [typed_path(source)]
        )
    if reading:
        raise InputError(
            f"{flag(next(iter(reading)))} applies to a network file, but {source} is not one. "
            "Leave it out."
        )
    for name, why in unused_arguments(described.arguments).items():
        if name in overrides and not (name == "delta" and rule_may_change):
            typed = flag(name.removeprefix("n_")) if name in MODEL_OPTIONS else f"--set {name}"
            raise InputError(f"{typed} would have no effect: {why}")
    arguments = described.arguments
    if args.code and isinstance(arguments.get("rule", ""), str) and "agent_class" not in arguments:
        raise InputError(
            "--code would have no effect. Use --rule or --agent-class to choose something from "
            "that file."
        )
    cannot_leap = args.rule and not prepare(find_rule(arguments["rule"])).habits.rests_on_totals
    if cannot_leap or args.forgetting or args.agent_class:
        arguments.pop("leap_factor", None)  # these flags rule out the leaps that it asks for
    return described._replace(
        files=[*described.files, *(args.code or ()), *_event_files(overrides)]
    )


def _event_files(overrides: dict[str, Any]) -> list[Path]:
    return [typed_path(it["network"]) for it in overrides.get("events", ()) if "network" in it]


def names_a_scenario(args: argparse.Namespace) -> bool:
    return Path(args.file or args.network or "").suffix.lower() == ".toml"


def _overrides(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in MODEL_OPTIONS if (value := getattr(args, name)) is not None}
    if args.states is not None:
        given |= {"n_states": None, "states": None}
        given |= (
            {"n_states": int(Decimal(args.states))}
            if args.states.isdecimal()
            else {"states": args.states}
        )
    if args.stubborn:
        given["stubborn"] = stubborn_pairs("--stubborn", args.stubborn)
    return given


def describes_society(args: argparse.Namespace) -> bool:
    return bool(
        args.file or args.network or reading_options(args) or _overrides(args) or has_options(args)
    )

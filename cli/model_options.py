"""The flags for the model's options, its events, and code of the user's own."""

import argparse
from typing import Any

from .numbers import count
from .paths import typed_path

BY_AGENT = {
    "samples": "the number of declarations in each round (default: 1)",
    "sharpness": "the power to which an agent raises her belief before she samples it; "
    "with inf she declares the most likely state, and with -1 she lies (default: 1)",
    "lapse": "the probability that a declaration is chosen uniformly at random (default: 0)",
    "silence": "the probability that an agent declares nothing in a round (default: 0)",
    "loss": "the probability that an agent misses a neighbour's message (default: 0)",
    "forgetting": "the fraction of her counts that an agent forgets in each round (default: 0)",
}


def add_code_argument(parser: Any) -> None:
    parser.add_argument(
        "--code",
        action="append",
        type=typed_path,
        metavar="FILE",
        help="a Python file to run, with your own rules, agent classes or measures",
    )


def add_option_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "options of the model",
        "Give VALUE for all agents, or NODE=VALUE for one agent. Each flag may be repeated.",
    )
    for name, help_text in BY_AGENT.items():
        group.add_argument(f"--{name}", action="append", metavar="VALUE", help=help_text)
    group.add_argument(
        "--event",
        action="append",
        metavar="ROUND:KEY=VALUE",
        help="after that round, change true_state, network, self_confidence or stubborn, such as "
        "1000:true_state=1 or 50:stubborn=33=1",
    )
    group = parser.add_argument_group("your own code")
    add_code_argument(group)
    group.add_argument(
        "--set", action="append", metavar="NAME=NUMBER", help="set a parameter of your rule"
    )
    group.add_argument(
        "--agent-class",
        action="append",
        metavar="NAME",
        help="your class for all agents, or NODE=NAME for one agent",
    )


def has_options(args: argparse.Namespace) -> bool:
    return any(getattr(args, name) for name in (*BY_AGENT, "event", "set", "agent_class"))


def option_overrides(args: argparse.Namespace, code: Any) -> dict[str, Any]:
    from ..common.errors import InputError
    from ..model.arguments import MODEL_ARGUMENTS

    given = {
        name: _by_agent(f"--{name}", texts, lambda text, name=name: _number(f"--{name}", text))
        for name in BY_AGENT
        if (texts := getattr(args, name))
    }
    if args.agent_class:
        given["agent_class"] = _by_agent("--agent-class", args.agent_class, code.agent_class)
    if args.event:
        given["events"] = _events(args.event)
    for text in args.set or ():
        name, _, value = text.partition("=")
        if name in MODEL_ARGUMENTS - {"delta"} or name in given or not value:
            raise InputError("--set takes each parameter of your rule once, such as --set power=2.")
        given[name] = _number(f"--set {name}", value)
    return given


def _by_agent(flag: str, texts: list[str], convert: Any) -> Any:
    from ..common.errors import InputError

    values: dict[Any, Any] = {}
    for node, named, value in (text.rpartition("=") for text in texts):
        if (key := node if named else ...) in values:
            raise InputError(f"{flag} is given twice for {node or 'everyone'}. Remove one.")
        values[key] = convert(value)
    return values[...] if list(values) == [...] else values


def _number(flag: str, text: str) -> float:
    from ..common.errors import InputError

    try:
        return float(text)
    except ValueError:
        raise InputError(f"{flag} takes a number, such as 0.5, not {text!r:.60}.") from None


def _events(texts: list[str]) -> list[dict[str, Any]]:
    """The flags of one round become one event, so that each can name a stubborn agent."""
    from ..common.errors import InputError

    by_round: dict[int, dict[str, list[str]]] = {}
    for text in texts:
        when, _, change = text.partition(":")
        key, is_set, value = change.partition("=")
        try:
            changes = by_round.setdefault(count(when if is_set else ""), {})
        except argparse.ArgumentTypeError:
            raise InputError("--event takes ROUND:KEY=VALUE, such as 1000:true_state=1.") from None
        changes.setdefault(key.replace("-", "_"), []).append(value)
    return [
        {"round": when} | {key: _change(key, values) for key, values in changes.items()}
        for when, changes in by_round.items()
    ]


def _change(key: str, values: list[str]) -> Any:
    from ..common.errors import InputError

    flag = f"--event {key}"
    if key == "self_confidence":
        return _by_agent(flag, values, lambda text: _number(flag, text))
    if key == "stubborn":
        return {} if values == [""] else stubborn_pairs(flag, values)
    if len(values) > 1:
        raise InputError(f"{flag} is given twice for one round. Remove one.")
    return values[0]


def stubborn_pairs(flag: str, texts: list[str]) -> Any:
    from ..common.errors import InputError

    if not all("=" in text for text in texts):
        raise InputError(f"{flag} takes NODE=STATE, such as 33=1.")
    return _by_agent(flag, texts, str)

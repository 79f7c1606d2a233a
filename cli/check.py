"""Predict whether a society learns, which agent is slowest, and what would help."""

import argparse
import warnings
from typing import TYPE_CHECKING

from .options import add_society_arguments, described_society, names_a_scenario
from .printing import say
from .reading import flag

if TYPE_CHECKING:
    from ..model import Network, SocialLearningModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_society_arguments(parser)
    parser.add_argument(
        "--brief",
        action="store_true",
        help="do not compute the rounds needed to reach 99%% or the best place for a new expert, "
        "which is slow in a very large society",
    )


def run(args: argparse.Namespace) -> None:
    from ..model import AssumptionWarning, SocialLearningModel
    from ..theory import explain

    arguments, report, _ = described_society(args)
    if report is not None:
        print(report, end="\n\n", flush=True)
    # The explanation says the same at more length.
    with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
        model = SocialLearningModel(**arguments)

    _advise(model.society.network, args)
    print("The society")
    for line in _describe(model, placed=arguments.get("likelihoods") is None):
        say(line)
    print("\nWho learns, and how fast")
    for sentence in explain(model).sentences(args.brief):
        say(sentence)


def _describe(model: "SocialLearningModel", placed: bool) -> list[str]:
    from ..common.words import counted, some_of

    society = model.society
    least, most = society.self_confidence.min(), society.self_confidence.max()
    listening = society.self_confidence[society.self_confidence < 1]
    confidence = f"{least:.3g}" if least == most else f"from {least:.3g} to {most:.3g}"
    if listening.size and listening.max() == least < most:
        confidence = f"{least:.3g} (1 for agents who listen to nobody)"
    informed = society.likelihoods.tells_apart(society.true_state).any(axis=1).nonzero()[0]
    experts = counted(len(informed), "expert")
    if informed.size:
        experts += f": {some_of([society.nodes[i] for i in informed.tolist()])}"
    lines = [
        f"{counted(society.n_agents, 'agent')} under the rule {model.rule.name!r}, with "
        f"self-confidence {confidence}.",
        f"The states are {some_of(society.states)}. "
        f"The true state is {society.states[society.true_state]!r}.",
        f"{experts}.",
    ]
    for name, values in society.options.items():
        low, high = values.min(), values.max()
        lines.insert(
            -1,
            f"The option {name} is "
            + (f"{low:g}." if low == high else f"from {low:g} to {high:g}."),
        )
    if placed and informed.size:
        lines[-1] += (
            f" They were placed at random (--seed {model.seed}), and their places affect how fast "
            "each agent learns. You can choose them in a scenario file."
        )
    return lines


def _advise(network: "Network", args: argparse.Namespace) -> None:
    from ..theory.advice import advise

    in_scenario = names_a_scenario(args)

    def spell(*options: str) -> str:
        if options == ("reverse",) and (in_scenario or args.reverse):
            return "Switching reverse" if in_scenario else "Dropping --reverse"
        if in_scenario:
            return ", ".join(f"{option} = true" for option in options)
        return " ".join(map(flag, options))

    if paragraphs := advise(network, spell):
        print("The network" + " (these keys go in the scenario's network table)" * in_scenario)
        for paragraph in paragraphs:
            say(paragraph)
        print()

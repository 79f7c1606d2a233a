"""Which options a rule or an agent class can honour. The others are refused."""

from collections.abc import Sequence

import numpy as np

from ..agents import LearningAgent
from ..agents.prepared_rule import PreparedRule
from ..agents.subclassing import names_used, replaces
from ..agents.user_code.habits import COUNTS, Habits
from ..common.errors import InputError
from .society.options import OPTIONS
from .society.society import Society

SPEECH = ("samples", "sharpness", "lapse", "silence")
# What an agent reads of what she has heard.
HEARING = {"loss": {"neighbour_counts", "neighbour_actions"}, "forgetting": {"neighbour_counts"}}


def why_not(habits: Habits, option: str) -> str:
    """Why a rule with these habits cannot honour the option; empty if it can."""
    if habits.declare and option in ("samples", "sharpness", "lapse"):
        return "it has a declare of its own"
    if option in ("sharpness", "lapse"):
        return ""
    if habits.sends == "a belief":
        return "its agents send whole beliefs, not declarations"
    if option == "samples" and (habits.reads({"action"}) or habits.written & COUNTS):
        return "it reads one declaration a round"
    if option in ("loss", "forgetting"):
        if habits.sends == "nothing":
            return "its agents listen to nobody"
        if habits.written & COUNTS:
            return "it changes the counts itself"
        if habits.hears({"memory"}):
            return "all of an agent's listeners read the same memory of her"
        if option == "forgetting" and not habits.update.others & COUNTS:
            return "it reads no counts"
    return ""


def check_rule(prepared: PreparedRule, society: Society) -> None:
    name, habits = prepared.rule.name, prepared.habits
    reasons = {option: why_not(habits, option) for option in society.options}
    if habits.sends == "a belief" and society.options.get("sharpness", np.ones(1)).min() < 0:
        reasons["a negative sharpness"] = "its agents send whole beliefs, so they cannot lie"
    for option, reason in reasons.items():
        if reason:
            raise InputError(f"The rule {name!r} cannot use {option}: {reason}. Leave it out.")


def check_agents(classes: Sequence[type[LearningAgent]], society: Society) -> None:
    """The stock methods apply the options, so a class that replaces one may have lost them."""
    for option, values in society.options.items():
        agents = np.flatnonzero(values != OPTIONS[option].default).tolist()
        for kind, i in {classes[i]: i for i in reversed(agents)}.items():
            if option in SPEECH and replaces(kind, "declare"):
                why = "declare never calls super().declare()"
            elif (
                option in HEARING
                and replaces(kind, "update_belief")
                and not names_used(kind) & HEARING[option]
            ):
                why = "update_belief reads neither super().update_belief() nor neighbour_counts"
            else:
                continue
            raise InputError(
                f"{kind.__name__}.{why}, so node {society.nodes[i]!r} cannot use {option}. "
                "Give that option only to the other agents."
            )
    if society.true_likelihoods and all(replaces(kind, "observe") for kind in set(classes)):
        raise InputError("No agent calls super().observe(), so true_likelihoods has no effect.")

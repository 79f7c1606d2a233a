"""Which options a rule or an agent class can honour. The others are refused."""

from collections.abc import Sequence

import numpy as np

from ..agents import LearningAgent
from ..agents.prepared_rule import PreparedRule
from ..agents.subclassing import replaces
from ..agents.user_code.habits import COUNTS, Habits
from ..common.errors import InputError
from .society.options import OPTIONS
from .society.society import Society

SPEECH = ("samples", "sharpness", "lapse", "silence")


def why_not(habits: Habits, option: str) -> str:
    """Why a rule with these habits cannot honour the option; empty if it can."""
    if habits.declare and option in ("samples", "sharpness", "lapse"):
        return "it has a declare of its own"
    if option in ("sharpness", "lapse"):
        return ""
    if habits.sends == "a belief":
        return "its agents pass on whole beliefs, not declarations"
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
        reasons["a negative sharpness"] = "its agents pass on whole beliefs, so a lie is not heard"
    for option, reason in reasons.items():
        if reason:
            raise InputError(f"The rule {name!r} cannot honour {option}: {reason}. Leave it out.")


def check_agents(classes: Sequence[type[LearningAgent]], society: Society) -> None:
    """The stock `declare` applies the options of speech, and the stock `observe` the true law."""
    for option in society.options.keys() & SPEECH:
        for i in np.flatnonzero(society.options[option] != OPTIONS[option].default).tolist():
            if replaces(classes[i], "declare"):
                raise InputError(
                    f"{classes[i].__name__}.declare never calls super().declare(), so node "
                    f"{society.nodes[i]!r} cannot honour {option}. Give it only to the others."
                )
    if society.true_likelihoods and all(replaces(kind, "observe") for kind in set(classes)):
        raise InputError("No agent calls super().observe(), so true_likelihoods has no effect.")

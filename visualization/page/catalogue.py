"""The lists that the page's controls offer."""

import dataclasses
from typing import Any

from pydantic_core import to_jsonable_python

from ...agents import RULES
from ...model import NETWORKS
from ..colours import STATE_COLOURS
from .building import own_settings
from .lessons import LESSONS, OPENING
from .limits import Limits
from .own_society import Source
from .scene import RULE_TITLES

NETWORK_TITLES = {
    "ring": "Directed ring",
    "two-communities": "Two communities",
    "small-world": "Small world",
    "karate": "Karate club",
    "florentine": "Florentine families",
}


def catalogue(source: Source | None, limits: Limits) -> dict[str, Any]:
    lessons = list(LESSONS)
    if source:
        lessons[0] = dataclasses.replace(
            OPENING,
            title="Can this crowd learn the truth?",
            text="Starred experts see evidence. The rest must learn from those they listen to.",
            settings=own_settings(source),
        )
    described = to_jsonable_python(lessons)
    for lesson in described:
        variants = lesson["variants"].items()
        lesson["variants"] = [{"label": label, "changes": changes} for label, changes in variants]
    return {
        "networks": [[name, NETWORK_TITLES.get(name, name.capitalize())] for name in NETWORKS],
        "rules": [[name, _rule_label(name)] for name in RULES],
        "lessons": described,
        "colours": STATE_COLOURS,
        "limits": dataclasses.asdict(limits),
    }


def _rule_label(name: str) -> str:
    """The page's word for a rule, and the name that scripts use where that is another."""
    title = RULE_TITLES.get(name, name)
    return title if title.lower().replace(" ", "-").startswith(name) else f"{title} ({name})"

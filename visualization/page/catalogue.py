"""The lists that the page's controls offer."""

import dataclasses
from typing import Any

from pydantic_core import to_jsonable_python

from ...agents import Rule
from ...model import NETWORKS
from ..colours import STATE_COLOURS
from .building import Builder, own_settings
from .lessons import LESSONS, OPENING, Lesson
from .limits import PIECE_BYTES, Limits
from .own_society import Source
from .scene import rule_title
from .settings import OWN

NETWORK_TITLES = {
    "ring": "Directed ring",
    "two-communities": "Two communities",
    "small-world": "Small world",
    "karate": "Karate club",
    "florentine": "Florentine families",
}


def catalogue(own: Source | None, limits: Limits) -> dict[str, Any]:
    networks = [[name, NETWORK_TITLES.get(name, name.capitalize())] for name in NETWORKS]
    return {
        "networks": [[OWN, own.name], *networks] if own else networks,
        "rules": [[name, _rule_label(it)] for name, it in Builder(own, limits).rules.items()],
        "lessons": [describe_lesson(lesson) for lesson in lessons(own)],
        "colours": STATE_COLOURS,
        "limits": dataclasses.asdict(limits) | {"piece_bytes": PIECE_BYTES},
    }


def lessons(own: Source | None) -> list[Lesson]:
    if own is None:
        return list(LESSONS)
    opening = dataclasses.replace(
        OPENING,
        title="Can this crowd learn the truth?",
        text="Starred experts see evidence. The rest must learn from those they listen to.",
        settings=own_settings(own),
        round=own.view.round,
    )
    return [opening, *LESSONS[1:]]


def describe_lesson(lesson: Lesson) -> dict[str, Any]:
    variants = [{"label": label, "changes": it} for label, it in lesson.variants.items()]
    return dict(to_jsonable_python(lesson), variants=to_jsonable_python(variants))


def _rule_label(rule: Rule) -> str:
    """The page's word for a rule, and the name that scripts use where that is another."""
    name, title = rule.name, rule_title(rule)
    return title if title.lower().replace(" ", "-").startswith(name) else f"{title} ({name})"

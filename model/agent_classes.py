"""From the argument `agent_class` to the class of each agent."""

from collections.abc import Mapping
from typing import Any

from ..agents import LearningAgent
from ..agents.subclassing import check_spelling
from ..common.errors import BATCH_RUN_HINT, InputError
from .society.society import Society


def agent_classes(agent_class: object, society: Society, check: bool) -> list[type[LearningAgent]]:
    """From one class for all, or from {node: class}."""
    by_node = agent_class if isinstance(agent_class, Mapping) else {...: agent_class}
    chosen = society.node_index.by_position(by_node, "agent_class", "subclass")
    classes: list[Any] = [chosen.get(i, LearningAgent) for i in range(society.n_agents)]
    for kind in {id(kind): kind for kind in classes}.values():
        _check_is_subclass(kind)
        if check:
            check_spelling(kind)
    return classes


def _check_is_subclass(agent_class: object) -> None:
    if not (isinstance(agent_class, type) and issubclass(agent_class, LearningAgent)):
        raise InputError(
            "agent_class must be a subclass of LearningAgent, or a dict {node: subclass}, "
            f"not {agent_class!r:.60}.{BATCH_RUN_HINT}"
        )

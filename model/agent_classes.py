"""From the argument `agent_class` to the class of each agent."""

from collections.abc import Mapping

from ..agents import LearningAgent
from ..agents.subclassing import check_spelling, prepare_subclass
from ..common.errors import BATCH_RUN_HINT, InputError
from .society.society import Society


def agent_classes(agent_class: object, society: Society) -> list[type[LearningAgent]]:
    """From one class for all, or from {node: class}."""
    by_node = agent_class if isinstance(agent_class, Mapping) else {...: agent_class}
    chosen = society.node_index.by_position(by_node, "agent_class", "subclass")
    checked = {id(kind): _checked(kind) for kind in {id(k): k for k in chosen.values()}.values()}
    return [
        checked[id(chosen[i])] if i in chosen else LearningAgent for i in range(society.n_agents)
    ]


def _checked(agent_class: object) -> type[LearningAgent]:
    if isinstance(agent_class, type) and issubclass(agent_class, LearningAgent):
        prepare_subclass(agent_class)  # again, for methods assigned since the class was defined
        check_spelling(agent_class)
        return agent_class
    raise InputError(
        "agent_class must be a subclass of LearningAgent, or a dict {node: subclass}, "
        f"not {agent_class!r:.60}.{BATCH_RUN_HINT}"
    )

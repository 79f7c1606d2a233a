"""A society of the user's own: a file, an upload or a notebook's model."""

import copy
import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from ...agents import Rule
from ...common.errors import InputError
from ...model import SocialLearningModel
from ...model.own_code import Code
from .settings import Name, Round, Value

VIEW_MARK = "# For the page only: "


class SavedView(Value):
    """What a scenario from the page holds besides the society, in a comment that others skip."""

    round: Round = 0
    versus: Name | None = None
    parameters: dict[Name, float] = Field(default={})  # of the second rule
    positions: list[tuple[float, float]] = Field(default=[])

    def comment(self) -> str:
        return f"\n{VIEW_MARK}{self.model_dump_json()}\n"

    @classmethod
    def of(cls, scenario: Path) -> Self:
        from ...model.files.opening import decode

        text = decode(scenario.read_bytes(), None, remedy="Save the file as UTF-8.")
        found = re.search(f"^{VIEW_MARK}(.*)", text, re.MULTILINE)
        try:
            return cls.model_validate_json(found[1]) if found else cls()
        except ValidationError:
            raise InputError(
                f"{scenario.name}: the line that begins {VIEW_MARK!r} is damaged. Delete it."
            ) from None


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    arguments: dict[str, Any]  # for SocialLearningModel, with every file already read
    view: SavedView = field(default_factory=SavedView)
    model: SocialLearningModel | None = None  # shown as it stands until a setting changes

    @property
    def code(self) -> Code:
        """The user's own rule and agent classes among the arguments."""
        rule, classes = self.arguments.get("rule"), self.arguments.get("agent_class")
        kinds = classes.values() if isinstance(classes, dict) else [classes]
        return Code(
            {rule.name: rule} if isinstance(rule, Rule) else {},
            {kind.__name__: kind for kind in kinds if kind},
        )

    @classmethod
    def from_model(cls, model: SocialLearningModel) -> Self:
        society, events = model.start_and_events or (model.society, model.events_to_come)

        def by_node(values: NDArray[Any]) -> dict[Hashable, Any]:
            pairs = zip(society.nodes, values.tolist(), strict=True)
            return {node: value for node, value in pairs if not math.isnan(value)}

        arguments = {
            "network": society.network,
            "states": society.states,
            "true_state": society.true_state,
            "likelihoods": society.likelihoods,
            "true_likelihoods": society.true_likelihoods,
            "self_confidence": by_node(society.asked_confidence),
            "priors": dict(zip(society.nodes, np.exp(society.log_priors), strict=True)),
            "stubborn": {node: s for node, s in by_node(society.stubborn).items() if s >= 0},
            "events": [{"round": event.round, **event.changes} for event in events],
            "rule": model.rule,
            "rng": model.seed,
            **{name: by_node(values) for name, values in society.options.items()},
            **model.rule_parameters,
        }
        if model.has_custom_agents:
            arguments["agent_class"] = {agent.node: type(agent) for agent in model.learners}
        return cls("Your model", arguments, model=copy.deepcopy(model))

"""The keys of a scenario. The model checks the values' ranges, as it does for any caller."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Annotated, Any, ClassVar

import pydantic
from pydantic import BeforeValidator, Discriminator, Tag

from ..files.options import ReadOptions
from .documents import Schema

VERSION = 1


def _by_form(expected: str, form: Callable[[Any], str] = lambda value: type(value).__name__) -> Any:
    """Choose a union's branch by the value's form, so that an error concerns that branch only."""
    return Discriminator(
        lambda value: f"<{form(value)}",
        custom_error_type="form",
        custom_error_message=f"should be {expected}",
    )


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(_whole)]
Text = Annotated[str, Tag("<str")]
Name = Annotated[Text | Annotated[int, Tag("<int")], _by_form("a name or a whole number")]
PerState = Annotated[
    Annotated[list[float], Tag("<list")] | Annotated[dict[str, float], Tag("<dict")],
    _by_form("a number for each state, as a list or by the states' names"),
]


class GaussianSignal(Schema):
    means: PerState
    spread: float = 1.0
    synonyms: ClassVar[Mapping[str, str]] = dict.fromkeys(("sd", "std", "sigma"), "spread")


def _likelihood_form(value: object) -> str:
    gaussian = isinstance(value, dict) and ("means" in value or "spread" in value)
    return "gaussian" if gaussian else type(value).__name__


Likelihood = Annotated[
    Annotated[list[list[float]], Tag("<list")]
    | Annotated[dict[str, list[float]], Tag("<dict")]
    | Annotated[GaussianSignal, Tag("<gaussian")]
    | Text,
    _by_form("a row of probabilities for each state, or {means, spread}", _likelihood_form),
]


class LikelihoodFile(Schema):
    """The keys of [likelihoods] whose values are text."""

    file: str
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    @classmethod
    def misplaced(cls, key: str) -> str:
        return misplaced(key)


class _NetworkSource(Schema):
    file: str | None = None
    nodes: list[Name] | None = None
    ties: list[list[Any]] | None = None
    synonyms: ClassVar[Mapping[str, str]] = {"path": "file", "edges": "ties", "agents": "nodes"}

    @pydantic.model_validator(mode="after")
    def _one_source(self) -> "_NetworkSource":
        if (self.file is None) == (self.ties is None and self.nodes is None):
            raise ValueError("give either file or ties.")
        return self

    @classmethod
    def misplaced(cls, key: str) -> str:
        return misplaced(key)

    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude=set(_NetworkSource.model_fields), exclude_none=True)


_OPTIONS: dict[str, Any] = {option.name: (Any, None) for option in fields(ReadOptions)}
NetworkTable = pydantic.create_model("NetworkTable", __base__=_NetworkSource, **_OPTIONS)


NetworkSource = Annotated[
    Annotated[str | None, Tag("<str")] | Annotated[NetworkTable, Tag("<dict")],  # type: ignore[valid-type]
    _by_form("a built-in name, a file's path or a table"),
]
LikelihoodSource = Annotated[
    Annotated[str | None, Tag("<str")] | Annotated[dict[str, Likelihood], Tag("<dict")],
    _by_form("a table, or a file's path"),
]
# The model checks which numbers may be infinite.
Number = Annotated[float, pydantic.AllowInfNan(True)]
PerAgent = Annotated[
    Annotated[Number | None, Tag("<float")] | Annotated[dict[str, Number], Tag("<dict")],
    _by_form(
        "a number, or a table of them",
        lambda value: "float" if type(value) is int else type(value).__name__,
    ),
]


class EventTable(Schema):
    round: Whole
    true_state: Name | None = None
    network: NetworkSource = None
    self_confidence: PerAgent = None
    stubborn: dict[str, Name] | None = None

    @classmethod
    def misplaced(cls, key: str) -> str:
        return " An event cannot change it." if key in ScenarioTable.model_fields else ""


class ScenarioTable(Schema):
    version: Whole = VERSION
    title: str = ""
    description: str = ""
    network: NetworkSource = None
    n_agents: Whole | None = None
    n_states: Whole | None = None
    states: Annotated[Text | Annotated[list[Name], Tag("<list")], _by_form("a list of names")] = ""
    true_state: Name | None = None
    rule: str | None = None
    seed: Whole | None = None
    n_experts: Whole | None = None
    accuracy: float | None = None
    delta: float | None = None
    rounds_per_step: Whole | None = None
    leap_factor: float | None = None
    groups: dict[str, list[Name]] = pydantic.Field(default_factory=dict)
    self_confidence: PerAgent = None
    likelihoods: LikelihoodSource = None
    true_likelihoods: LikelihoodSource = None
    samples: PerAgent = None
    sharpness: PerAgent = None
    lapse: PerAgent = None
    silence: PerAgent = None
    loss: PerAgent = None
    forgetting: PerAgent = None
    events: list[EventTable] | None = None
    agent_class: Annotated[
        Annotated[str | None, Tag("<str")] | Annotated[dict[str, str], Tag("<dict")],
        _by_form("the name of a class, or a table of them"),
    ] = None
    priors: dict[str, PerState] | None = None
    stubborn: dict[str, Name] | None = None

    synonyms: ClassVar[Mapping[str, str]] = {
        "rng": "seed",
        "truth": "true_state",
        "name": "title",
        "graph": "network",
    }

    @classmethod
    def misplaced(cls, key: str) -> str:
        return " This looks like a file for `sweep`." if key in ("model", "sweep", "run") else ""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_version_and_places(cls, table: Any) -> Any:
        """Before all else, because a newer file is likely to have keys that are unknown here."""
        version = table.get("version") if isinstance(table, dict) else None
        if isinstance(version, int | float) and version != VERSION:
            raise ValueError(
                f"the file has version {version} of the format, and this release reads version "
                f"{VERSION}.{' Upgrade belief-samples.' if version > VERSION else ''}"
            )
        # A key that is written below one of these tables is read as one of its agents.
        for section in ("groups", "likelihoods", "true_likelihoods", "priors"):
            entries = table.get(section) if isinstance(table, dict) else None
            for key, value in entries.items() if isinstance(entries, dict) else ():
                if not isinstance(value, list | dict) and misplaced(key):
                    raise ValueError(f"{section}: {key!r} is in the wrong place.{misplaced(key)}")
        return table


def misplaced(key: str) -> str:
    """In TOML, a key that is written below a [table] belongs to it."""
    return f" Move {key} above the first [table]." if key in ScenarioTable.model_fields else ""

"""The keys of a sweep file. [model] is a scenario, and the scenario's schema checks it."""

import json
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, ClassVar

import networkx as nx
import numpy as np
import scipy.sparse as sp
from pydantic import Field, field_validator, model_validator

from ...agents import Gaussian
from ...common.errors import InputError
from ...common.limits import MAX_ROUND
from ...common.words import suggest
from ...model import Network
from ...model.own_code import Code
from ...model.scenario import Schema
from ...model.scenario.schema import ScenarioTable, Whole
from ...model.society.options import OPTIONS
from .combinations import as_text

VERSION = 1
MAX_RUNS = 100_000_000
MAX_COMBINATIONS = 1_000_000
# Arrow keeps a column that mixes whole numbers and fractions as floats.
LARGEST_VALUE = 2**53

# A scenario's keys that do not bear on a run of a sweep.
IGNORED_KEYS = ("version", "title", "description", "seed", "rounds_per_step", "leap_factor")
SWEEPABLE = [key for key in ScenarioTable.model_fields if key not in IGNORED_KEYS]

FOR_PARAMETERS = "For a parameter of your own rule, give its file with --code."


class Settings(Schema):
    """[run]"""

    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUND)]
    replicates: Annotated[Whole, Field(ge=1, le=MAX_RUNS)] = 1
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 0
    per_decade: Annotated[Whole, Field(ge=1, le=1_000)] = 10
    every: Annotated[Whole, Field(ge=1, le=MAX_ROUND)] | None = None
    measures: list[str] = Field(default_factory=list)
    per_agent: bool = False
    leap: bool = False

    synonyms: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("iterations", "runs", "repeats"), "replicates"),
        **dict.fromkeys(("steps", "max_steps"), "rounds"),
        **dict.fromkeys(("agents", "collect_agents"), "per_agent"),
        "rng": "seed",
    }


class SweepFile(Schema):
    version: Whole = VERSION
    title: str = ""
    description: str = ""
    model: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)
    run: Settings

    @classmethod
    def misplaced(cls, key: str) -> str:
        if key in Settings.model_fields:
            return f" Put {key} under [run]."
        return f" Put {key} under [model]." if key in SWEEPABLE else ""

    @model_validator(mode="before")
    @classmethod
    def _read_version_first(cls, table: Any) -> Any:
        """A newer file is likely to have keys that are unknown here."""
        version = table.get("version", VERSION)
        if isinstance(version, int | float) and version != VERSION:
            raise ValueError(
                f"it has version {version} of the format, but this release reads version "
                f"{VERSION}.{' Upgrade belief-samples.' if version > VERSION else ''}"
            )
        return {"run": {}} | table

    @field_validator("model")
    @classmethod
    def _check_model(cls, model: dict[str, Any]) -> dict[str, Any]:
        for key in model.keys() & Settings.model_fields.keys() - {"seed"}:
            raise ValueError(f"{key} belongs under [run].")
        for key in model.keys() & {
            "n_agents",
            "self_confidence",
            "rule",
            "network",
            "accuracy",
            *OPTIONS,
        }:
            if isinstance(model[key], list):
                raise ValueError(f"{key} has several values, so it belongs under [sweep].")
        return model

    @field_validator("sweep")
    @classmethod
    def _check_sweep(cls, sweep: dict[str, Any]) -> dict[str, Any]:
        for key, values in sweep.items():
            if key in ("seed", "rng"):
                raise ValueError(f"{key} cannot be swept. Set replicates under [run].")
            if key in Settings.model_fields:
                raise ValueError(f"{key} cannot be swept. It belongs under [run].")
            if not isinstance(values, list | dict) or not values:
                raise ValueError(
                    f"{key} must list one or more values in [brackets], not {values!r:.60}."
                )
            if any(type(value) is int and abs(value) > LARGEST_VALUE for value in values):
                raise ValueError(f"{key} has a number that is too large. The limit is 2^53.")
            text, count = Counter(map(as_text, values)).most_common(1)[0]
            if count > 1:
                raise ValueError(f"{key} lists {text:.60} more than once. Remove the repeats.")
        return sweep


def check_sweepable(key: str, code: Code) -> None:
    if key not in (known := [*SWEEPABLE, *code.parameters]):
        hint = suggest(key, known) or f" The keys are {', '.join(known)}."
        raise InputError(
            f"sweep: {key!r} is not an argument that can be swept.{hint} {FOR_PARAMETERS}"
        )


def plain_data(table: Mapping[str, Any], code: Code) -> Any:
    """The table as a results folder will record it, so that a replay sees just the same.

    Rules, agent classes and measures become their names, and are added to `code`.
    """
    run = table.get("run")
    if isinstance(run, Mapping) and isinstance(measures := run.get("measures"), Mapping):
        names = [code.add(measure, name) or measure for name, measure in measures.items()]
        table = {**table, "run": {**run, "measures": names}}
    try:
        return json.loads(
            json.dumps(_text_keys(table), default=lambda it: code.add(it) or _plain(it))
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"it cannot be saved with the results: {error}") from None


def _text_keys(table: Any) -> Any:
    """Nodes are named by their text, and the model's `...` is a scenario's `everyone`."""
    if isinstance(table, Mapping):
        return {"everyone" if k is ... else str(k): _text_keys(v) for k, v in table.items()}
    return [_text_keys(item) for item in table] if isinstance(table, list) else table


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Gaussian):
        return vars(value)
    if isinstance(value, range):
        return list(value[: MAX_COMBINATIONS + 1])
    if isinstance(value, os.PathLike):
        return PurePath(value).as_posix()  # so that the folder also replays on another system
    if isinstance(value, nx.Graph):
        return Network.from_graph(value)
    if sp.issparse(value):
        return Network.from_matrix(value)
    if isinstance(value, Network):
        names = [n if isinstance(n, int | np.integer) else str(n) for n in value.nodes]
        listeners, speakers, weights = (part.tolist() for part in sp.find(value.adjacency))
        ties = zip(listeners, speakers, weights, strict=True)
        return {"nodes": names, "ties": [[names[i], names[j], weight] for i, j, weight in ties]}
    raise TypeError(
        f"{value!r:.60} is not a number, text, list, table, graph, Rule, agent class or function."
    )

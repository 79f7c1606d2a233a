"""A society of the user's own: a file, an upload or a notebook's model."""

import copy
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np

from ...common.errors import InputError
from ...model import SocialLearningModel
from .limits import Limits


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    arguments: dict[str, Any]  # for SocialLearningModel, with every file already read
    report: str = ""
    is_upload: bool = False
    model: SocialLearningModel | None = None  # shown as it stands until a setting changes

    @classmethod
    def from_upload(
        cls, name: str, content: bytes, options: dict[str, Any], limits: Limits
    ) -> Self:
        """A visitor's file. It may name no other file, and its own name never becomes a path."""
        # The readers are slow to import, and most launches upload nothing.
        from ...model.files import ReadOptions, load_network
        from ...model.scenario import read_toml, scenario_arguments

        ReadOptions.checked(options)
        if len(content) > limits.upload_bytes:
            raise InputError(f"The page takes files of up to {limits.upload_bytes:,} bytes.")
        suffixes = [s for s in PurePosixPath(name).suffixes[-2:] if s[1:].isalnum() and len(s) < 12]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload" + "".join(suffixes).lower())
            path.write_bytes(content)
            try:
                if path.suffix == ".toml":
                    arguments = scenario_arguments(
                        read_toml(path), None, warn=False, **_caps(limits)
                    )
                    return cls(name, arguments, is_upload=True)
                loaded = load_network(path, warn=False, **_caps(limits), **options)
            except InputError as error:
                raise InputError(_renamed(error, path, name)) from None
        report = _renamed(loaded.report, path, name)
        return cls(name, {"network": loaded.network}, report, is_upload=True)

    @classmethod
    def from_model(cls, model: SocialLearningModel) -> Self:
        society, nodes = model.society, model.nodes
        arguments = {
            "network": society.network,
            "states": society.states,
            "true_state": society.true_state,
            "likelihoods": society.likelihoods,
            "self_confidence": dict(zip(nodes, society.self_confidence.tolist(), strict=True)),
            "priors": dict(zip(nodes, np.exp(society.log_priors), strict=True)),
            "stubborn": {nodes[i]: s for i, s in enumerate(society.stubborn.tolist()) if s >= 0},
            "rule": model.rule,
            "delta": model.delta,
            "rng": model.seed,
        }
        if model.has_custom_agents:
            arguments["agent_class"] = {agent.node: type(agent) for agent in model.learners}
        return cls("Your model", arguments, model=copy.deepcopy(model))


def _caps(limits: Limits) -> dict[str, Any]:
    return {
        "max_agents": limits.agents,
        "max_edges": limits.edges,
        "max_bytes": limits.upload_bytes,
    }


def _renamed(message: object, path: Path, name: str) -> str:
    return str(message).replace(str(path), path.name).replace(path.name, name)

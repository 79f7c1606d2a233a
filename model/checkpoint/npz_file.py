"""A model on disk: an uncompressed NumPy .npz of its arrays, with a JSON header. No pickle."""

import dataclasses
import json
import os
import warnings
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from ...agents.kernel.minds import CHANGING
from ...agents.likelihoods import Likelihoods
from ...agents.rules import is_built_in
from ...common.atomic import replacing
from ...common.errors import InputError
from ..society.diagnosis import AssumptionWarning
from ..society.network import Network
from .mesa_state import custom_classes, restore_record, take_record
from .plain_data import decode, encode

if TYPE_CHECKING:
    from ..social_learning import SocialLearningModel

FORMAT = "belief-samples checkpoint"
VERSION = 1

_LIKELIHOOD_ARRAYS = [field.name for field in dataclasses.fields(Likelihoods)]
_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError)


def save(model: "SocialLearningModel", path: str | os.PathLike[str]) -> None:
    society, adjacency = model.society, model.society.network.adjacency
    try:
        header = {
            "format": FORMAT,
            "version": VERSION,
            "nodes": encode(society.nodes),
            "model_class": type(model).__name__,
            "rule": model.rule.name,
            "own_rule": not is_built_in(model.rule),
            "agent_classes": custom_classes(model),
            "arguments": {
                "states": society.states,
                "true_state": society.true_state,
                "rng": model.seed,
                "delta": model.delta,
                "rounds_per_step": model.rounds_per_step,
                "leap_factor": encode(model.leap_factor),
                "collect_agents": bool(model.datacollector.agent_reporters),
            },
            "round": model.round,
            "leaped": model.leaped,
            "record": encode(take_record(model)),
        }
    except TypeError as error:
        raise InputError(
            f"Cannot save the model: {error}. A checkpoint can hold node labels and attributes "
            "that are numbers, text, arrays, or tuples, lists, sets and dicts of those."
        ) from None
    arrays = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "weights": adjacency.data,
        "speakers": adjacency.indices,
        "first_edges": adjacency.indptr,
        "self_confidence": society.self_confidence,
        "log_priors": society.log_priors,
        "stubborn": society.stubborn,
        **{f"likelihood_{name}": getattr(society.likelihoods, name) for name in _LIKELIHOOD_ARRAYS},
        **{name: getattr(model.engine.minds, name) for name in CHANGING},
    }
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def load[M: "SocialLearningModel"](
    build: type[M], path: str | os.PathLike[str], given: dict[str, Any]
) -> M:
    with Path(path).open("rb") as file:
        try:
            arrays = _read_arrays(file)
            header = json.loads(arrays["header"].tobytes())
            _check_header(header, path, given)
            arguments = _arguments(header, arrays)
        except InputError:
            raise
        except _DAMAGE as error:
            raise _damaged(path, error) from None
    if header["model_class"] not in [kind.__name__ for kind in build.__mro__]:
        name = header["model_class"]
        raise InputError(f"{path} holds a {name}. Open it in Python, with {name}.load(path).")
    if changed := sorted(given.keys() & arguments.keys() - {"rule"}):
        raise InputError(f"{changed[0]} is fixed by the checkpoint {path}. Leave it out.")
    with warnings.catch_warnings(category=AssumptionWarning, action="ignore"):
        try:
            model = build(**arguments | given)
        except TypeError as error:
            raise InputError(
                f"Cannot rebuild a {build.__name__} from {path}: {error}. A subclass must take the "
                "model's keyword arguments and pass them on; give it its own through load."
            ) from error
    _check_same_code(model, header, path)
    try:
        _restore(model, header, arrays)
    except _DAMAGE as error:
        raise _damaged(path, error) from None
    return model


def _read_arrays(file: Any) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        if any(member.compress_type for member in archive.infolist()) or archive.testzip():
            raise ValueError("its contents do not match their checksums")
    file.seek(0)
    with np.load(file, allow_pickle=False) as archive:
        return dict(archive)


def _check_header(header: dict[str, Any], path: object, given: dict[str, Any]) -> None:
    if header["format"] != FORMAT:
        raise ValueError("it has another format")
    if header["version"] > VERSION:
        raise InputError(
            f"{path} has checkpoint format {header['version']}, and this release reads up to "
            f"{VERSION}. Upgrade belief-samples."
        )
    if header["own_rule"] and "rule" not in given:
        raise InputError(
            f"{path} was run with your own rule {header['rule']!r}. Pass it: load(path, rule=...)."
        )


def _arguments(header: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    """The model's arguments. Compiled code trusts every index, so each is checked here."""
    nodes = decode(header["nodes"])
    ties = arrays["weights"], arrays["speakers"], arrays["first_edges"]
    adjacency = sp.csr_array(ties, shape=(len(nodes), len(nodes)))
    adjacency.check_format()
    likelihoods = Likelihoods(*(arrays[f"likelihood_{name}"] for name in _LIKELIHOOD_ARRAYS))
    first, size = likelihoods.first, likelihoods.size
    if not (
        first.shape == size.shape == likelihoods.spread.shape == (len(nodes),)
        and ((first >= 0) & (size > 0) & (size <= len(likelihoods.table) - first)).all()
        and ((arrays["action"] >= -1) & (arrays["action"] < likelihoods.n_states)).all()
    ):
        raise ValueError("an index is out of range")
    stubborn = zip(nodes, arrays["stubborn"].tolist(), strict=True)
    arguments: dict[str, Any] = header["arguments"] | {
        "network": Network.from_matrix(adjacency, nodes),
        "likelihoods": likelihoods,
        "self_confidence": dict(zip(nodes, arrays["self_confidence"].tolist(), strict=True)),
        "stubborn": {node: state for node, state in stubborn if state >= 0},
        "rule": header["rule"],
    }
    return arguments


def _check_same_code(model: "SocialLearningModel", header: dict[str, Any], path: object) -> None:
    if model.rule.name != header["rule"]:
        raise InputError(f"{path} was run with rule {header['rule']!r}, not {model.rule.name!r}.")
    if custom_classes(model) != header["agent_classes"]:
        names = ", ".join(header["agent_classes"]) or "LearningAgent"
        raise InputError(
            f"{path} was run with agents of class {names}. Pass the agent_class that it had: "
            "load(path, agent_class=...)."
        )


def _restore(model: "SocialLearningModel", header: dict[str, Any], arrays: dict[str, Any]) -> None:
    model.society.log_priors[:] = arrays["log_priors"]
    for name in CHANGING:
        getattr(model.engine.minds, name)[:] = arrays[name]
    model.engine.clock[0] = header["round"]
    model.engine.leaped = header["leaped"]
    restore_record(model, decode(header["record"]))


def _damaged(path: object, error: Exception) -> InputError:
    return InputError(f"{path} is damaged, or is not a belief-samples checkpoint ({error}).")

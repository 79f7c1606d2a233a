"""From a checkpoint of any format back to a model."""

import inspect
import os
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import scipy.sparse as sp

from ...agents.likelihoods import Likelihoods
from ...agents.rules import is_built_in
from ...common.errors import InputError
from ..base import SocietyModel
from ..mesa_internals import set_clock
from ..society.diagnosis import AssumptionWarning
from ..society.network import Network
from . import collected_rows, npz_file
from .plain_data import decode
from .saving import LIKELIHOOD_ARRAYS, custom_classes

# The model's arguments that a checkpoint leaves to whoever opens it.
LEFT_OPEN = {"rule", "agent_class", "threads"}
_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError)


def load[M: SocietyModel](
    kind: type[M], path: str | os.PathLike[str], given: dict[str, Any], stock: Collection[str]
) -> M:
    """`stock` names the arguments of the stock model."""
    collector = given.pop("datacollector", None)
    with Path(path).open("rb") as file:
        with _reading(path):
            header, arrays, rows = npz_file.read(file)
            arguments = _arguments(header, arrays)
        _check_request(kind, header, path, given, {*arguments, *_optional(kind, stock)})
        model = _rebuild(kind, arguments | given, path)
        _check_same_code(model, header, path)
        with _reading(path):
            record = decode(header["record"], lambda i: model.learners[i])
            _restore(model, header, arrays, record)
            collector = collector or model.datacollector
            if header["version"] == 1:
                values = record["collected"]
                columns = collected_rows.format_1_columns(values, collector)
            else:
                values = collected_rows.joined(rows, lambda i: model.learners[i])
                columns = header["columns"]
    try:
        model.datacollector = collected_rows.restored(collector, columns, values)
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    return model


@contextmanager
def _reading(path: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not a belief-samples checkpoint ({error})."
        ) from None


def _arguments(header: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    """The model's arguments. Compiled code trusts every index, so each is checked here."""
    nodes = decode(header["nodes"])
    ties = arrays["weights"], arrays["speakers"], arrays["first_edges"]
    adjacency = sp.csr_array(ties, shape=(len(nodes), len(nodes)))
    adjacency.check_format()
    likelihoods = Likelihoods(*(arrays[f"likelihood_{name}"] for name in LIKELIHOOD_ARRAYS))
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


def _optional(kind: type, names: Collection[str]) -> set[str]:
    """Those that this class can be built without."""
    parameters = inspect.signature(kind).parameters.values()
    return set(names) - {each.name for each in parameters if each.default is each.empty}


def _check_request(
    kind: type, header: dict[str, Any], path: object, given: dict[str, Any], fixed: set[str]
) -> None:
    if header["own_rule"] and "rule" not in given:
        raise InputError(
            f"{path} was run with your own rule {header['rule']!r}. Pass it: load(path, rule=...)."
        )
    if (name := header["model_class"]) not in [base.__name__ for base in kind.__mro__]:
        raise InputError(f"{path} holds a {name}. Open it in Python, with {name}.load(path).")
    if changed := sorted(given.keys() & fixed - LEFT_OPEN):
        raise InputError(f"{changed[0]} is fixed by the checkpoint {path}. Leave it out.")


def _rebuild[M: SocietyModel](kind: type[M], arguments: dict[str, Any], path: object) -> M:
    with warnings.catch_warnings(category=AssumptionWarning, action="ignore"):
        try:
            return kind.from_saved_arguments(arguments)
        except TypeError as error:
            raise InputError(
                f"Cannot rebuild a {kind.__name__} from {path}: {error}. A subclass must take the "
                "model's keyword arguments and pass them on; give it its own through load."
            ) from error


def _check_same_code(model: SocietyModel, header: dict[str, Any], path: object) -> None:
    if (model.rule.name, not is_built_in(model.rule)) != (header["rule"], header["own_rule"]):
        whose = "your own" if header["own_rule"] else "the built-in"
        raise InputError(f"{path} was run with {whose} rule {header['rule']!r}, not this one.")
    if custom_classes(model) != header["agent_classes"]:
        names = ", ".join(header["agent_classes"]) or "LearningAgent"
        raise InputError(
            f"{path} was run with agents of class {names}. Pass the agent_class that it had: "
            "load(path, agent_class=...)."
        )


def _restore(
    model: SocietyModel, header: dict[str, Any], arrays: dict[str, Any], record: dict[str, Any]
) -> None:
    model.society.log_priors[:] = arrays["log_priors"]
    model.engine.restore(arrays | {"clock": header["round"]})
    model.engine.leaped = header["leaped"]
    set_clock(model, record["steps"], record["time"])
    model.running = record["running"]
    model.rng.bit_generator.state = record["rng"]
    model.random.setstate(record["random"])
    vars(model).update(record["model"])
    for index, attributes in record["agents"].items():
        vars(model.learners[index]).update(attributes)
    if order := header.get("agent_order"):
        place = {model.learners[index]: at for at, index in enumerate(order)}
        model.agents.sort(lambda agent: place.get(agent, len(place)), ascending=True, inplace=True)

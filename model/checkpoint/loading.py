"""From a checkpoint of any format back to a model."""

import inspect
import math
import os
import sys
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...agents import LearningAgent
from ...agents.rules import is_built_in
from ...common.errors import InputError
from ..arguments import MODEL_ARGUMENTS
from ..base import SocietyModel
from ..mesa_internals import cancel_events, registered_agents, set_clock
from ..own_code import Code
from ..society.diagnosis import AssumptionWarning
from . import collected_rows, npz_file
from .plain_data import decode
from .saving import custom_classes
from .societies import restored_events, society_arguments

# The model's arguments that a checkpoint leaves to whoever opens it.
LEFT_OPEN = {"rule", "agent_class", "threads"}
_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError)


def load[M: SocietyModel](kind: type[M], path: str | os.PathLike[str], given: dict[str, Any]) -> M:
    """Open a checkpoint as a model of class `kind`, as `SocialLearningModel.load` does.

    `given` holds what the file cannot: the user's `rule`, `agent_class`, `code` or `datacollector`,
    `threads`, and the arguments of a subclass. Opening a file runs no code from it.
    """
    collector, code = given.pop("datacollector", None), given.pop("code", None)
    with Path(path).open("rb") as file:
        with _reading(path):
            header, arrays, rows = npz_file.read(file)
            arguments = _arguments(header, arrays)
        if code is not None:
            given = _from_code(Code.of(code), header, arguments["network"].nodes) | given
        _check_request(kind, header, path, given, {*arguments, *_optional(kind, MODEL_ARGUMENTS)})
        model = _rebuild(kind, arguments | given, path)
        _check_same_code(model, header, path)
        with _reading(path):
            record = decode(header["record"], lambda i: model.learners[i], {})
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
    nodes = decode(header["nodes"])
    arguments: dict[str, Any] = header["arguments"] | society_arguments(nodes, arrays)
    if events := restored_events(header.get("events", []), arrays, nodes):
        arguments["events"] = events
    return arguments | {"rule": header["rule"]}


def _from_code(code: Code, header: dict[str, Any], nodes: Sequence[Any]) -> dict[str, Any]:
    classes = {name: code.agent_class(name) for name in header["agent_classes"]}
    by_node = {nodes[i]: classes[name] for name, at in header["agent_classes"].items() for i in at}
    return {"rule": code.rule(header["rule"]), "agent_class": by_node or None}


def _optional(kind: type, names: Collection[str]) -> set[str]:
    """Those that this class can be built without."""
    parameters = inspect.signature(kind).parameters.values()
    return set(names) - {each.name for each in parameters if each.default is each.empty}


def _check_request(
    kind: type, header: dict[str, Any], path: object, given: dict[str, Any], fixed: set[str]
) -> None:
    if header["own_rule"] and "rule" not in given:
        raise InputError(
            f"{path} was run with your own rule {header['rule']!r}. Pass it, with "
            "load(path, rule=...) or --code FILE."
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
                f"Cannot rebuild a {kind.__name__} from {path}: {error}. A subclass must accept "
                "the model's keyword arguments and pass them on. Give any arguments of its own to "
                "load."
            ) from error


def _check_same_code(model: SocietyModel, header: dict[str, Any], path: object) -> None:
    if (model.rule.name, not is_built_in(model.rule)) != (header["rule"], header["own_rule"]):
        whose = "your own" if header["own_rule"] else "the built-in"
        raise InputError(
            f"{path} was run with {whose} rule {header['rule']!r}, not this one. Load it with the "
            "rule that it was run with."
        )
    now = model.engine.prepared.globals_digest
    if header["own_rule"] and header.get("rule_globals", now) != now:
        raise InputError(
            f"The global variables that rule {header['rule']!r} reads have changed since {path} "
            "was run. Give them their earlier values, or make them parameters of the Rule."
        )
    # Not refused: after a harmless edit, the user could not open her own file.
    key = model.engine.prepared.key
    if header.get("rule_code", {}).get(sys.implementation.cache_tag, key) != key:
        message = f"The code of rule {header['rule']!r} has changed since {path} was saved."
        warnings.warn(message, stacklevel=4)
    if custom_classes(model) != header["agent_classes"]:
        names = ", ".join(header["agent_classes"]) or "LearningAgent"
        raise InputError(
            f"{path} was run with agents of class {names}. Pass the agent_class that it had: "
            "load(path, agent_class=...), or --code FILE."
        )


def _restore(
    model: SocietyModel, header: dict[str, Any], arrays: dict[str, Any], record: dict[str, Any]
) -> None:
    model.resume_from(arrays["log_priors"], header.get("has_had_events", False))
    model.engine.has_silences |= header.get("has_silences", False)
    # Older files have no scaled beliefs. A round without them is only slower.
    model.engine.restore({"scaled_belief": 0} | arrays | {"clock": header["round"]})
    model.engine.leaped = header["leaped"]
    set_clock(model, record["steps"], record["time"])
    # A subclass's __init__ has run again. Format 2 is saved with no events and no added agents.
    cancel_events(model, until=model.time if header["version"] == 1 else math.inf)
    for agent in list(registered_agents(model)) if header["version"] > 1 else ():
        if not isinstance(agent, LearningAgent):
            agent.remove()
    for name in ("rounds_per_step", "leap_factor"):
        setattr(model, name, header["arguments"][name])
    model.running = record["running"]
    model.rng.bit_generator.state = record["rng"]
    model.random.setstate(record["random"])
    vars(model).update(record["model"])
    for index, attributes in record["agents"].items():
        vars(model.learners[index]).update(attributes)
    if order := header.get("agent_order") or range(
        len(registered_agents(model)) and len(model.nodes)
    ):
        place = {model.learners[index]: at for at, index in enumerate(order)}
        model.agents.sort(lambda agent: place.get(agent, len(place)), ascending=True, inplace=True)

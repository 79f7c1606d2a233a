"""From a scenario to the keyword arguments of `SocialLearningModel`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from ...common.limits import MAX_STATES
from ...common.words import suggest
from ..arguments import DEFAULT_RULE
from ..files import LoadedNetwork, ReadOptions, Report, load_network
from ..files.labels import composed
from ..files.options import Caps
from ..society.generators import NETWORKS
from ..society.labels import split_states
from .documents import read_toml, validate
from .likelihood_table import read_likelihoods
from .networks import inline_network
from .overriding import overridden
from .people import People, as_likelihood, in_state_order, named_states
from .schema import LikelihoodFile, NetworkTable, ScenarioTable

_PLAIN_KEYS = (
    "n_agents",
    "n_states",
    "rule",
    "n_experts",
    "accuracy",
    "delta",
    "rounds_per_step",
    "leap_factor",
)


@dataclass(frozen=True)
class Scenario:
    """`report` says how the network was read, unless it is built in."""

    arguments: dict[str, Any]
    report: Report | None
    title: str
    description: str
    files: Sequence[Path] = ()


def open_scenario(
    path: str | os.PathLike[str],
    *,
    overrides: Mapping[str, Any] | None = None,
    warn: bool = True,
    **caps: int,
) -> Scenario:
    """Read a scenario file, and the files that it names beside it."""
    path = Path(path).expanduser()
    table = read_toml(path, Caps(**caps).max_bytes)
    try:
        if not table:
            raise InputError("it is empty.")
        scenario = _build(table, _Files(path.parent, Caps(**caps), warn, {}))
        arguments = overridden(scenario.arguments, overrides or {}, path.name)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    return replace(scenario, arguments=arguments, files=[path, *scenario_files(table, path.parent)])


def load_scenario(path: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
    """The keyword arguments of `SocialLearningModel` for a scenario file."""
    return open_scenario(path, **options).arguments


def scenario_arguments(
    table: Mapping[str, Any],
    folder: Path | None,
    *,
    cache: dict[Any, Any] | None = None,
    warn: bool = True,
    **caps: int,
) -> dict[str, Any]:
    """The model's arguments for a scenario's table. They pickle, and need no files.

    Paths are relative to `folder`; with None, as for an upload, every path is refused. Calls
    that share a `cache` read each file once. `caps` are max_agents, max_edges and max_bytes.
    """
    files = _Files(folder, Caps(**caps), warn, {} if cache is None else cache)
    return _build(table, files).arguments


def scenario_files(table: Mapping[str, Any], folder: Path | None) -> list[Path]:
    """The files that a scenario's table names."""
    scenario, files = validate(ScenarioTable, dict(table)), _Files(folder, Caps(), False, {})
    sources = _network_table(scenario), _likelihood_file(scenario)
    return [files.path(source.file) for source in sources if source and source.file is not None]


@dataclass(frozen=True)
class _Files:
    folder: Path | None
    caps: Caps
    warn: bool
    cache: dict[Any, Any]

    def path(self, name: str) -> Path:
        if self.folder is None:
            raise InputError(
                f"{name!r:.60} would be a file, and this scenario cannot name files. "
                "Write the ties and likelihoods into it."
            )
        # A scenario written on Windows should open anywhere.
        return self.folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111

    def read[Content](self, source: Any, reader: Callable[[Path], Content]) -> Content:
        key = self.path(source.file), repr(source)
        if key not in self.cache:
            self.cache[key] = reader(key[0])
        content: Content = self.cache[key]
        return content


def _build(table: Mapping[str, Any], files: _Files) -> Scenario:
    scenario = validate(ScenarioTable, dict(table))
    arguments = {key: getattr(scenario, key) for key in _PLAIN_KEYS}
    loaded = _load_network(scenario, files)
    people = People(scenario.groups, loaded.network.nodes if loaded else None)
    likelihoods = _likelihoods(scenario, files)

    listed = split_states(scenario.states)
    states = [composed(state).strip() for state in listed] if scenario.states else []
    in_quotes = {composed(state).strip() for state in listed if isinstance(state, str)}
    if not states and likelihoods:
        states = next(filter(None, map(named_states, likelihoods.values())), [])
        if all(state.isdecimal() and len(state) < 9 for state in states):
            states.sort(key=int)
        elif scenario.true_state is None:
            raise InputError(f"true_state is needed: say which of {states!r:.100} is true.")
    if len(states) > MAX_STATES:
        raise InputError(f"it has {len(states):,} states; the limit is {MAX_STATES:,}.")
    if likelihoods is not None:
        tables = {
            key: as_likelihood(given, states, f"likelihoods.{key}")
            for key, given in likelihoods.items()
        }
        arguments["likelihoods"] = people.spread(tables, "likelihoods")
    if scenario.priors is not None:
        priors = {
            key: in_state_order(given, states, f"priors.{key}")
            for key, given in scenario.priors.items()
        }
        arguments["priors"] = people.spread(priors, "priors")
    if scenario.stubborn is not None:
        held = {
            key: _state(state, states, in_quotes, f"stubborn.{key}")
            for key, state in scenario.stubborn.items()
        }
        arguments["stubborn"] = people.spread(held, "stubborn")
    confidence = scenario.self_confidence
    arguments |= {
        "network": loaded.network if loaded else scenario.network,
        "states": states or None,
        "true_state": None
        if scenario.true_state is None
        else _state(scenario.true_state, states, in_quotes, "true_state"),
        "rng": scenario.seed,
        "self_confidence": (
            people.spread(confidence, "self_confidence")
            if isinstance(confidence, dict)
            else confidence
        ),
    }
    if scenario.delta is not None:
        arguments["rule"] = (
            scenario.rule or DEFAULT_RULE
        )  # which may be replaced by one that uses it
    given = {key: value for key, value in arguments.items() if value is not None}
    return Scenario(given, loaded.report if loaded else None, scenario.title, scenario.description)


def _state(state: str | int, states: list[str], in_quotes: set[str], where: str) -> str | int:
    """A whole number is a position, unless the file itself names a state by that number."""
    if isinstance(state, str):
        return composed(state)
    if str(state) in in_quotes and 0 <= state < len(states) and states[state] != str(state):
        raise InputError(
            f'{where} = {state} could be the state "{state}", or the one at position {state}, '
            f'"{states[state]}". Write the name in quotes.'
        )
    return str(state) if str(state) in states else state


def _network_table(scenario: ScenarioTable) -> Any:
    network = scenario.network
    if network is None or (isinstance(network, str) and network in NETWORKS):
        return None
    return NetworkTable(file=network) if isinstance(network, str) else network


def _load_network(scenario: ScenarioTable, files: _Files) -> LoadedNetwork | None:
    source = _network_table(scenario)
    try:
        if source is None:
            size = scenario.n_agents or 0
            edges = size * (size - 1) if scenario.network == "complete" else 0
            files.caps.check(size, edges)
            return None
        if source.file is None:
            return inline_network(source.nodes, source.ties or [], source.options(), files.caps)
        bare_word = isinstance(scenario.network, str) and not set(source.file) & set("./\\")
        if bare_word and not (files.folder and files.path(source.file).is_file()):
            raise InputError(
                f"{source.file!r:.60} is no built-in network and no file."
                f"{suggest(source.file.lower()[:100], NETWORKS)} "
                f"The names are {', '.join(NETWORKS)}."
            )
        settings = source.options() | asdict(files.caps)
        return files.read(source, lambda path: load_network(path, warn=files.warn, **settings))
    except InputError as error:
        raise InputError(f"network: {error}") from None


def _likelihood_file(scenario: ScenarioTable) -> LikelihoodFile | None:
    given = scenario.likelihoods
    if isinstance(given, str):
        return LikelihoodFile(file=given)
    settings = {key: value for key, value in (given or {}).items() if isinstance(value, str)}
    try:
        return validate(LikelihoodFile, settings) if settings else None
    except InputError as error:
        raise InputError(f"likelihoods: {error} An agent's entry is a table, not text.") from None


def _likelihoods(scenario: ScenarioTable, files: _Files) -> dict[str, Any] | None:
    if scenario.likelihoods is None:
        return None
    inline = {} if isinstance(scenario.likelihoods, str) else scenario.likelihoods
    entries: dict[str, Any] = {key: it for key, it in inline.items() if not isinstance(it, str)}
    if source := _likelihood_file(scenario):
        options = ReadOptions.checked(source.model_dump(exclude={"file"}))
        read = files.read(source, lambda path: read_likelihoods(path, options, files.caps))
        for key in entries.keys() & read.keys():
            raise InputError(f"likelihoods: {key!r} is given both here and in {source.file}.")
        return read | entries
    return entries

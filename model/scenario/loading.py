"""From a scenario to the keyword arguments of `SocialLearningModel`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...agents import RULES, Rule
from ...common.errors import InputError, number
from ...common.limits import MAX_STATES
from ...common.words import suggest
from ..arguments import DEFAULT_RULE
from ..files import LoadedNetwork, Question, ReadOptions, Report, load_network
from ..files.labels import composed
from ..files.options import Caps
from ..own_code import Code, CodeSource
from ..society.generators import NETWORKS
from ..society.labels import split_states
from ..society.options import OPTIONS
from .documents import read_toml, validate
from .likelihood_table import read_likelihoods
from .networks import in_scenario_words, inline_network
from .overriding import overridden
from .people import People, as_likelihood, in_state_order, named_states
from .schema import EventTable, LikelihoodFile, NetworkTable, ScenarioTable

LIKELIHOOD_KEYS = ("likelihoods", "true_likelihoods")
_PLAIN_KEYS = (
    "n_agents",
    "n_states",
    "n_experts",
    "accuracy",
    "delta",
    "rounds_per_step",
    "leap_factor",
)


@dataclass(frozen=True)
class Scenario:
    """A scenario that has been read.

    Attributes:
        arguments: The keyword arguments of `SocialLearningModel`.
        report: How the network was read, or None for a built-in network.
        title, description: As in the file.
        files: The scenario file, and the files that it names.
    """

    arguments: dict[str, Any]
    report: Report | None
    title: str
    description: str
    files: Sequence[Path] = ()


def open_scenario(
    path: str | os.PathLike[str],
    *,
    overrides: Mapping[str, Any] | None = None,
    code: CodeSource = None,
    warn: bool = True,
    **caps: int,
) -> Scenario:
    """Read a scenario file, and the files that it names. Their paths are relative to its folder.

    A scenario is a TOML file of up to 64 MiB. An unknown key is an error, and a key without effect
    gives a warning. In a table by agent, a key is an agent, a group or `everyone`. An agent's own
    entry comes before her group's, and that comes before `everyone`.

    >>> scenario = open_scenario("examples/fitting/class.toml")
    >>> scenario.title, scenario.arguments["n_agents"]
    ('Which urn?', 12)

    Args:
        path: The file.
        overrides: Arguments of the model that replace the file's. If `states` has the same names
            in another order, what the file says about a state follows its name. New names take
            the positions of the old ones.
        code: A Python file with the rules and agent classes that the scenario names.
        warn: Whether a network file without edges gives a warning.
        caps: `max_agents`, `max_edges` and `max_bytes`, as for `load_network`.
    """
    path = Path(path).expanduser()
    table = read_toml(path, Caps(**caps).max_bytes)
    overrides, code = overrides or {}, Code.of(code)
    if isinstance(rule := overrides.get("rule"), Rule) and rule.name not in RULES:
        code.rules[rule.name] = rule
    elif isinstance(rule, str):
        overrides = {**overrides, "rule": code.rule(rule)}
    try:
        if not table:
            raise InputError("the file is empty.")
        scenario = _build(table, _Files(path.parent, Caps(**caps), warn, {}), code)
        arguments = overridden(scenario.arguments, overrides, path.name)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    files = [path, *scenario_files(table, path.parent, code)]
    return replace(scenario, arguments=arguments, files=files)


def load_scenario(path: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
    r"""The keyword arguments of `SocialLearningModel` for a scenario file.

    The options are those of `open_scenario`.

    >>> _ = Path("ring.toml").write_text('network = "ring"\nn_agents = 5\nseed = 1\n')
    >>> sorted(load_scenario("ring.toml", overrides={"n_agents": 8}).items())
    [('n_agents', 8), ('network', 'ring'), ('rng', 1)]
    """
    return open_scenario(path, **options).arguments


def scenario_arguments(
    table: Mapping[str, Any],
    folder: Path | None,
    *,
    code: Code | None = None,
    cache: dict[Any, Any] | None = None,
    warn: bool = True,
    **caps: int,
) -> dict[str, Any]:
    """The model's arguments for a scenario that is given as a dict.

    The result can be pickled, and needs no files. Paths are relative to `folder`. If that is None,
    as for an upload, every path is refused. Calls that share a `cache` read each file once. The
    other arguments are those of `open_scenario`.

    >>> table = {"groups": {"shy": [0, 1]}, "self_confidence": {"shy": 0.1, "1": 0.3}}
    >>> scenario_arguments(table, None)
    {'self_confidence': {'0': 0.1, '1': 0.3}}
    """
    files = _Files(folder, Caps(**caps), warn, {} if cache is None else cache)
    return _build(table, files, code or Code()).arguments


def scenario_files(
    table: Mapping[str, Any], folder: Path | None, code: Code | None = None
) -> list[Path]:
    """The files that a scenario's table names."""
    scenario, files = checked_table(table, code or Code())[0], _Files(folder, Caps(), False, {})
    sources = [_network_table(each.network) for each in (scenario, *(scenario.events or ()))]
    sources += [_likelihood_file(scenario, key) for key in LIKELIHOOD_KEYS]
    return [files.path(source.file) for source in sources if source and source.file is not None]


def checked_table(table: Mapping[str, Any], code: Code) -> tuple[ScenarioTable, dict[str, Any]]:
    """The scenario, and apart from it the parameters of the user's rules."""
    parameters = {key: number(table[key], key) for key in table.keys() & code.parameters}
    rest = {key: value for key, value in table.items() if key not in parameters}
    if rest.keys() - ScenarioTable.model_fields.keys() and isinstance(rest.get("rule"), str):
        code.rule(rest["rule"])  # an unknown rule explains why its parameters are unknown
    return validate(ScenarioTable, rest), parameters


@dataclass(frozen=True)
class _Files:
    folder: Path | None
    caps: Caps
    warn: bool
    cache: dict[Any, Any]

    def path(self, name: str) -> Path:
        if self.folder is None:
            raise InputError(
                f"{name!r:.60} is read as the name of a file, but this scenario cannot name "
                "files. Write the ties and likelihoods in the scenario itself."
            )
        # A scenario written on Windows should open anywhere.
        return self.folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111

    def read[Content](self, source: Any, reader: Callable[[Path], Content]) -> Content:
        key = self.path(source.file), repr(source)
        if key not in self.cache:
            self.cache[key] = reader(key[0])
        content: Content = self.cache[key]
        return content


def _build(table: Mapping[str, Any], files: _Files, code: Code) -> Scenario:
    scenario, parameters = checked_table(table, code)
    arguments = {key: getattr(scenario, key) for key in _PLAIN_KEYS} | parameters
    loaded = _load_network(scenario.network, scenario.n_agents, files)
    people = People(scenario.groups, loaded.network.nodes if loaded else None)
    laws = {key: _likelihoods(scenario, key, files) for key in LIKELIHOOD_KEYS}
    states, in_quotes = _states(scenario, laws["likelihoods"])

    def changeable(part: ScenarioTable | EventTable) -> dict[str, Any]:
        """The keys that an event shares with the scenario, but for the network."""
        given = {"self_confidence": by_agent(part.self_confidence, "self_confidence")}
        if part.true_state is not None:
            given["true_state"] = _state(part.true_state, states, in_quotes, "true_state")
        if part.stubborn is not None:
            held = {
                key: _state(state, states, in_quotes, f"stubborn.{key}")
                for key, state in part.stubborn.items()
            }
            given["stubborn"] = people.spread(held, "stubborn")
        return given

    def by_agent(value: Any, key: str) -> Any:
        return people.spread(value, key) if isinstance(value, dict) else value

    def event(part: EventTable) -> dict[str, Any]:
        size = len(loaded.network.nodes) if loaded else scenario.n_agents
        later = _load_network(part.network, size, files, "events.network")
        network = later.network if later else part.network
        return _given({"round": part.round, "network": network} | changeable(part))

    for key, law in laws.items():
        if law is not None:
            tables = {who: as_likelihood(it, states, f"{key}.{who}") for who, it in law.items()}
            arguments[key] = people.spread(tables, key)
    if scenario.priors is not None:
        priors = {
            key: in_state_order(given, states, f"priors.{key}")
            for key, given in scenario.priors.items()
        }
        arguments["priors"] = people.spread(priors, "priors")
    if isinstance(classes := by_agent(scenario.agent_class, "agent_class"), dict):
        arguments["agent_class"] = {node: code.agent_class(name) for node, name in classes.items()}
    elif classes is not None:
        arguments["agent_class"] = code.agent_class(classes)
    if scenario.rule is not None or scenario.delta is not None:
        # With a rule named, delta is kept for whoever goes on to choose the one that reads it.
        arguments["rule"] = code.rule(DEFAULT_RULE if scenario.rule is None else scenario.rule)
    arguments |= {name: by_agent(getattr(scenario, name), name) for name in OPTIONS}
    arguments |= changeable(scenario) | {
        "network": loaded.network if loaded else scenario.network,
        "states": states or None,
        "rng": scenario.seed,
        "events": [event(part) for part in scenario.events or ()] or None,
    }
    report = loaded.report if loaded else None
    return Scenario(_given(arguments), report, scenario.title, scenario.description)


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if value is not None}


def _states(
    scenario: ScenarioTable, likelihoods: dict[str, Any] | None
) -> tuple[list[str], set[str]]:
    """Their names, and those of them that the file lists as text."""
    listed = split_states(scenario.states)
    states = [composed(state).strip() for state in listed] if scenario.states else []
    if not states and likelihoods:
        states = next(filter(None, map(named_states, likelihoods.values())), [])
        if all(state.isdecimal() and len(state) < 9 for state in states):
            states.sort(key=int)
        elif scenario.true_state is None:
            raise InputError(f"true_state is needed: say which of {states!r:.100} is true.")
    if len(states) > MAX_STATES:
        raise InputError(f"the scenario has {len(states):,} states; the limit is {MAX_STATES:,}.")
    return states, {composed(state).strip() for state in listed if isinstance(state, str)}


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


def _network_table(network: Any) -> Any:
    if network is None or (isinstance(network, str) and network in NETWORKS):
        return None
    return NetworkTable(file=network) if isinstance(network, str) else network


def _load_network(
    network: Any, n_agents: int | None, files: _Files, table: str = "network"
) -> LoadedNetwork | None:
    source = _network_table(network)
    try:
        if source is None:
            size = n_agents or 0
            edges = size * (size - 1) if network == "complete" else 0
            files.caps.check(size, edges)
            return None
        if source.file is None:
            return inline_network(source.nodes, source.ties or [], source.options(), files.caps)
        bare_word = isinstance(network, str) and not set(source.file) & set("./\\")
        if bare_word and not (files.folder and files.path(source.file).is_file()):
            raise InputError(
                f"{source.file!r:.60} is not a built-in network or a "
                f"file.{suggest(source.file.lower()[:100], NETWORKS)} The built-in networks are "
                f"{', '.join(NETWORKS)}."
            )
        settings = source.options() | asdict(files.caps)
        return files.read(source, lambda path: load_network(path, warn=files.warn, **settings))
    except InputError as error:
        text = str(error)
        if isinstance(error, Question):
            text = in_scenario_words(error, source.file, source.options(), table)
        raise InputError(f"network: {text}") from None


def _likelihood_file(scenario: ScenarioTable, section: str) -> LikelihoodFile | None:
    given = getattr(scenario, section)
    if isinstance(given, str):
        return LikelihoodFile(file=given)
    settings = {key: value for key, value in (given or {}).items() if isinstance(value, str)}
    try:
        return validate(LikelihoodFile, settings) if settings else None
    except InputError as error:
        raise InputError(
            f"{section}: {error} An agent's entry must be a table, not text."
        ) from None


def _likelihoods(scenario: ScenarioTable, section: str, files: _Files) -> dict[str, Any] | None:
    if (given := getattr(scenario, section)) is None:
        return None
    inline = {} if isinstance(given, str) else given
    entries: dict[str, Any] = {key: it for key, it in inline.items() if not isinstance(it, str)}
    if source := _likelihood_file(scenario, section):
        options = ReadOptions.checked(source.model_dump(exclude={"file"}))
        read = files.read(source, lambda path: read_likelihoods(path, options, files.caps))
        for key in entries.keys() & read.keys():
            raise InputError(
                f"{section}: {key!r} is given both here and in {source.file}. Keep only one of "
                "them."
            )
        return read | entries
    return entries

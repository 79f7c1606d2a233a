"""From a tab's settings to its models."""

import copy
import string
import warnings
from typing import Any

from ...agents import RULES, Gaussian, Rule
from ...agents.rules import find_rule
from ...common.errors import InputError
from ...model import NETWORKS, AssumptionWarning, SocialLearningModel
from ...model.arguments import is_generated, without_unused
from ...model.society.labels import split_states
from .editing import edited_arguments
from .limits import Limits
from .own_society import Source
from .settings import MAX_SEED, OWN, Settings

# The page shows the diagnosis itself.
warnings.filterwarnings("ignore", category=AssumptionWarning, module=__package__)


def own_settings(source: Source) -> Settings:
    """The settings that leave `source` as it is."""
    given = source.arguments
    seed, states, truth = given.get("rng"), given.get("states"), given.get("true_state", 0)
    names = split_states(states)
    if seed is None:
        seed = 1
    return Settings.parse(
        {key: given[key] for key in ("n_agents", "n_experts", "accuracy") if key in given}
        | {
            "network": OWN,
            "n_states": given.get("n_states"),
            "self_confidence": None,
            "true_state": list(names).index(truth) if names and truth in names else truth,
            "rule": find_rule(given.get("rule", "belief-samples")).name,
            "seed": seed if seed <= MAX_SEED else None,
        }
    )


def fixed_settings(settings: Settings, source: Source | None) -> list[str]:
    """Those that the chosen network or scenario leaves no say in."""
    given = _given(settings, source)
    network = given["network"]
    is_fixed = {
        "n_agents": not is_generated(network),
        "n_states": any(given.get(key) for key in ("likelihoods", "states", "priors", "stubborn")),
        "n_experts": given.get("likelihoods") is not None,
    }
    return [name for name, fixed in is_fixed.items() if fixed]


def build_models(
    settings: Settings, source: Source | None, limits: Limits
) -> list[SocialLearningModel]:
    """A model for the rule, and one for the rule to compare with. They see the same signals."""
    arguments = _arguments(settings, source, limits)
    first: SocialLearningModel
    if source and source.model and settings == own_settings(source):
        first = copy.deepcopy(source.model)
    else:
        first = _build(arguments, _rule(settings.rule, source))
    limits.check(first.society)
    if edits := edited_arguments(first.society, settings):
        arguments |= edits
        first = _build(arguments, first.rule)
        limits.check(first.society)
    if settings.versus is None:
        return [first]
    return [first, _build(arguments, _rule(settings.versus, source))]


def _build(arguments: dict[str, Any], rule: Rule) -> SocialLearningModel:
    """The sandbox keeps a value for every control, whether or not this society uses it."""
    return SocialLearningModel(**without_unused(arguments | {"rule": rule}))


def _given(settings: Settings, source: Source | None) -> dict[str, Any]:
    if settings.network == OWN and source:
        return {"network": Settings().network} | source.arguments
    # Anything else would be taken for a path.
    if settings.network not in NETWORKS:
        raise InputError(f"The network must be one of {', '.join(NETWORKS)}.")
    return {"network": settings.network}


def _arguments(settings: Settings, source: Source | None, limits: Limits) -> dict[str, Any]:
    fixed = fixed_settings(settings, source)
    chosen = {
        "n_agents": settings.n_agents,
        "n_states": settings.n_states,
        "n_experts": settings.n_experts,
        "accuracy": settings.accuracy,
        "self_confidence": settings.self_confidence,
        "true_state": settings.true_state,
        "rng": settings.seed,
    }
    arguments: dict[str, Any] = (
        {"rng": 1}
        | _given(settings, source)
        | {key: value for key, value in chosen.items() if value is not None and key not in fixed}
        | {"threads": 1, "leap_factor": None, "collect_agents": False}
    )
    arguments.pop("rule", None)

    # Sizes are checked before anything is built.
    network = arguments["network"]
    if "n_agents" not in fixed:
        n = settings.n_agents
        limits.check_size(n, n * (n - 1) if network == "complete" else 0)
    limits.check_size(0, n_states=_count_states(arguments))
    if "n_states" not in fixed:
        arguments["states"] = list(string.ascii_uppercase[: arguments.get("n_states") or 3])
    return arguments


def _count_states(arguments: dict[str, Any]) -> int:
    """The most that any argument speaks of."""
    states, likelihoods = arguments.get("states") or (), arguments.get("likelihoods")
    tables = likelihoods.values() if isinstance(likelihoods, dict) else ()
    return max(
        arguments.get("n_states") or 0,
        len(split_states(states)),
        *(len(table.means if isinstance(table, Gaussian) else table) for table in tables),
    )


def _rule(name: str, source: Source | None) -> Rule:
    own = source.arguments.get("rule") if source else None
    return own if isinstance(own, Rule) and own.name == name else find_rule(name)


def own_rule(source: Source | None) -> str | None:
    """The name of a rule that the user wrote."""
    name = own_settings(source).rule if source else None
    return None if name in RULES else name

"""From a tab's settings to its models."""

import copy
import string
import warnings
from typing import Any

from ...agents import RULES, Gaussian, Rule
from ...agents.rules import find_rule
from ...common.errors import InputError
from ...common.words import quote
from ...model import NETWORKS, AssumptionWarning, SocialLearningModel, Society
from ...model.arguments import DEFAULT_RULE, is_generated, parameters_of, without_unused
from ...model.own_code import Code
from ...model.society.building import state_names
from ...model.society.labels import split_states, state_index
from ...model.society.options import OPTIONS
from .editing import edited_arguments
from .limits import Limits
from .own_society import Source
from .settings import MAX_SEED, OWN, UPLOAD, Settings
from .uploads import Uploads

# The page shows the diagnosis itself.
warnings.filterwarnings("ignore", category=AssumptionWarning, module=__package__)

UNEDITED: dict[str, Any] = {"ties": [], "made_expert": {}, "made_stubborn": {}, "events": []}


def own_settings(source: Source) -> Settings:
    """The settings that leave `source` as it is."""
    given = source.arguments
    seed = 1 if given.get("rng") is None else given["rng"]
    numbered = tuple(map(str, range(_count_states(given) or 3)))
    names = state_names(given.get("states")) or numbered
    return Settings.parse(
        {key: given[key] for key in ("n_agents", "n_experts", "accuracy") if key in given}
        | {
            "network": OWN,
            "n_states": given.get("n_states"),
            "self_confidence": None,
            "true_state": state_index(given.get("true_state", 0), names, "true_state"),
            "rule": find_rule(given.get("rule", "belief-samples")).name,
            "versus": source.view.versus,
            "parameters": source.view.parameters,
            "seed": seed if seed <= MAX_SEED else None,
        }
    )


class Builder:
    """`own` is what the page was started on."""

    def __init__(self, own: Source | None, limits: Limits) -> None:
        self.own, self.limits = own, limits
        self.uploads = Uploads(limits, own.code if own else Code())
        self._unedited: tuple[Settings, Society] | None = None

    @property
    def rules(self) -> dict[str, Rule]:
        return RULES | (self.own.code.rules if self.own else {})

    def source(self, settings: Settings) -> Source:
        if settings.network == OWN and self.own:
            return self.own
        if settings.network == UPLOAD and settings.file:
            return self.uploads.source(settings.file)
        # Anything else would be taken for a path.
        if settings.network not in NETWORKS:
            raise InputError(f"The network must be one of {', '.join(NETWORKS)}.")
        return Source(settings.network, {"network": settings.network})

    def fixed(self, settings: Settings) -> list[str]:
        """The settings that the chosen network or scenario leaves no say in."""
        given = self.source(settings).arguments
        is_fixed = {
            "n_agents": not is_generated(given.get("network")),
            "n_states": any(map(given.get, ("likelihoods", "states", "priors", "stubborn"))),
            "n_experts": given.get("likelihoods") is not None,
        }
        return [name for name, fixed in is_fixed.items() if fixed]

    def unedited(self, settings: Settings) -> Society:
        """Under the paper's rule, which honours every option and needs no compiling to build."""
        plain = settings.changed(**UNEDITED, rule=DEFAULT_RULE, versus=None)
        if self._unedited is None or self._unedited[0] != plain:
            arguments = self._arguments(plain) | {"agent_class": None}
            self._unedited = plain, self._build(arguments, DEFAULT_RULE).society
        return self._unedited[1]

    def with_flips(self, settings: Settings) -> SocialLearningModel:
        """The first rule's model at round 0, with the flips among its own events."""
        arguments = self._edited_arguments(settings)
        events = [*arguments.get("events", ()), *map(dict, settings.events)]
        return self._build(arguments | {"events": events}, settings.rule)

    def models(self, settings: Settings) -> list[SocialLearningModel]:
        """One for the rule, and one for the rule to compare with. They see the same signals."""
        arguments = self._edited_arguments(settings)
        models = [self._build(arguments, rule) for rule in settings.rules]
        source = self.source(settings)
        if source.model and settings.changed(events=[], file=None) == own_settings(source):
            models[0] = copy.deepcopy(source.model)
        return models

    def _build(self, arguments: dict[str, Any], rule: str) -> SocialLearningModel:
        """The sandbox keeps a value for every control, whether or not this society uses it."""
        chosen = {"rule": self.rules.get(rule, rule)}
        model = SocialLearningModel(**without_unused(arguments | chosen))
        self.limits.check(model.society)
        for event in model.events_to_come:
            if "network" in event.changes:
                self.limits.check_size(0, event.changes["network"].adjacency.nnz)
        return model

    def _edited_arguments(self, settings: Settings) -> dict[str, Any]:
        return self._arguments(settings) | edited_arguments(self.unedited(settings), settings)

    def _arguments(self, settings: Settings) -> dict[str, Any]:
        fixed = self.fixed(settings)
        chosen = {
            "n_agents": settings.n_agents,
            "n_states": settings.n_states,
            "n_experts": settings.n_experts,
            "accuracy": settings.accuracy,
            "self_confidence": settings.self_confidence,
            "true_state": settings.true_state,
            "rng": settings.seed,
            **{key: float(it) for key in OPTIONS if (it := getattr(settings, key)) is not None},
            **settings.parameters,
        }
        known = (
            {name for rule in self.rules.values() for name in parameters_of(rule)}
            if settings.parameters
            else set()
        )
        for name in settings.parameters.keys() - known:
            raise InputError(f"No rule here has a parameter {quote(name)}.")
        arguments: dict[str, Any] = (
            {"rng": 1}
            | self.source(settings).arguments
            | {key: it for key, it in chosen.items() if it is not None and key not in fixed}
            | {"threads": 1, "leap_factor": None, "collect_agents": False}
        )
        # Sizes are checked before anything is built.
        if "n_agents" not in fixed:
            n = settings.n_agents
            self.limits.check_size(n, n * (n - 1) if arguments["network"] == "complete" else 0)
        self.limits.check_size(0, n_states=_count_states(arguments))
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

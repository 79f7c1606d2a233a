"""The log of the chance that a rule gives to each scored declaration."""

import dataclasses
import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..agents import Rule
from ..agents.prepared_rule import prepare
from ..common.arrays import Floats
from ..common.errors import InputError
from ..model.arguments import rule_parameters
from ..model.engine.engine import Engine
from ..model.engine.replay import Record, Replay
from ..model.honouring import check_rule, why_not
from ..model.society.society import Society
from ..model.society.trust import weigh
from .parameters import Parameter

# A chance of 0 counts as this while searching, so that fewer such declarations are better.
LEAST_CHANCE = 1e-300
IMPOSSIBLE = math.log(2 * LEAST_CHANCE)


class Likelihood:
    def __init__(
        self,
        rule: Rule,
        society: Society,
        given: Mapping[str, object],
        record: Record,
        free: Sequence[Parameter],
    ) -> None:
        """`given` has values for the rule's own parameters. Those that are `free` vary."""
        self.free, self.names = free, [parameter.name for parameter in free]
        self.least = np.array([parameter.least for parameter in free], float)
        self.most = np.array([parameter.most for parameter in free], float)
        society = _as_replayed(society, rule, self.names)
        parameters = rule_parameters(rule, given)
        engine = Engine(society, rule, parameters, seed=0, threads=1)
        check_rule(engine.prepared, society)
        self._minds, self._delta = engine.minds, parameters["delta"]
        self._own = engine.prepared.own_parameters
        self._shares, self._hears_nobody = society.trust.data.copy(), society.self_confidence
        self._replay = Replay(engine, record)
        self._listens = np.diff(society.trust.indptr) > 0
        self.size = self._replay.n_scored
        self._latest: tuple[list[float], Floats] | None = None

    def __call__(self, values: Floats) -> Floats:
        """By scored declaration."""
        listed = values.tolist()
        if self._latest is None or self._latest[0] != listed:
            self._set_all(listed)
            chances = self._replay.chances(self._delta)
            np.maximum(chances, LEAST_CHANCE, out=chances)
            self._latest = listed, np.log(chances, out=chances)
        return self._latest[1]

    def score_gaps(self, values: Floats) -> Floats:
        self._set_all(values.tolist())
        return self._replay.score_gaps(self._delta)

    def chances(self, values: Floats) -> Floats:
        """(scored declarations, states): the speaker's chance of declaring each state."""
        self._set_all(values.tolist())
        return self._replay.chances_of_states(self._delta)

    def fixed(self, name: str) -> Floats:
        """The different values that people have for a parameter that is not free."""
        minds = self._minds
        if name == "self_confidence":
            return np.unique(minds.self_confidence[self._listens] if self._listens.any() else [1.0])
        if name == "delta":
            return np.array([self._delta])
        if name in self._own:
            return minds.parameters[[self._own.index(name)]]
        return np.unique(getattr(minds.talk, name))

    def _set_all(self, values: list[float]) -> None:
        for name, value in zip(self.names, values, strict=True):
            self._set(name, value)

    def _set(self, name: str, value: float) -> None:
        minds = self._minds
        if name == "self_confidence":
            value = min(value, 1 - 1e-13)  # her ties stay, so they must keep some weight
            np.maximum(self._hears_nobody, value, out=minds.self_confidence)
            np.multiply(self._shares, 1 - value, out=minds.trust)
        elif name == "delta":
            self._delta = value
        elif name in self._own:
            minds.parameters[self._own.index(name)] = value
        else:
            getattr(minds.talk, name)[:] = value


def check_can_be_fitted(rule: Rule) -> None:
    habits = prepare(rule).habits
    if habits.declare:
        raise InputError(
            f"The rule {rule.name!r} has its own declare function, so the probability of a "
            "declaration is unknown. To fit the rule, let its update function put those "
            "probabilities in score, and leave declare out."
        )
    if habits.reads({"seeds"}):
        raise InputError(
            f"The rule {rule.name!r} draws random numbers that the data does not record, "
            "so it cannot be fitted."
        )


def _as_replayed(society: Society, rule: Rule, free: Sequence[str]) -> Society:
    """With an array for each option that will vary, and without those that the rule lacks."""
    habits = prepare(rule).habits
    # Sharpness is always there, so that a rule is compiled once whatever is free.
    options = {"sharpness": society.option("sharpness")}
    for name in ("sharpness", "lapse", "forgetting"):
        if name in free:
            options[name] = np.zeros(society.n_agents)
        elif name in society.options and not why_not(habits, name):
            options[name] = society.options[name]
    own, trust = society.self_confidence, society.trust
    if "self_confidence" in free:
        own, trust = weigh(society.network, np.zeros(society.n_agents))
    return dataclasses.replace(society, options=options, self_confidence=own, trust=trust)

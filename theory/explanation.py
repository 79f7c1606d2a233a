"""A society in plain words."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..agents.rules import is_built_in
from ..common.arrays import Flags, Floats
from ..common.limits import MAX_ROUND
from ..common.probabilities import TARGET
from ..common.words import counted, some_of
from ..model import SocialLearningModel
from ..model.society.diagnosis import diagnose
from .forecasting import RATES, why_no_forecast
from .guarantee import guaranteed_exponents
from .new_expert import NewExpert, best_new_expert
from .parts import Parts
from .phrases import from_log, round_from_log10
from .power_laws import Exponents, exponents
from .rates import NEVER_SURE, adaptive_log_ratios, expert_rates
from .waiting import log10_rounds_to_learn
from .walks import positive_exp


@dataclass(frozen=True)
class Slowest:
    """The learner with the smallest exponent, and the wrong state that she rejects most slowly."""

    index: int
    node: Hashable
    state: str
    log_exponent: float

    @property
    def exponent(self) -> float:
        return float(positive_exp(np.array(self.log_exponent)))


class Explanation:
    """What theory says about a model, as the model was when `explain` was called.

    Print it to read the answers as sentences. Each answer is computed when it is first used.
    `cannot_learn`, `ends_wrong` and `slowest` are quick. The rest can take seconds in a society of
    100,000.
    """

    def __init__(self, model: SocialLearningModel) -> None:
        self._society = model.final_society()
        self._diagnosis = diagnose(self._society)
        self._last_event = model.events_to_come[-1].round if model.events_to_come else None
        # What sets this model apart from the paper's, besides its rule and stubborn agents.
        self._extras = [
            *self._society.options,
            *["true_likelihoods"] * bool(self._society.true_likelihoods),
            *["events"] * bool(model.events_to_come),
        ]
        self._rule, self._delta = model.rule.name, model.delta
        self._no_forecast = why_no_forecast(model)
        is_stock = is_built_in(model.rule) and not model.has_custom_agents
        self._stock_rule = self._rule if is_stock else ""
        self._is_papers = self._rule == "belief-samples" and not self._no_forecast
        self._run = model.round, model.counts, model.log_private_beliefs
        self._free = self._society.stubborn < 0

    def __str__(self) -> str:
        return "\n".join(self.sentences())

    def sentences(self, brief: bool = False) -> list[str]:
        """A short paragraph for each answer. `brief` leaves out `log10_rounds` and `new_expert`."""
        said = [self._on_the_theorem(), *self._on_who_learns(), self._on_speed()]
        if not brief:
            said += [self._on_the_wait(), self._on_a_new_expert()]
        return [sentence for sentence in said if sentence]

    @property
    def theorem_applies(self) -> bool:
        """Whether the model is the paper's, and meets the assumptions of its Theorem 1."""
        return self._is_papers and self._diagnosis.theorem_applies and not self._extras

    @cached_property
    def cannot_learn(self) -> Flags:
        """By agent: whether some wrong state is never ruled out. It includes `ends_wrong`."""
        if self._is_papers and not self._free.all():
            return ~self._exponents.learns
        if self._stock_rule in NEVER_SURE:
            return NEVER_SURE[self._stock_rule](self._society)
        if self._rates is not None:
            return np.asarray((self._rates == 0).any(axis=1))
        return self._diagnosis.cannot_learn

    @cached_property
    def ends_wrong(self) -> Flags:
        """By agent: whether her belief in the truth is known to go to 0."""
        held = self._society.stubborn
        holds_wrong = ~self._free & (held != self._society.true_state)
        if self._is_papers and holds_wrong.any():
            return np.asarray((self._exponents.sign < 0).any(axis=1))
        return np.asarray(holds_wrong)

    @cached_property
    def slowest(self) -> Slowest | None:
        """The `node`, `state` and `exponent` of the learner with the smallest exponent.

        It is None under another rule, or if nobody learns by listening.
        """
        if not self._is_papers:
            return None
        return self._slowest_of(self._exponents)

    @cached_property
    def log10_rounds(self) -> float | None:
        """log10 of the round by which all who learn reach 99%, or None if there is no estimate.

        We follow the rule from the model's present round, with each random draw replaced by its
        mean. So the estimate allows for priors, weak experts and a change of the truth. Beyond
        round 10^18 the odds continue at the forecast exponents, and the true round can be much
        later. `python benchmarks/theory.py` compares the estimate with simulations.
        """
        if not self._is_papers or self._extras or not (self._free & ~self.cannot_learn).any():
            return None
        return log10_rounds_to_learn(self._society, self._exponents, *self._run)

    @cached_property
    def new_expert(self) -> NewExpert | None:
        """The agent whom it helps most to make an expert on every wrong state, as its `node`.

        She lets the most agents learn or, if that number cannot rise, raises the smallest exponent
        most. Every agent is tried if agents^3 * wrong states <= 4e9, which is about 1,200 agents
        with three states. That ranking ignores the coupling of states by stubborn agents. In a
        larger society only a shortlist is tried, and `tried_everyone` is False: the agent who is
        listened to most, the slowest, and one in the middle of those far from experts. It can miss
        the best agent, most of all on a grid. The gain that is reported is exact.
        """
        if not self._is_papers:
            return None
        return best_new_expert(self._society, self._diagnosis.experts, self._exponents)

    @cached_property
    def _exponents(self) -> Exponents:
        return exponents(self._society)

    @cached_property
    def _rates(self) -> Floats | None:
        """By agent and wrong state, for another rule that has them."""
        if self._no_forecast or self._rule not in RATES:
            return None
        return RATES[self._rule](self._society)[:, self._society.wrong_states]

    def _slowest_of(self, forecast: Exponents) -> Slowest | None:
        society = self._society
        listening = ~self._diagnosis.experts & (forecast.learns & self._free)[:, None]
        listening[:, society.true_state] = False
        if not listening.any():
            return None
        # Rounded, so that the first of several equals is named on every machine.
        sizes = np.where(listening, forecast.log_size.round(9), np.inf)
        i, state = divmod(int(sizes.argmin()), society.n_states)
        return Slowest(i, society.nodes[i], society.states[state], forecast.log_size.item(i, state))

    def _names(self, who: Flags) -> str:
        return some_of([self._society.nodes[i] for i in np.flatnonzero(who).tolist()])

    def _on_the_theorem(self) -> str:
        if self.theorem_applies:
            return (
                "The theorem applies: the network is strongly connected and each wrong state has "
                "an expert, so every agent learns the truth with probability 1."
            )
        # The diagnosis ends with who cannot learn, of which there is more to say here.
        reasons = self._diagnosis.problems[:-1]
        if not self._free.all():
            reasons.append(f"The society has {counted((~self._free).sum(), 'stubborn agent')}.")
        if self._extras:
            reasons.append(f"The paper's model has no {some_of(self._extras, show=str)}.")
        if self._last_event is not None:
            reasons.append(f"The rest describes the society after round {self._last_event:,}.")
        if self._stock_rule != "belief-samples":
            reasons.insert(
                0, "It covers only the built-in 'belief-samples' rule with the built-in agents."
            )
        return " ".join(["The theorem does not apply.", *reasons])

    def _on_who_learns(self) -> list[str]:
        if self.theorem_applies:
            return []
        failing, free = self.cannot_learn & self._free, self._free
        if self._stock_rule in NEVER_SURE:
            never = f"{counted(failing.sum(), 'agent')} will never be sure of the truth"
            return [f"Under {self._rule!r}, {never}: {self._names(failing)}."] * bool(failing.any())
        agents = counted(free.sum(), "agent" if free.all() else "other agent")
        known = self._is_papers or self._rates is not None
        verb = (
            "are forecast to learn the truth"
            if known
            else "have a path to an expert on every wrong state"
        )
        said = [f"Of the {agents}, {(free & ~failing).sum():,} {verb}."]
        if not failing.any():
            said = [f"However, all {agents} {verb}."] if self._is_papers and free.any() else []
        misled = self.ends_wrong & free
        cut_off = failing & ~misled & self._diagnosis.cannot_learn
        for who, why in [
            (misled, "will become sure of a wrong state, because of stubborn agents"),
            *self._why_cut_off(cut_off),
            (failing & ~misled & ~cut_off, self._why_undecided()),
        ]:
            if who.any():
                said.append(f"{counted(who.sum(), 'agent')} {why}: {self._names(who)}.")
        if partial := (cut_off & self._diagnosis.experts.any(axis=1)).sum():
            said.append(
                f"That includes {counted(partial, 'expert')} on some of the wrong states, but not "
                "on all."
            )
        return said

    def _why_cut_off(self, cut_off: Flags) -> list[tuple[Flags, str]]:
        if self._diagnosis.undetected or not self._free.all() or not cut_off.any():
            return [(cut_off, "with no path to an expert on some wrong state will never learn")]
        parts = Parts.of(self._society.trust)
        closed, alone = parts.closed[parts.part], parts.size[parts.part] == 1
        return [
            (cut_off & closed & alone, "with nobody to listen to will never learn"),
            (
                cut_off & closed & ~alone,
                "in a closed group that lacks an expert on some wrong state will never learn",
            ),
            (
                cut_off & ~closed,
                "whose neighbours have no path to an expert on some wrong state will never learn",
            ),
        ]

    def _why_undecided(self) -> str:
        if self._is_papers:
            return "will stay undecided, because the influences for and against the truth are equal"
        if self._rule == "isolated":
            return "will never learn from signals alone"
        return (
            "will never be sure, because the closed groups that they listen to lack the necessary "
            "experts"
        )

    def _on_speed(self) -> str:
        society = self._society
        if self._no_forecast:
            return self._no_forecast
        if self._rule == "adaptive":
            ratios = adaptive_log_ratios(society, self._delta)[:, society.wrong_states]
            return (
                "Under 'adaptive' nobody becomes certain. In the long run, the mean log-odds of "
                f"the truth against a wrong state are between {ratios.min():.3g} and "
                f"{ratios.max():.3g}."
            )
        if (self.cannot_learn | ~self._free).all():
            return ""
        if (slowest := self.slowest) is None:
            rates = self._rates
            if rates is None:
                rates = expert_rates(society)[:, society.wrong_states]
            rate = rates[self._free & ~self.cannot_learn].min()
            return (
                f"Under {self._rule!r}, the agents who learn do so exponentially. The slowest "
                f"belief in a wrong state falls as exp(-{rate:.3g} t)."
            )
        hops = self._diagnosis.distance[:, society.state_index(slowest.state)]
        source = "an expert" if self._free.all() else "a source of the truth"
        said = (
            f"The slowest learner is agent {slowest.node!r}. She is "
            f"{counted(int(hops[slowest.index]), 'edge')} away from {source} on state "
            f"{slowest.state!r}. We forecast that her belief in that state falls as "
            f"t^-{from_log(slowest.log_exponent)}"
        )
        if self.theorem_applies:
            proved = guaranteed_exponents(society.trust, hops)[slowest.index]
            if proved > np.finfo(float).tiny:
                said += f"; the paper proves t^-{proved:.2g}"
        return said + "."

    def _on_the_wait(self) -> str:
        if self._is_papers and self._extras:
            return (
                "We have no estimate of how long this society takes to learn. To find out, "
                "simulate it with a leap."
            )
        if (wait := self.log10_rounds) is None:
            return ""
        who = "All agents who learn" if (self.cannot_learn & self._free).any() else "All agents"
        if self._run[0] and wait <= math.log10(self._run[0]):
            return f"{who} already have a belief of at least {TARGET:.0%} in the truth."
        when = f"by about round {round_from_log10(wait)}"
        if wait > math.log10(MAX_ROUND):
            when = f"only by round {round_from_log10(wait)} or later, which no run can reach"
        return f"{who} should have a belief of {TARGET:.0%} in the truth {when}."

    def _on_a_new_expert(self) -> str:
        if (best := self.new_expert) is None:
            none = (
                "We found no single agent who would help all of the slowest learners by becoming "
                "an expert."
            )
            return none if self.slowest else ""
        among = "" if best.tried_everyone else " on a shortlist"
        opening = f"The best agent{among} to make an expert on every wrong state is {best.node!r}"
        if gained := int(best.exponents.learns.sum() - self._exponents.learns.sum()):
            return f"{opening}: {counted(gained, 'more agent')} would learn."
        old, new = (r.log_size[r.learns].min() for r in (self._exponents, best.exponents))
        return (
            f"{opening}: the smallest exponent would rise from {from_log(old)} to {from_log(new)}."
        )


def explain(model: SocialLearningModel) -> Explanation:
    """Say whether the theorem applies, who learns, how long it takes, and what would help.

    Nothing is simulated. A closed group is a strongly connected set of agents who listen to nobody
    outside it. All agents learn if and only if each closed group has an expert on each wrong state.

    >>> expert = {0: [[0.7, 0.3], [0.3, 0.7]]}
    >>> answers = explain(SocialLearningModel("ring", 4, likelihoods=expert, self_confidence=0.5))
    >>> answers.theorem_applies, answers.slowest.node, round(answers.slowest.exponent, 3)
    (True, 3, 0.125)
    """
    return Explanation(model)

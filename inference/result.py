"""What a fit found, as tables, as words and as a society to simulate."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..agents.prepared_rule import prepare
from ..common.arrays import Integers
from ..common.atomic import replacing
from ..common.errors import InputError
from ..common.words import some_of
from ..model import AssumptionWarning, SocialLearningModel, Society
from ..model.arguments import without_unused
from ..model.honouring import why_not
from ..model.scenario import scenario_text
from ..model.society.options import OPTIONS
from . import wording
from .comparing import by_person, is_clearly_better
from .evidence import contradicts_signals, favoured_states
from .one_rule import FittedRule
from .predicting import shares
from .sample import Sample
from .uncertainty import NO_EFFECT, Estimate


class Fit:
    """The result of `fit`. Printing it gives one table and the conclusion.

    Its tables list the rules by AIC = 2 (number of parameters - log-likelihood), lowest first.

    >>> from belief_samples.inference import fit
    >>> data, scenario = "examples/fitting/rounds.csv", "examples/fitting/class.toml"
    >>> result = fit(data, scenario=scenario, rules=["isolated", "belief-samples"])
    >>> result.best, result.comparison["n"].tolist()  # 12 simulated people, and 20 rounds
    ('belief-samples', [240, 240])
    """

    def __init__(
        self,
        fitted: Sequence[FittedRule],
        sample: Sample,
        society: Society,
        arguments: Mapping[str, Any],
    ) -> None:
        # Rules that fit alike up to rounding stay in the order in which they were given.
        self._fitted = sorted(fitted, key=lambda each: round(each.aic, 4))
        self._sample, self._society, self._arguments = sample, society, arguments

    @property
    def best(self) -> str:
        """The name of the rule with the lowest AIC. `comparison` says whether its lead is clear."""
        return self._fitted[0].rule.name

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """A row for each rule and parameter: estimate, std_error, low and high (95%), and note.

        The note says why a number is missing:
            no effect: The likelihood does not depend on the parameter. AIC does not count it.
            not determined: The interval covers 90% or more of the parameter's range.
            one-sided: There is only a least or a greatest value.
            on a bound: The best value is at the end of its range, so there is no standard error.
            acts in steps: A range of values fits equally well, as for the weights of a majority.
            irregular peak: The likelihood has a ridge or a corner, so there is no standard error.
            stopped by a limit: The result depends on where the search for sharpness, or for a
                rule's own parameter, had to stop. An end that the data does not give is infinite.
        """
        rows = [(each.rule.name, *found) for each in self._fitted for found in each.estimates]
        return pd.DataFrame(rows, columns=["rule", *Estimate._fields])

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """By rule: log_likelihood, n, aic, held_out_log_likelihood, n_parameters, clearly_worse.

        A rule is clearly worse if the best rule leads by 4 or more in AIC, without credit for fewer
        parameters, and the lead passes Vuong's test at 5%. The units of the test are people, or
        groups with `cluster`. Some rules contain others: at self-confidence 1, the rules that
        average are the same as `isolated`.
        """
        return pd.DataFrame(
            {
                "rule": each.rule.name,
                "log_likelihood": each.terms.sum(),
                "n": self._sample.size,
                "aic": each.aic,
                "held_out_log_likelihood": each.held_out,
                "n_parameters": each.n_parameters,
                "clearly_worse": each.rule.name not in self._contenders,
            }
            for each in self._fitted
        )

    @cached_property
    def _contenders(self) -> list[str]:
        best, *others = self._fitted
        units = self._sample.units(self._sample.is_clustered)
        return [self.best] + [
            each.rule.name
            for each in others
            if not is_clearly_better(best, each.terms, each.n_parameters, units)
        ]

    @cached_property
    def people(self) -> pd.DataFrame:
        """For each person, the rule under which her declarations are most likely.

        She gets no parameters of her own: each rule keeps its estimates for everyone. With several
        rules, the choice is `clear` if her declarations are 20 times as likely as under the
        `runner_up`.
        """
        return by_person(self._fitted, self._sample, self._society.nodes)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """By rule, round and state: the `observed` and `predicted` shares of `n` declarations.

        A prediction uses the recorded signals, and the recorded declarations of earlier rounds.
        `std_dev` is the standard deviation of the observed share if the rule is true.
        """
        record, tables = self._sample.record, []
        for each in self._fitted:
            chances = each.chances()
            by_state = [
                shares(record, chances, np.full(len(chances), k)).assign(state=state)
                for k, state in enumerate(self._society.states)
            ]
            tables.append(pd.concat(by_state).sort_values("round", kind="stable"))
        return self._by_rule(tables, ["round", "state"])

    @cached_property
    def favoured(self) -> pd.DataFrame:
        """As `predictions`, for declarations of the state that the group's signals favour.

        That is the state under which all signals of the speaker's group, in all rounds, are most
        likely. It can differ between groups. A group whose signals give a tie is left out.
        """
        record = self._sample.record
        tables = [shares(record, each.chances(), self._favoured) for each in self._fitted]
        return self._by_rule(tables, ["round"])

    @property
    def favoured_states(self) -> list[str]:
        """The states that the signals of at least one group favour."""
        return [self._society.states[k] for k in np.unique(self._favoured) if k >= 0]

    @cached_property
    def _favoured(self) -> Integers:
        return favoured_states(self._sample, self._society.likelihoods)

    def _by_rule(self, tables: Sequence[pd.DataFrame], keys: Sequence[str]) -> pd.DataFrame:
        pairs = zip(self._fitted, tables, strict=True)
        table = pd.concat([it.assign(rule=each.rule.name) for each, it in pairs], ignore_index=True)
        return table[["rule", *keys, "n", "observed", "predicted", "std_dev"]]

    @cached_property
    def conclusion(self) -> str:
        """A few sentences. The best rule is also tested against guessing at random.

        It begins with a warning if people clearly declare against their own signals.
        """
        is_reversed = contradicts_signals(self._sample, self._society.likelihoods)
        return wording.REVERSED * is_reversed + self._verdict()

    def _verdict(self) -> str:
        best, sample = self._fitted[0], self._sample
        if best.n_impossible:
            return wording.nothing_fits(self._fitted)
        guesses = np.full(sample.size, -math.log(self._society.n_states))
        if is_clearly_better(best, guesses, 0, sample.units(sample.is_clustered)):
            return wording.conclusion(self._fitted, self._contenders)
        if is_clearly_better(best, guesses, 0, sample.units(clustered=False)):
            return wording.too_few_groups(best, sample)
        return wording.no_better_than_guessing(self._fitted, sample)

    def table(self) -> str:
        """The estimates and the comparison, as text."""
        return wording.table(self._fitted, self._contenders, self._sample)

    def people_table(self) -> str:
        """`people`, as text."""
        return wording.people_table(self.people)

    def __repr__(self) -> str:
        return f"{self.table()}\n\n{self.conclusion}"

    def model(self, rule: str | None = None, **overrides: Any) -> SocialLearningModel:
        """A new model of the society, under the best rule or the one named, at its estimates.

        Its agents get a signal in every round, and are silent only if `fit` was given `silence`.
        `overrides` replace arguments of the model.
        """
        by_name = {each.rule.name: each for each in self._fitted}
        if (fitted := by_name.get(str(rule or self.best))) is None:
            raise InputError(f"The rule {rule!r} was not fitted. Choose from {some_of(by_name)}.")
        if fitted.n_impossible:
            raise InputError(f"There are no estimates. {wording.nothing_fits([fitted])}")
        habits = prepare(fitted.rule).habits
        arguments = {
            name: value
            for name, value in self._arguments.items()
            if not (name in OPTIONS and why_not(habits, name))
        }
        idle = {found.parameter for found in fitted.estimates if found.note == NO_EFFECT}
        arguments |= {name: value for name, value in fitted.values.items() if name not in idle}
        return SocialLearningModel(**without_unused(arguments | {"rule": fitted.rule}) | overrides)

    def save(self, path: str | os.PathLike[str], rule: str | None = None) -> None:
        """Write `model(rule)` as a scenario file."""
        # Nothing is simulated here, and separate groups are never strongly connected.
        with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
            text = scenario_text(self.model(rule))
        with replacing(path) as file:
            file.write(text.encode())

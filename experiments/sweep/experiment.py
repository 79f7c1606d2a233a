"""An experiment: the model's arguments for each combination, and the seed of each replicate."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ...agents.prepared_rule import prepare
from ...agents.user_code.snapshots import digest
from ...common.errors import InputError
from ...model import evenly_spaced_rounds, log_spaced_rounds
from ...model.arguments import without_unused
from ...model.own_code import Code, CodeSource
from ...model.reporters import Summary
from ...model.scenario import checked_table, read_toml, scenario_arguments, scenario_files, validate
from ...model.society.seeds import CHOSEN_SEED_BITS
from . import format_1
from .combinations import Grid
from .sweep_file import (
    IGNORED_KEYS,
    MAX_COMBINATIONS,
    MAX_RUNS,
    Settings,
    SweepFile,
    check_sweepable,
    plain_data,
)
from .worker import Schedule

CACHED_COMBINATIONS = 1024
FILE_KEYS = ("network", "likelihoods", "true_likelihoods", "events")


class Design(BaseModel):
    """What a sweep file says. Of a named value, `sweep` has the name and `named` the value."""

    model: dict[str, Any]
    sweep: dict[str, list[Any]]
    named: dict[str, dict[str, Any]]
    run: Settings

    @classmethod
    def parse(cls, table: Mapping[str, Any], code: Code) -> Self:
        file = validate(SweepFile, plain_data(table, code))
        for key in file.sweep:
            check_sweepable(key, code)
        if file.run.model_fields_set >= {"every", "per_decade"} and file.run.every:
            raise InputError("run: every and per_decade both set the recorded rounds. Remove one.")
        fixed = {key: value for key, value in file.model.items() if key not in file.sweep}
        try:
            scenario = checked_table(fixed, code)[0]
        except InputError as error:
            raise InputError(f"model: {error}") from None
        # A scenario that is pasted in brings its seed, and may ask for leaps.
        defaults = {"seed": scenario.seed or 0, "leap": scenario.leap_factor is not None}
        return cls(
            model={key: value for key, value in fixed.items() if key not in IGNORED_KEYS},
            sweep={key: list(values) for key, values in file.sweep.items()},
            named={key: values for key, values in file.sweep.items() if isinstance(values, dict)},
            run=validate(Settings, defaults | file.run.model_dump(exclude_unset=True)),
        )

    def meaning(self, key: str, value: Any) -> Any:
        return self.named.get(key, {}).get(value, value) if isinstance(value, str) else value


class Experiment:
    """A design, with the folder that its paths start from."""

    def __init__(self, design: Design, folder: Path, code: Code, is_format_1: bool = False) -> None:
        self.code = code
        self._is_format_1 = is_format_1
        self.insists_on_exact = False
        self.design, self.folder, self.run = design, folder, design.run
        self.grid = Grid(design.sweep)
        self.arguments = lru_cache(CACHED_COMBINATIONS)(self._arguments)
        self._files_read: dict[Any, Any] = {}

    @cached_property
    def schedule(self) -> Schedule:
        run = self.run
        spaced = evenly_spaced_rounds if run.every else log_spaced_rounds
        taken = {*Summary._fields, *self.design.sweep, "replicate", "combination"}
        for name in taken.intersection(run.measures):
            raise InputError(f"measure {name!r} has the same name as another column. Rename it.")
        measures = {name: self.code.measure(name) for name in run.measures}
        return Schedule(
            spaced(run.rounds, run.every or run.per_decade), run.leap, run.per_agent, measures
        )

    def code_digests(self, with_measures: bool = True) -> dict[str, str]:
        """For each piece of the user's code that the sweep names."""
        code, digests = self.code, {}
        for name in self.run.measures if with_measures else ():
            digests[f"measure {name}"] = digest(code.measure(name))
        for key in ("rule", "agent_class"):
            for value in self.values(key):
                for name in value.values() if isinstance(value, dict) else [value]:
                    if key == "rule" and isinstance(name, str) and name in code.rules:
                        rule = code.rules[name]
                        digests[f"rule {name}"] = digest(prepare(rule).key, rule.parameters)
                    elif key != "rule" and isinstance(name, str) and name in code.agent_classes:
                        digests[f"agent class {name}"] = digest(code.agent_classes[name])
        return digests

    def values(self, key: str) -> list[Any]:
        """Every value of the key, whether it is swept or not."""
        design = self.design
        if key in design.sweep:
            return [design.meaning(key, value) for value in design.sweep[key]]
        return [design.model[key]] if key in design.model else []

    @classmethod
    def of(cls, source: str | Path | Mapping[str, Any], given: CodeSource) -> Self:
        code = Code.of(given)
        path = None if isinstance(source, Mapping) else Path(source).expanduser()
        table = source if isinstance(source, Mapping) else read_toml(source)
        try:
            experiment = cls(
                Design.parse(table, code), path.absolute().parent if path else Path.cwd(), code
            )
            experiment._check_size()
            if given is not None and not experiment.code_digests():
                experiment.given_arguments(0)  # which may find a misspelt name
                raise InputError(
                    "it uses no rule, agent_class or measure from your code. "
                    "Name one, or leave out --code (in Python, code=)."
                )
            experiment.insists_on_exact = "leap" in table["run"] and not experiment.run.leap
        except InputError as error:
            raise InputError(f"{path.name if path else 'experiment'}: {error}") from None
        return experiment

    def _check_size(self) -> None:
        for count, most, what in (
            (self.grid.size, MAX_COMBINATIONS, "combinations"),
            (self.grid.size * self.run.replicates, MAX_RUNS, "runs"),
        ):
            if count > most:
                raise InputError(
                    f"it has {count:,} {what}, but the limit is {most:,}. "
                    "Divide it into smaller sweeps."
                )

    def seed(self, replicate: int) -> int:
        """The same in every combination, so that those compared share their network and signals.

        Seeds are consecutive, hence distinct, from a start that is far from any other seed's.
        """
        start = int.from_bytes(hashlib.sha256(str(self.run.seed).encode()).digest())
        return (start + replicate) % (1 << CHOSEN_SEED_BITS)

    def table(self, number: int) -> dict[str, Any]:
        """The scenario of one combination."""
        swept = self.grid.combination(number).items()
        return self.design.model | {key: self.design.meaning(key, value) for key, value in swept}

    def _arguments(self, number: int) -> dict[str, Any]:
        arguments = without_unused(self.given_arguments(number))
        return format_1.migrated_arguments(arguments) if self._is_format_1 else arguments

    def given_arguments(self, number: int) -> dict[str, Any]:
        """With any that this combination has no use for."""
        table = self.table(number)
        table = format_1.migrated_table(table) if self._is_format_1 else table
        return scenario_arguments(table, self.folder, code=self.code, cache=self._files_read)

    def input_files(self) -> set[Path]:
        files = set()
        tables = [{key: value} for key in FILE_KEYS for value in self.values(key)]
        for table in [self.design.model, *tables]:
            found = scenario_files(table, self.folder, self.code)
            if not all(path.is_file() for path in found):
                # The reader's message knows a misspelt name from a missing file.
                scenario_arguments(table, self.folder, code=self.code, cache=self._files_read)
            files.update(found)
        return files

    def about(self, number: int, text: str) -> str:
        return f"With {self.grid.describe(number)}: {text}" if self.design.sweep else text

    @contextmanager
    def naming(self, number: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(self.about(number, str(error))) from None

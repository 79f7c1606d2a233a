"""An experiment: the model's arguments for each combination, and the seed of each replicate."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ...common.errors import InputError
from ...model import log_spaced_rounds
from ...model.arguments import without_unused
from ...model.scenario import read_toml, scenario_arguments, scenario_files, validate
from ...model.scenario.schema import ScenarioTable
from ...model.society.seeds import CHOSEN_SEED_BITS
from . import format_1
from .combinations import Grid
from .sweep_file import IGNORED_KEYS, MAX_COMBINATIONS, MAX_RUNS, Settings, SweepFile, plain_data
from .worker import Schedule

CACHED_COMBINATIONS = 1024
FILE_KEYS = ("network", "likelihoods")


class Design(BaseModel):
    """What a sweep file says. Of a named value, `sweep` has the name and `named` the value."""

    model: dict[str, Any]
    sweep: dict[str, list[Any]]
    named: dict[str, dict[str, Any]]
    run: Settings

    @classmethod
    def parse(cls, table: Mapping[str, Any]) -> Self:
        file = validate(SweepFile, plain_data(table))
        fixed = {key: value for key, value in file.model.items() if key not in file.sweep}
        try:
            scenario = validate(ScenarioTable, fixed)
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

    def __init__(self, design: Design, folder: Path, is_format_1: bool = False) -> None:
        self._is_format_1 = is_format_1
        self.insists_on_exact = False
        self.design, self.folder, self.run = design, folder, design.run
        self.grid = Grid(design.sweep)
        rounds = log_spaced_rounds(self.run.rounds, self.run.per_decade)
        self.schedule = Schedule(rounds, self.run.leap, self.run.per_agent)
        self.arguments = lru_cache(CACHED_COMBINATIONS)(self._arguments)
        self._files_read: dict[Any, Any] = {}

    @classmethod
    def of(cls, source: str | Path | Mapping[str, Any]) -> Self:
        path = None if isinstance(source, Mapping) else Path(source).expanduser()
        table = source if isinstance(source, Mapping) else read_toml(source)
        try:
            experiment = cls(Design.parse(table), path.absolute().parent if path else Path.cwd())
            experiment._check_size()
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
                raise InputError(f"it has {count:,} {what}; the limit is {most:,}.")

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
        return scenario_arguments(table, self.folder, cache=self._files_read)

    def input_files(self) -> set[Path]:
        design = self.design
        tables = [design.model] + [
            {key: design.meaning(key, value)}
            for key in FILE_KEYS
            for value in design.sweep.get(key, ())
        ]
        files = set()
        for table in tables:
            found = scenario_files(table, self.folder)
            if not all(path.is_file() for path in found):
                # The reader's message knows a misspelt name from a missing file.
                scenario_arguments(table, self.folder, cache=self._files_read)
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

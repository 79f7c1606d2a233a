"""Play one row of a sweep again, alone."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ...common.errors import InputError
from ...model import SocialLearningModel
from ...model.own_code import Code, CodeSource
from ...model.scenario import scenario_files
from .experiment import Experiment
from .manifest import Manifest, fingerprints

type Row = Mapping[Any, Any] | pd.Series[Any]


def replay(
    folder: str | Path, row: Row, inputs: str | Path | None = None, code: CodeSource = None
) -> SocialLearningModel:
    """Run one row of `load_results(folder)` again, and return the model at that row's round.

    If the sweep file names other files and they have moved, `inputs` is their new folder.
    `code` is your own code that the sweep ran: its file, or a list of the rules and classes.

    >>> from belief_samples.experiments import load_results, run_sweep
    >>> report = run_sweep({"run": {"rounds": 100}}, "one-run", workers=1, progress=False)
    >>> row = load_results("one-run").iloc[-1]
    >>> model = replay("one-run", row)
    >>> model.round, bool(model.summary()["mean_belief"] == row["mean_belief"])
    (100, True)
    """
    return Archive(folder, inputs, code).replay(row)


class Archive:
    """The experiment that a results folder records."""

    def __init__(
        self, folder: str | Path, inputs: str | Path | None = None, code: CodeSource = None
    ) -> None:
        self._code = Code.of(code)
        self._folder, self._inputs = Path(folder).expanduser(), inputs

    @cached_property
    def _manifest(self) -> Manifest:
        return Manifest.read(self._folder)

    @cached_property
    def _experiment(self) -> Experiment:
        manifest = self._manifest
        inputs = Path(self._inputs or self._folder / manifest.input_folder).resolve()
        return Experiment(
            manifest.design.model_copy(update={"sweep": manifest.all_values()}),
            inputs,
            self._code,
            manifest.format == 1,
        )

    def rebuild(self, row: Row) -> SocialLearningModel:
        """The row's model before its first round."""
        experiment = self._experiment
        if absent := [name for name in [*experiment.grid.axes, "seed", "round"] if name not in row]:
            raise InputError(
                f"The row has no {', '.join(absent)}. Pass a whole row of load_results."
            )
        try:
            cells = pa.table({name: [row[name]] for name in [*experiment.grid.axes, "seed"]})
            number = int(experiment.grid.numbers(cells)[0])
        except pa.ArrowException:
            number = -1
        if number < 0:
            raise InputError(
                f"The row has a swept value that is not in {self._folder}. "
                "Pass a row of that folder's results."
            )
        self._check_inputs(number)
        for name, now in experiment.code_digests(with_measures=False).items():
            if self._manifest.code.get(name) != now:
                raise InputError(
                    f"Your {name} has changed since the sweep in {self._folder}. "
                    "Give the code that the sweep ran."
                )
        return SocialLearningModel(**experiment.arguments(number), rng=row["seed"])

    def replay(self, row: Row) -> SocialLearningModel:
        model = self.rebuild(row)
        # A leap depends on where it pauses, so pause where the sweep did.
        earlier = [round_ for round_ in self._manifest.recorded_rounds if round_ < row["round"]]
        model.record([*earlier, row["round"]], leap=self._experiment.run.leap)
        if (changes := self._manifest.software_changes()) and not _gives(model, row):
            raise InputError(
                f"This row cannot be reproduced. The sweep was run with {'; '.join(changes)}. "
                "Install the same versions."
            )
        return model

    def _check_inputs(self, number: int) -> None:
        folder = self._experiment.folder
        for path in scenario_files(self._experiment.table(number), folder, self._code):
            found = fingerprints([path], folder).items() if path.is_file() else None
            if found is None or not found <= self._manifest.inputs.items():
                raise InputError(
                    f"The sweep's input {path} {'has changed' if found else 'is missing'}. "
                    "Name the folder of the original file with --inputs (in Python, inputs=)."
                )


def _gives(model: SocialLearningModel, row: Row) -> bool:
    if "mean_error" in row:
        return math.isclose(model.summary()["mean_error"], row["mean_error"])
    if "node" not in row or "belief" not in row:
        return False
    belief = model.beliefs[model.society.index_of(row["node"]), model.true_state]
    return math.isclose(belief, row["belief"])

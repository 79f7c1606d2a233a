"""experiment.json: what a results folder holds, and which sweeps may add to it."""

import hashlib
import json
import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ...common.errors import InputError
from ...common.words import shortened
from .combinations import as_text
from .experiment import Design, Experiment
from .store import saving
from .worker import VERSION

FORMAT = 2
MANIFEST = "experiment.json"
LIBRARIES = ("mesa", "networkx", "numba", "numpy", "scipy")
# Those whose minor releases may draw other networks, experts or leaps from the same seed.
DRAWING_LIBRARIES = ("networkx", "numba", "numpy")
# The releases that play the same runs as this one.
SAME_RUNS = {"0.1.0", VERSION}


class Manifest(BaseModel):
    format: int
    package_version: str
    libraries: dict[str, str]
    design: Design
    recorded_rounds: list[int]
    # Values that were taken out of [sweep]. Their runs stay.
    earlier_values: dict[str, list[Any]]
    # The sweep file's folder, as seen from the results, and the SHA-256 of each file it names.
    input_folder: str
    inputs: dict[str, str]
    # A digest of each of the user's own rules, agent classes and measures.
    code: dict[str, str] = {}

    @classmethod
    def describe(cls, experiment: Experiment, folder: Path) -> Self:
        return cls(
            format=FORMAT,
            package_version=VERSION,
            libraries=installed_libraries(),
            design=experiment.design,
            recorded_rounds=list(experiment.schedule.rounds),
            earlier_values={},
            input_folder=_relative(experiment.folder.resolve(), folder.resolve()),
            inputs=fingerprints(experiment.input_files(), experiment.folder),
            code=experiment.code_digests(),
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(
                f"{folder} is not a results folder: it has no {MANIFEST}. "
                "Name the folder that you gave to the sweep as --out."
            )
        try:
            content = json.loads(path.read_bytes())
            if content["format"] <= FORMAT:
                return cls.model_validate(content)
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is damaged: {error}") from None
        raise InputError(
            f"{folder} has format {content['format']}, but this release reads only formats "
            f"up to {FORMAT}. Upgrade belief-samples."
        )

    def write(self, folder: Path) -> None:
        text = json.dumps(self.model_dump(), indent=2, ensure_ascii=False) + "\n"
        with saving(folder / MANIFEST) as file:
            file.write(text.encode())

    def all_values(self) -> dict[str, list[Any]]:
        """Every value that may occur in the folder's rows."""
        return {k: now + self.earlier_values.get(k, []) for k, now in self.design.sweep.items()}

    def continue_from(self, earlier: Self, folder: Path) -> None:
        """Take over what the folder already records, or refuse if that is another experiment."""
        if changes := earlier.software_changes():
            raise InputError(
                f"The runs in {folder} were made with {'; '.join(changes)}. New runs might not "
                "match them. Install the same versions, or choose another folder."
            )
        if differences := self._differences(earlier):
            raise InputError(
                f"{folder} holds a different experiment: {'; '.join(differences)}. Only the swept "
                "values and the replicates may change. Choose another folder for this sweep."
            )
        self.format, self.libraries = earlier.format, earlier.libraries
        self.package_version, self.inputs = earlier.package_version, earlier.inputs | self.inputs
        self.code = earlier.code | self.code
        for key, names in earlier.design.named.items():
            self.design.named[key] = names | self.design.named.get(key, {})
        for key, values in earlier.all_values().items():
            kept = set(map(as_text, self.design.sweep[key]))
            if dropped := [value for value in values if as_text(value) not in kept]:
                self.earlier_values[key] = dropped

    def software_changes(self) -> list[str]:
        """How this installation differs from the folder's, in ways that can change a run."""
        here = installed_libraries()
        changes = [
            f"{name} {self.libraries[name]} (you have {here[name]})"
            for name in DRAWING_LIBRARIES
            if self.libraries[name].split(".")[:2] != here[name].split(".")[:2]
        ]
        if self.package_version not in SAME_RUNS:
            changes.append(f"belief-samples {self.package_version} (you have {VERSION})")
        return changes

    def _differences(self, earlier: Self) -> list[str]:
        there, here = earlier._identity(), self._identity()
        differences = [
            f"{key} is {_brief(there.get(key))} in the folder but {_brief(here.get(key))} now"
            for key in there | here
            if there.get(key) != here.get(key)
        ]
        before, now = earlier._contents(), self._contents()
        return differences + [
            f"{shortened(key, 120)} has changed"
            for key in now
            if before.get(key, now[key]) != now[key]
        ]

    def _contents(self) -> dict[str, str]:
        """What stands behind each file name, and each name in [sweep]."""
        return (
            {f"the file {name}": digest for name, digest in self.inputs.items()}
            | {
                f"{key} {value!r}": as_text(self.design.meaning(key, value))
                for key, values in self.all_values().items()
                for value in values
                if isinstance(value, str)
            }
            | self._state_orders()
            | {f"your {name}": digest for name, digest in self.code.items()}
        )

    def _state_orders(self) -> dict[str, str]:
        """Without `states`, the order of named likelihoods is the order of the states."""
        design = self.design
        if "states" in design.model or "states" in design.sweep:
            return {}
        values = self.all_values().get("likelihoods", [design.model.get("likelihoods")])
        return {
            f"the order of the states in likelihoods {as_text(value)}": _first_names(tables)
            for value in values
            if isinstance(tables := design.meaning("likelihoods", value), dict)
        }

    def _identity(self) -> dict[str, str]:
        settings = self.design.run.model_dump(exclude={"replicates"})
        return {
            **{name: as_text(value) for name, value in (self.design.model | settings).items()},
            **dict.fromkeys(self.design.sweep, "swept"),
        }


def installed_libraries() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def _first_names(likelihoods: dict[str, Any]) -> str:
    by_state = (it.get("means", it) for it in likelihoods.values() if isinstance(it, dict))
    return as_text(next((list(rows) for rows in by_state if isinstance(rows, dict)), []))


def fingerprints(files: Iterable[Path], folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(files):
        with path.open("rb") as file:
            digests[_relative(path, folder)] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def _relative(path: Path, start: Path) -> str:
    # Windows has no relative path from one drive to another.
    return Path(os.path.relpath(path, start) if path.drive == start.drive else path).as_posix()


def _brief(text: str | None) -> str:
    return "not given" if text is None else shortened(text)

"""The user's rules, agent classes and measures, by name.

A scenario or a sweep holds only names. Code is loaded only where the user herself gives its file.
"""

import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Self

from ..agents import RULES, LearningAgent, Rule
from ..agents.user_code.snapshots import LIBRARIES
from ..common.errors import InputError
from ..common.words import some_of, suggest

type CodeSource = Code | str | os.PathLike[str] | Iterable[Any] | None

HOW_TO_GIVE = "If it is your own, name its file with --code FILE (in Python, code=)."


@dataclass
class Code:
    rules: dict[str, Rule] = field(default_factory=dict)
    agent_classes: dict[str, type[LearningAgent]] = field(default_factory=dict)
    measures: dict[str, Callable[[Any], float]] = field(default_factory=dict)

    @classmethod
    def of(cls, source: CodeSource) -> Self:
        """From a Python file, or from a list of files, rules, agent classes and functions."""
        code = cls()
        if isinstance(source, Code):
            return cls(dict(source.rules), dict(source.agent_classes), dict(source.measures))
        is_list = isinstance(source, Iterable) and not isinstance(source, str)
        for each in source if is_list else [source] * (source is not None):  # type: ignore[union-attr]
            if isinstance(each, str | os.PathLike):
                code._add_file(Path(each).expanduser())
            elif code.add(each) is None:
                raise InputError(
                    f"code: {each!r:.60} is not a file, Rule, agent class or function."
                )
        return code

    def add(self, value: Any, name: str | None = None) -> str | None:
        """The name that now stands for it, or None if it is no code of these kinds."""
        table: Any
        if isinstance(value, Rule):
            table, name = self.rules, value.name
            if RULES.get(name) == value:
                return name
            if name in RULES:
                raise InputError(f"Your rule {name!r} has a built-in rule's name. Choose another.")
        elif isinstance(value, type) and issubclass(value, LearningAgent):
            table, name = self.agent_classes, value.__name__
        elif callable(value) and (name or isinstance(value, FunctionType)):
            table, name = self.measures, name or value.__name__
        else:
            return None
        if table.setdefault(name, value) != value:
            raise InputError(f"Two pieces of your code are both called {name!r}. Rename one.")
        return name

    def _add_file(self, path: Path) -> None:
        module = _run_file(path)
        for name, value in vars(module).items():
            is_measure = isinstance(value, FunctionType) and not name.startswith("_")
            if is_measure:
                self.measures[name] = value
            elif isinstance(value, Rule | type):
                self.add(value)

    @property
    def parameters(self) -> set[str]:
        return {name for rule in self.rules.values() for name in rule.parameters} - {"delta"}

    def rule(self, name: str) -> Rule | str:
        """A built-in rule keeps its name."""
        return name if name in RULES else _find("rule", name, {**RULES, **self.rules})

    def agent_class(self, name: str) -> type[LearningAgent]:
        return _find("agent_class", name, self.agent_classes | {"LearningAgent": LearningAgent})

    def measure(self, name: str) -> Callable[[Any], float]:
        return _find("measure", name, self.measures)


def _find[Value](kind: str, name: str, known: Mapping[str, Value]) -> Value:
    if name not in known:
        choices = f" Choose from {some_of(known, 20)}." if known else ""
        raise InputError(
            f"{kind} {name!r:.60} is unknown.{suggest(name, known) or choices} {HOW_TO_GIVE}"
        )
    return known[name]


def _run_file(path: Path) -> ModuleType:
    """As a module that workers cannot import, so that its contents are sent to them by value."""
    if not path.is_file():
        raise InputError(f"code: there is no file at {path}.")
    module = ModuleType(f"own_code_{path.stem}")
    module.__file__ = str(path)
    with _importing_beside(path.resolve(), module):
        _execute(path, module)
    return module


@contextmanager
def _importing_beside(path: Path, module: ModuleType) -> Iterator[None]:
    """The files beside it are imported afresh and then forgotten, so that none goes stale."""
    folder = path.parent
    siblings = {found.name for found in pkgutil.iter_modules([str(folder)])}
    siblings -= {*LIBRARIES, "belief_samples", "__main__"}

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in siblings]
        return {name: sys.modules.pop(name) for name in names}

    hidden, search_path = take_out(), sys.path
    # A dataclass looks for its module while it is defined.
    sys.path, sys.modules[module.__name__] = [str(folder), *search_path], module
    try:
        yield
    finally:
        take_out()
        del sys.modules[module.__name__]
        sys.modules.update(hidden)
        sys.path = search_path


def _execute(path: Path, module: ModuleType) -> None:
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path.name}, line {lines[-1]}" if lines else path.name
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error

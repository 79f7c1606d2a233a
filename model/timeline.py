"""A run's society through time: as it began, as it stands, and the events still to come."""

import dataclasses
import functools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..common.arrays import Floats
from .engine.engine import Engine
from .events import Event, changed
from .society.diagnosis import AssumptionWarning, diagnose
from .society.society import Society


class Timeline:
    def __init__(self, society: Society, engine: Engine, events: Sequence[Event]) -> None:
        self.now = self._as_built = society
        # Before the first event. A checkpoint that was saved after one has lost it.
        self.start: Society | None = society
        self.events, self._n_applied, self._engine = tuple(events), 0, engine
        # What has been built from the present ties, such as their graph.
        self.from_ties: dict[str, Any] = {}
        self._problems: list[str] = []
        self._warn_of_problems(society)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"from_ties": {}}

    @property
    def to_come(self) -> Sequence[Event]:
        return self.events[self._n_applied :]

    def final(self) -> Society:
        return functools.reduce(changed, (event.changes for event in self.to_come), self.now)

    def change(self, changes: Mapping[str, Any]) -> None:
        self._apply(changes)
        if self.start and not self._n_applied:
            self.start = self.now

    def apply_events_due(self) -> None:
        while (event := self._next_event()) and event.round <= self._engine.round:
            self._apply(event.changes)
            self._n_applied += 1

    def stops_on_the_way(self, last: int) -> Iterator[int]:
        """The rounds of the events up to `last`, and then that. Each is applied as it is passed."""
        while self._engine.round < last:
            yield min(last, event.round) if (event := self._next_event()) else last
            self.apply_events_due()

    def resume_from(self, log_priors: Floats, has_had_events: bool) -> None:
        """For a checkpoint: put back the priors, and undo what a subclass's __init__ changed."""
        society = dataclasses.replace(self._as_built, log_priors=log_priors)
        if self.now is not self._as_built:
            self._engine.set_ties(society)
            self._engine.set_truth(society)
            self.from_ties.clear()
        self.now, self.start = society, None if has_had_events else society

    def _next_event(self) -> Event | None:
        return self.events[self._n_applied] if self._n_applied < len(self.events) else None

    def _apply(self, changes: Mapping[str, Any]) -> None:
        society = changed(self.now, changes)
        self._warn_of_problems(society)
        if changes.keys() != {"true_state"}:
            self._engine.set_ties(society)
            self.from_ties.clear()
        self._engine.set_truth(society)
        self.now = society

    def _warn_of_problems(self, society: Society) -> None:
        problems = diagnose(society).problems
        if problems and problems != self._problems:
            package = str(Path(__file__).parent)
            warnings.warn(" ".join(problems), AssumptionWarning, skip_file_prefixes=(package,))
        self._problems = problems

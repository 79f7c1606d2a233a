"""Everything that touches Mesa's private attributes. Check it when Mesa's version moves."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mesa

from ..common.errors import InputError

_COLLECTED = ("model_vars", "collection_steps", "agent_records", "agenttype_records", "tables")


class MesaModel[Agent: mesa.Agent[Any]](mesa.Model[Agent, Any]):
    """A Mesa model that knows whether its clock is running, and can put the clock back."""

    def __init__(self, rng: int) -> None:
        self._clock_is_running = False
        super().__init__(rng=rng)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_clock_is_running": False}

    def _advance_time(self, until: float) -> None:
        if self._clock_is_running:
            super()._advance_time(until)
            return
        if not _has_next_step(self):  # as in a copy that was made during a step
            set_clock(self, self.steps, self.time)
        undo = self._undo_on_error()
        try:
            vars(self)["_clock_is_running"] = True
            super()._advance_time(until)
        except BaseException:
            if undo:
                undo()
            raise
        finally:
            vars(self)["_clock_is_running"] = False

    def _do_step(self) -> None:
        waiting = self._is_observing()
        super()._do_step()
        if waiting and self._is_observing() == waiting:
            raise InputError(
                "A second step has ended with the same round still at observe. A step that plays "
                "a round by hand must also call update_belief and declare."
            )

    def _is_observing(self) -> int:
        """The number of the round, if it is open and at its first stage, and else 0."""
        return 0

    def _undo_on_error(self) -> Callable[[], None] | None:
        """What to call if the steps and events that are about to run should raise."""
        return None

    def _check_no_event_is_skipped(self) -> None:
        if not self._clock_is_running and has_events(self):
            raise InputError(
                "Events are scheduled on Mesa's clock, which counts steps, and this call would "
                "play rounds past them. Use step() or run_for(steps), with rounds_per_step or "
                "leap_factor for speed; or cancel the events."
            )


def has_events(model: mesa.Model[Any, Any]) -> bool:
    """Whether anything is scheduled but the model's own next step."""
    return len(model._event_list) > _has_next_step(model) or len(model._event_generators) > 1


def _has_next_step(model: mesa.Model[Any, Any]) -> bool:
    event = model._default_schedule._current_event
    return event is not None and event._owner is not None


def registered_agents(model: mesa.Model[Any, Any]) -> Any:
    """Mesa's set of agents, without creating those that nobody has asked for."""
    return model._all_agents


def set_clock(model: mesa.Model[Any, Any], steps: int, time: float) -> None:
    # Steps fall on whole times, and resuming schedules one for a unit after now.
    model.steps, model.time = steps, float(steps if 0 <= time - steps <= 1 else math.floor(time))
    model._default_schedule.pause()
    model._default_schedule.resume()
    model.time = time


def cancel_events(model: mesa.Model[Any, Any], until: float) -> None:
    """Those due by then. Unless that is all of them, recurring ones carry on from now."""
    for generator in model._event_generators - {model._default_schedule}:
        if until == math.inf:
            generator.cancel()
        elif generator.pause():
            generator.resume()
    for event in model._event_list.peek_ahead(len(model._event_list)):
        if event.time <= until and event is not model._default_schedule._current_event:
            event.cancel()


def batch_run_parameters() -> Mapping[str, Any] | None:
    """Those of the `batch_run` that is calling, which a worker cannot see; None outside one."""
    frame, found = inspect.currentframe(), None
    while frame:
        if frame.f_globals.get("__name__") == mesa.batch_run.__module__:
            found = frame.f_locals.get("parameters", {})
        frame = frame.f_back
    return found


def append_row(
    collector: mesa.DataCollector, time: float, row: Sequence[Any], agent_rows: list[Any] | None
) -> None:
    """What `collect` does, for values that are known and need no copy."""
    for column, value in zip(collector.model_vars.values(), row, strict=True):
        column.append(value)
    collector._collection_steps.append(time)
    if agent_rows is not None:
        collector._agent_records[time] = agent_rows


def collected(collector: mesa.DataCollector) -> dict[str, Any]:
    """The lists of collected values, in their nested dicts."""
    return {name: getattr(collector, _attribute(collector, name)) for name in _COLLECTED}


def set_collected(collector: mesa.DataCollector, values: dict[str, Any]) -> None:
    for name in _COLLECTED:
        setattr(collector, _attribute(collector, name), values[name])


def _attribute(collector: mesa.DataCollector, name: str) -> str:
    return name if hasattr(collector, name) else f"_{name}"

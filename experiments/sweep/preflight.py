"""Build the first run of every combination, so that a mistake is found at once."""

import warnings
from typing import Any

import numpy as np

from ...common.arrays import Flags
from ...common.errors import InputError, whole_number
from ...model import AssumptionWarning
from ...model.pace import refuse_if_slow
from ...model.society.diagnosis import diagnose
from . import format_1
from .experiment import Experiment
from .idle_keys import check_keys
from .manifest import Manifest
from .progress import progress_bar
from .worker import build, measured, release

NOTES_SHOWN = 3
# A run's rows are held in memory, and sent between processes, in one piece.
MAX_AGENT_ROWS = 20_000_000


def check_combinations(
    plan: Experiment, wanted: Flags, progress: bool, continued: Manifest | None = None
) -> None:
    """Raise for the first combination that cannot run, and warn once of those that cannot learn."""
    check_keys(plan)
    notes: dict[str, str] = {}
    troubled = 0
    with (
        progress_bar("Checking", int(wanted.sum()), 0, progress, delay=2) as bar,
        warnings.catch_warnings(action="ignore", category=AssumptionWarning),
    ):
        for number in map(int, np.flatnonzero(wanted)):
            with plan.naming(number):
                arguments = plan.arguments(number)
                if continued and continued.format == 1:
                    format_1.check_same_meaning(arguments)
                problem = _problem(plan, arguments, may_be_slow=bool(continued))
            troubled += bool(problem)
            if problem and len(notes) < NOTES_SHOWN:
                notes.setdefault(problem, plan.about(number, problem))
            bar.update()
    if notes:
        count = [f"The theorem does not cover {troubled:,} combinations."] * (troubled > 1)
        warnings.warn("\n".join([*count, *notes.values()]), AssumptionWarning, stacklevel=3)


def _problem(plan: Experiment, arguments: dict[str, Any], may_be_slow: bool) -> str:
    """Why the theorem does not cover this combination, if it does not."""
    model = build(arguments, plan.seed(0))
    if plan.run.leap and not model.can_leap:
        raise InputError(f"{model.why_no_leap()}. Run it in a separate sweep, without leap = true.")
    whole_number(plan.run.rounds, "rounds", 1, model.last_playable_round)
    rows = len(model.nodes) * len(plan.schedule.rounds)
    if plan.run.per_agent and rows > MAX_AGENT_ROWS:
        raise InputError(
            f"per_agent gives {rows:,} rows for each run, but the limit is {MAX_AGENT_ROWS:,}. "
            "Record fewer rounds."
        )
    # Compiles the rule here, once, and not in every worker.
    model.record([1])
    measured(model, plan.schedule)
    if not (plan.run.leap or plan.insists_on_exact or may_be_slow):
        leaping = "Set leap = true under [run] to approximate them quickly"
        refuse_if_slow(
            model,
            plan.run.rounds,
            f"{leaping if model.can_leap else 'Ask for fewer rounds'}, or set leap = false to "
            "simulate them all in every run.",
        )
    problems = diagnose(model.society).problems
    release(model)
    return " ".join(problems)

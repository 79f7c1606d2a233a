"""Many runs: sweeps, their results on disk, and in `claims` the check of the paper's claims."""

from .sweep.replaying import replay
from .sweep.results import IncompleteResultsWarning, load_results
from .sweep.running import FailedRunsWarning, SweepReport, run_sweep
from .sweep.waits import rounds_to_reach

__all__ = [
    "FailedRunsWarning",
    "IncompleteResultsWarning",
    "SweepReport",
    "load_results",
    "replay",
    "rounds_to_reach",
    "run_sweep",
]

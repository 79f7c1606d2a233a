"""Many runs: sweeps, their results on disk, and in `claims` the check of the paper's claims."""

from .sweep.replaying import replay
from .sweep.results import IncompleteResultsWarning, load_results
from .sweep.running import FailedRunsWarning, SweepReport, run_sweep

__all__ = [
    "FailedRunsWarning",
    "IncompleteResultsWarning",
    "SweepReport",
    "load_results",
    "replay",
    "run_sweep",
]

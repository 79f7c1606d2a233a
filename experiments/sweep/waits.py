"""How long each run took to learn."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ...common.errors import InputError
from ...common.probabilities import TARGET, log_odds_of


def rounds_to_reach(
    results: pd.DataFrame | Sequence[Mapping[str, Any]] | Mapping[str, Any], belief: float = TARGET
) -> pd.DataFrame:
    """Find each run's first recorded round in which all agents believe the truth above `belief`.

    Stubborn agents are not counted. `results` comes from `load_results`, `mesa.batch_run` or
    `model.record`. The table has each run's arguments, its `seed` and that `round`, which is NaN
    if the run has no such round.

    >>> from belief_samples.model import SocialLearningModel
    >>> model = SocialLearningModel(rule="log-linear", rng=1)
    >>> rounds_to_reach(model.record([1, 1_000]))["round"].tolist()
    [1000.0]
    """
    rows = pd.DataFrame(results)
    if "min_log_odds" not in rows or rows["min_log_odds"].isna().any():
        raise InputError(
            "results must have min_log_odds in every row. It is missing if all agents are "
            "stubborn, in per-agent rows, and in runs that version 0.1.0 made."
        )
    # Each source puts a run's arguments before the round.
    described = [name for name in rows.columns[: list(rows).index("round")] if name != "Step"]
    keys = ["RunId"] if "RunId" in rows else [*described, "seed"]
    run = rows.groupby(keys, sort=False, observed=True, dropna=False).ngroup()
    reached = rows["round"].where(rows["min_log_odds"] > log_odds_of(belief))
    firsts = rows.assign(round=reached.groupby(run).transform("min"))[~run.duplicated()]
    return firsts[[*described, "seed", "round"]].reset_index(drop=True)

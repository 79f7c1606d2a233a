"""How long each run took to learn."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ...common.errors import InputError
from ...common.probabilities import TARGET, log_odds_of


def rounds_to_reach(
    results: pd.DataFrame | Sequence[Mapping[str, Any]] | Mapping[str, Any], belief: float = TARGET
) -> pd.DataFrame:
    """For each run, the first recorded round at which all who are not stubborn pass `belief`.

    `results` comes from `load_results`, `mesa.batch_run` or `model.record`. The table has each
    run's arguments, its `seed` and that `round`, which is NaN if the run never got there.
    """
    rows = pd.DataFrame(results)
    if "min_log_odds" not in rows or rows["min_log_odds"].isna().any():
        raise InputError(
            "results need min_log_odds in every row. It is missing where all agents are stubborn, "
            "in per-agent rows, and in runs played by version 0.1.0."
        )
    # Each source puts a run's arguments before the round.
    described = [name for name in rows.columns[: list(rows).index("round")] if name != "Step"]
    keys = ["RunId"] if "RunId" in rows else [*described, "seed"]
    run = rows.groupby(keys, sort=False, observed=True, dropna=False).ngroup()
    reached = rows["round"].where(rows["min_log_odds"] > log_odds_of(belief))
    firsts = rows.assign(round=reached.groupby(run).transform("min"))[~run.duplicated()]
    return firsts[[*described, "seed", "round"]].reset_index(drop=True)

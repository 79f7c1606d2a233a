"""Observed and predicted shares of the declarations, round by round."""

import numpy as np
import pandas as pd

from ..common.arrays import Floats, Integers
from ..model.engine.replay import Record


def shares(record: Record, chances: Floats, targets: Integers) -> pd.DataFrame:
    """The share of declarations that name their target state. Those with target -1 are left out.

    `chances` is (declarations, states). Given the past, people declare independently, so the
    variance of a count is the sum of their p (1 - p).
    """
    kept = np.flatnonzero(targets >= 0)
    rounds, chance = record.is_scored.nonzero()[0][kept], chances[kept, targets[kept]]
    is_hit = record.actions[record.is_scored][kept] == targets[kept]
    n = np.bincount(rounds)
    played = np.flatnonzero(n)
    hits, expected, variance = (
        np.bincount(rounds, it)[played] for it in (is_hit, chance, chance * (1 - chance))
    )
    n = n[played]
    columns = {"observed": hits / n, "predicted": expected / n, "std_dev": variance**0.5 / n}
    return pd.DataFrame({"round": played + 1, "n": n} | columns)

"""The error curve that the forecast's exponents imply."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logsumexp

from ...common.arrays import Floats
from ...model import SocialLearningModel
from ...theory import forecast
from .data import Results

RULE = "belief-samples"
# Generated networks and placed experts differ from seed to seed. A sample of runs stands for all.
MOST_RUNS = 15
MOST_AGENTS = 200_000
# The forecast is about late rounds, so it is drawn over the last two fifths of the log axis.
POINTS = 12


def forecast_curve(group: Results, errors: "pd.Series[float]") -> "pd.Series[float] | None":
    """The median over runs of the mean error, if each agent's odds on a wrong state are c t^-r.

    The forecast gives r. One constant c for all is chosen to meet the last of `errors`.
    """
    last, target = float(errors.index[-1]), errors.iloc[-1]
    if last < 100 or len(errors) < 2 or not group.only_rule(RULE):
        return None
    rounds = np.geomspace(last**0.6, last, POINTS)
    runs: list[tuple[Floats, float, int]] = []
    for row in group.first_rows(MOST_RUNS):
        runs.append(_log_odds(group.rebuild(row), rounds))
        if sum(agents for _, _, agents in runs) > MOST_AGENTS:
            break

    def curve(log_c: float, at: slice = slice(None)) -> Floats:
        means = [(expit(log_c + odds[at]).sum(axis=1) + wrong) / n for odds, wrong, n in runs]
        return np.asarray(np.median(means, axis=0))

    def gap(log_c: float) -> float:
        return float(curve(log_c, slice(-1, None))[0] - target)

    if gap(-50) * gap(50) >= 0:
        return None
    return pd.Series(curve(brentq(gap, -50, 50)), rounds)


def _log_odds(model: SocialLearningModel, rounds: Floats) -> tuple[Floats, float, int]:
    """log sum_state t^-r by round and agent, how many are stubbornly wrong, and how many in all.

    Stubborn agents have no column, nor have those who reject every wrong state exponentially.
    """
    society = model.society
    table = forecast(model)
    exponents = np.where(table["expert"], np.inf, table["exponent"]).reshape(society.n_agents, -1)
    slow = exponents[(society.stubborn < 0) & (exponents < np.inf).any(axis=1)]
    odds = np.array([logsumexp(-slow * np.log(round_), axis=1) for round_ in rounds])
    wrong = (society.stubborn >= 0) & (society.stubborn != society.true_state)
    return odds, float(wrong.sum()), society.n_agents

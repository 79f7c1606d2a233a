"""A simulated run as the table that `fit` reads."""

from typing import Any

import numpy as np
import pandas as pd

from ..agents import LearningAgent
from ..common.errors import InputError, whole_number
from ..model import SocialLearningModel

MAX_ROWS = 20_000_000


class Recorder:
    def __init__(self, model: SocialLearningModel, rounds: int) -> None:
        """`rounds` is the most that will be played."""
        if model.round:
            raise InputError(
                "A record of declarations begins at round 1, but this model has already played. "
                "Use a new model."
            )
        kinds = {type(agent) for agent in model.learners} if model.has_custom_agents else set()
        own_observe = any(kind.observe is not LearningAgent.observe for kind in kinds)
        if "samples" in model.society.options or own_observe:
            raise InputError(
                "A record holds one signal and one declaration for each agent and round. So it "
                "cannot be made with the option samples, or for agents with their own observe "
                "method."
            )
        rounds, n_agents = (
            whole_number(rounds, "rounds", 1, model.last_playable_round),
            len(model.nodes),
        )
        if rounds * n_agents > MAX_ROWS:
            raise InputError(
                f"A record of {rounds:,} rounds would have {rounds * n_agents:,} rows; the limit "
                f"is {MAX_ROWS:,}. Ask for fewer rounds."
            )
        self._model, self._n_rounds = model, 0
        self._signals = np.empty((rounds, n_agents))
        self._actions = np.empty((rounds, n_agents), np.int16)

    def advance(self, rounds: int) -> None:
        for _ in range(rounds):
            self._model.advance(1)
            minds = self._model.engine.minds
            self._signals[self._n_rounds], self._actions[self._n_rounds] = (
                minds.signal,
                minds.action,
            )
            self._n_rounds += 1

    def table(self) -> pd.DataFrame:
        model, rounds = self._model, self._n_rounds
        signals = pd.Series(self._signals[:rounds].ravel())
        is_gaussian = (model.society.likelihoods.spread > 0).any()
        actions: Any = self._actions[:rounds].ravel()
        return pd.DataFrame(
            {
                "round": np.arange(1, rounds + 1).repeat(len(model.nodes)),
                "node": np.tile(pd.Series(model.nodes).to_numpy(), rounds),
                "signal": signals if is_gaussian else signals.astype("Int64"),
                "action": pd.Categorical.from_codes(actions, pd.Index(model.states)),
            }
        )


def record_declarations(model: SocialLearningModel, rounds: int) -> pd.DataFrame:
    """Play a new model, and return its signals and declarations as a table that `fit` reads.

    The table has a row for each agent and round, up to 20,000,000 rows.

    >>> model = SocialLearningModel("ring", 3, states="sun,rain,snow", stubborn={2: "rain"})
    >>> table = record_declarations(model, rounds=2)
    >>> list(table.columns), len(table)
    (['round', 'node', 'signal', 'action'], 6)
    >>> table.query("node == 2")["action"].tolist()
    ['rain', 'rain']
    """
    recorder = Recorder(model, rounds)
    recorder.advance(int(rounds))
    return recorder.table()

"""The reveal: the class beside the paper's rule on the same signals, the scores, and the data."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..common.arrays import Floats, Integers
from ..common.spreadsheet import csv_text
from ..common.words import counted
from ..visualization.page.player import RecordedRun, player_html
from .game import Game, arguments_of, model_of
from .judging import RULES, conclusion


class ByTheRule(NamedTuple):
    """By round and seat, what would have happened with a bot in every seat."""

    actions: Integers
    belief_in_truth: Floats
    private_belief_in_truth: Floats


class Results:
    def __init__(self, game: Game) -> None:
        """All that it needs from the store is read here, so that the rest can run in a thread."""
        self.title, self.scenario, self.society = game.title, game.scenario, game.model.society
        self.turns = pd.read_sql(
            "SELECT round, seat AS node, signal, action, player, name, status FROM turns"
            " LEFT JOIN players ON player = id WHERE game = ? ORDER BY round, seat",
            game.store.connection,
            params=[game.number],
            dtype={"action": "Int64", "player": "Int64"},
        )
        shape = -1, self.society.n_agents
        self.signals = self.turns["signal"].to_numpy().reshape(shape)
        self.actions: Integers = self.turns["action"].fillna(-1).to_numpy(int).reshape(shape)
        self.is_human = self.turns["player"].notna().to_numpy().reshape(shape)

    def files(self) -> dict[str, Callable[[], object]]:
        return {
            "summary.json": self.summary,
            "fit.json": lambda: {
                "conclusion": conclusion(self.table(), arguments_of(self.scenario)),
                "rules": RULES,
            },
            "replay.html": self.replay,
            "rounds.csv": lambda: csv_text(self.table()),
            "rounds-with-nicknames.csv": lambda: csv_text(
                self.table().assign(nickname=self.turns["name"])
            ),
            "scenario.toml": lambda: self.scenario,
        }

    def table(self) -> pd.DataFrame:
        """In the format that `fit` reads."""
        return self.turns[["round", "node", "signal"]].assign(
            action=self.turns["action"].map(dict(enumerate(self.society.states))),
            human=self.is_human.ravel().astype(int),
        )

    def summary(self) -> dict[str, Any]:
        """By round, the share of right answers, over the seats from which a person answered."""
        truth, rule = self.society.true_state, self._by_the_rule()
        has_people = bool(self.is_human.any())
        is_counted = (self.is_human | (not has_people)) & (self.actions >= 0)

        def share(right: Any) -> list[float | None]:
            rows = zip(right, is_counted, strict=True)
            return [float(row[seats].mean()) if seats.any() else None for row, seats in rows]

        return {
            "truth": truth,
            "hasPeople": has_people,
            "shares": {
                "class": share(self.actions == truth),
                "rule": share(rule.belief_in_truth),
                "alone": share(rule.private_belief_in_truth),
            },
            "scores": self._scores(),
        }

    def replay(self) -> str:
        """People's beliefs are not known, so both sides are coloured by what was said."""
        bots = np.count_nonzero(~self.is_human.any(axis=0))
        title = "The class and the bots" if bots else "The class"
        runs = [
            self._run(title, self.actions, f"with {counted(bots, 'bot')}" if bots else ""),
            self._run("The paper's rule", self._by_the_rule().actions, "on the same clues"),
        ]
        text = "A seat's colour shows how many of its answers so far were right."
        return player_html(self.society, runs, self.title, text, measure="Right answers")

    def _run(self, title: str, actions: Integers, note: str) -> RecordedRun:
        said = (actions[..., None] == np.arange(self.society.n_states)).cumsum(axis=0)
        said += ~said.any(axis=2, keepdims=True)  # an even colour until she has spoken
        shares = said / said.sum(axis=2, keepdims=True)
        return RecordedRun(
            title, shares, actions, self.signals, note, "right so far", "her answers so far"
        )

    def _by_the_rule(self) -> ByTheRule:
        truth, model, rounds = self.society.true_state, model_of(self.scenario), []
        for signals in self.signals.tolist():
            model.open_round(dict(enumerate(signals, 1)))
            model.close_round()
            rounds.append((model.actions, model.beliefs[:, truth], model.private_beliefs[:, truth]))
        return ByTheRule(*map(np.array, zip(*rounds, strict=True)))

    def _scores(self) -> list[dict[str, Any]]:
        """A point for each round in which she named the truth."""
        turns = self.turns[self.turns["status"].isin(["here", "gone"])]
        scores = (
            turns.assign(points=(turns["action"] == self.society.true_state).fillna(False))
            .groupby("player")
            .agg(name=("name", "first"), seat=("node", "first"), points=("points", "sum"))
            .sort_values("points", ascending=False, kind="stable")
        )
        places = scores["points"].rank(method="min", ascending=False).astype(int)
        rows: Any = scores.assign(place=places).to_dict("records")
        return list(rows)

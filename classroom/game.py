"""One game: the model's own rounds, with people supplying some of the declarations.

Seats are the model's nodes, numbered from 1. The methods that write belong inside the store's
`writing`. If that fails, this object is ahead of the file, and is to be loaded again.
"""

import time
from collections.abc import Mapping
from itertools import groupby
from typing import Literal, Self

from ..model import SocialLearningModel
from ..model.scenario import parse_toml, scenario_arguments
from .clues import Clues
from .setups import Arguments, Setup, quiet_model
from .store import Store

type Phase = Literal["playing", "paused", "over", "revealed"]


def arguments_of(scenario: str) -> Arguments:
    return scenario_arguments(parse_toml(scenario), None)


def model_of(scenario: str) -> SocialLearningModel:
    return quiet_model(arguments_of(scenario))


class Game:
    def __init__(self, store: Store, number: int) -> None:
        """Load it, by playing its recorded signals and declarations through the model."""
        self.store, self.number = store, number
        [row] = store.read("SELECT * FROM games WHERE id = ?", number)
        self.title: str = row["title"]
        self.question: str = row["question"]
        self.scenario: str = row["scenario"]
        self.rounds: int = row["rounds"]
        self.timer: int = row["timer"]
        self.phase: Phase = row["phase"]
        self.model = model_of(self.scenario)
        self.clues = Clues(self.model.society)
        seats = store.read("SELECT player, seat FROM seats WHERE game = ?", number)
        self.seat_of: dict[int, int] = dict(map(tuple, seats))
        # In the open round, by seat: who holds it, and what she has said.
        self.holders: dict[int, int] = {}
        self.answers: dict[int, int] = {}
        self._listen()
        turns = store.read("SELECT * FROM turns WHERE game = ? ORDER BY round, seat", number)
        for round_number, group in groupby(turns, lambda turn: turn["round"]):
            rows = list(group)
            self._open({turn["seat"]: turn["signal"] for turn in rows})
            said = {turn["seat"]: turn["action"] for turn in rows}
            if round_number <= row["closed"]:
                self._close(said)
            else:
                self.holders = {turn["seat"]: turn["player"] for turn in rows if turn["player"]}
                self.answers = {seat: state for seat, state in said.items() if state is not None}

    @classmethod
    def create(cls, store: Store, setup: Setup, people: int, rounds: int, timer: int) -> Self:
        number = store.write(
            "INSERT INTO games (title, question, scenario, rounds, timer, started)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(setup.title, setup.question, setup.scenario(people), rounds, timer, time.time()),
        )
        return cls(store, number)

    @property
    def is_on(self) -> bool:
        return self.phase in ("playing", "paused")

    @property
    def round(self) -> int:
        return self.model.round if self.is_on else min(self.model.round, self.rounds)

    def free_seats(self) -> list[int]:
        """A stubborn agent has no choice to make, so her seat stays with a bot."""
        taken, stubborn = set(self.seat_of.values()), self.model.stubborn.tolist()
        return [seat for seat, held in enumerate(stubborn, 1) if held < 0 and seat not in taken]

    def sit(self, player: int, seat: int) -> None:
        """If she does not answer the round that is open, the bot still does."""
        self.store.write("INSERT INTO seats VALUES (?, ?, ?)", self.number, seat, player)
        self.seat_of[player] = seat

    def give_up_seat(self, player: int) -> None:
        seat = self.seat_of.pop(player)
        self.store.write("DELETE FROM seats WHERE game = ? AND seat = ?", self.number, seat)
        if seat not in self.answers:
            self.holders.pop(seat, None)
            self._record([(None, None, seat)])

    def answer(self, player: int, round_number: int, state: int) -> None:
        """Only her first answer to the open round counts."""
        seat = self.seat_of.get(player)
        if self.is_on and round_number == self.round and seat and seat not in self.answers:
            self._record([(state, player, seat)])
            self.holders[seat], self.answers[seat] = player, state

    def open_round(self) -> None:
        self._open({})
        self.holders = {seat: player for player, seat in self.seat_of.items()}
        opened = self.number, self.round
        self.store.write_each(
            "INSERT INTO turns VALUES (?, ?, ?, ?, NULL, ?)",
            ((*opened, seat, it, self.holders.get(seat)) for seat, it in self.clues.latest.items()),
        )

    def close_round(self) -> None:
        """Players who have not answered are silent, and bots sample by the rule."""
        holders = self.holders
        self._close({seat: self.answers.get(seat) for seat in holders})
        self._record([(it, None, seat) for seat, it in self.said.items() if seat not in holders])
        self.store.write("UPDATE games SET closed = ? WHERE id = ?", self.round, self.number)
        if self.round < self.rounds:
            self.open_round()
        else:
            self.enter("over")

    def end(self) -> None:
        """The open round is the last, or is dropped if nobody has answered it yet."""
        is_dropped = not self.answers and self.round > 1
        self.rounds = self.round - is_dropped
        self.store.write("UPDATE games SET rounds = ? WHERE id = ?", self.rounds, self.number)
        if is_dropped:
            self.store.write(
                "DELETE FROM turns WHERE game = ? AND round > ?", self.number, self.rounds
            )
            self.enter("over")
        else:
            self.close_round()

    def enter(self, phase: Phase) -> None:
        self.store.write("UPDATE games SET phase = ? WHERE id = ?", phase, self.number)
        self.phase = phase

    def _open(self, signals: Mapping[int, float]) -> None:
        self.model.open_round(signals)
        self.clues.add(self.model.signals)

    def _close(self, declarations: Mapping[int, int | None]) -> None:
        self.model.close_round(declarations)
        self.holders, self.answers = {}, {}
        self._listen()

    def _listen(self) -> None:
        """By seat: the last round's declaration, and how often each state has been declared."""
        actions, counts = self.model.actions.tolist(), (self.model.counts - 1).tolist()
        self.said = {seat: None if it < 0 else it for seat, it in enumerate(actions, 1)}
        self.counts: dict[int, list[int]] = dict(enumerate(counts, 1))

    def _record(self, turns: list[tuple[int | None, int | None, int]]) -> None:
        """(action, player, seat) in the present round."""
        self.store.write_each(
            "UPDATE turns SET action = ?, player = ? WHERE seat = ? AND game = ? AND round = ?",
            ((*turn, self.number, self.round) for turn in turns),
        )

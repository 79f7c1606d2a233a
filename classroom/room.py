"""The people, the game that they are in, and its clock. Each change is saved before it shows."""

import hashlib
import secrets
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from ..common.errors import InputError
from .game import Game
from .limits import MAX_NICKNAME, MAX_PLAYERS
from .setups import Setup
from .store import NotSavedError, Store

# After this long, whoever was in the room is assumed to have left, unless a game is on.
NEXT_CLASS_SECONDS = 6 * 3600


class Room:
    def __init__(
        self, store: Store, setups: Mapping[str, Setup], now: Callable[[], float] = time.monotonic
    ) -> None:
        self.store, self.setups, self.now = store, setups, now
        self.tabs: Counter[int] = Counter()  # that each player has open
        self.trouble = ""  # with the disk
        self._load()
        if not self.secret:
            with self._saving():
                self._set(secret=secrets.token_urlsafe(32))
                self._change_code()
        elif not self.game_on and time.time() - self._written > NEXT_CLASS_SECONDS:
            with self._saving():
                self._send_home()
        self._wind_clock()

    def _load(self) -> None:
        [room] = self.store.read("SELECT * FROM room")
        self.code: str = room["code"]
        self.invitation: str = room["invitation"]
        self.secret: str = room["secret"]
        self.locked = bool(room["locked"])
        self.port: int | None = room["port"]
        self._written: float = room["written"]
        players = self.store.read("SELECT id, key, name FROM players WHERE status = 'here'")
        self.names: dict[int, str] = {row["id"]: row["name"] for row in players}
        self._by_key: dict[str, int] = {row["key"]: row["id"] for row in players}
        self.game = Game(self.store, room["game"]) if room["game"] else None

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            with self.store.writing():
                yield
        except NotSavedError as error:
            self.trouble = str(error)
            self._load()
            raise
        if self.trouble:
            self.trouble = ""
            self._wind_clock()  # those who could not answer get their time back

    def _set(self, **values: object) -> None:
        for column, value in values.items():
            self.store.write(f"UPDATE room SET {column} = ?", value)
            setattr(self, column, value)

    def _show(self, game: Game | None) -> None:
        self.store.write("UPDATE room SET game = ?", game and game.number)
        self.game = game

    def _change_code(self) -> None:
        self._set(code=f"{secrets.randbelow(10**6):06}", invitation=secrets.token_urlsafe(12))

    def remember_port(self, port: int) -> None:
        if port != self.port:
            with self._saving():
                self._set(port=port)

    # The people

    def player_with(self, secret: str) -> int | None:
        player = self._by_key.get(_key(secret))
        return player if player in self.names else None

    def join(self, secret: str, nickname: str) -> int:
        if self.locked:
            raise InputError("The room is locked. Ask the lecturer to let you in.")
        if len(self.names) >= MAX_PLAYERS:
            raise InputError(f"The room is full. The limit is {MAX_PLAYERS} players.")
        name, key = self._checked_name(nickname), _key(secret)
        with self._saving():
            player = self.store.write("INSERT INTO players (key, name) VALUES (?, ?)", key, name)
            self.names[player], self._by_key[key] = name, player
            self._fill_seats()
        return player

    def rename(self, player: int, nickname: str) -> None:
        self._check_present(player)
        name = self._checked_name(nickname, but_for=player)
        with self._saving():
            self.store.write("UPDATE players SET name = ? WHERE id = ?", name, player)
            self.names[player] = name

    def remove(self, player: int) -> None:
        self._check_present(player)
        with self._saving():
            self.store.write("UPDATE players SET status = 'removed' WHERE id = ?", player)
            del self.names[player]
            if (game := self.game_on) and player in game.seat_of:
                game.give_up_seat(player)
                self._fill_seats()

    def lock(self, locked: bool) -> None:
        with self._saving():
            self._set(locked=locked)

    def empty(self) -> None:
        """For another class. The games stay."""
        self._check_no_game_on()
        with self._saving():
            self._send_home()
            self._change_code()

    def _send_home(self) -> None:
        self.store.write("UPDATE players SET status = 'gone' WHERE status = 'here'")
        self.names = {}
        self._set(locked=False)
        self._show(None)

    def _check_present(self, player: int) -> None:
        if player not in self.names:
            raise InputError("That player has left the room.")

    def _checked_name(self, nickname: str, but_for: int | None = None) -> str:
        name = " ".join(unicodedata.normalize("NFC", nickname).split())
        kinds = {unicodedata.category(it) for it in name if it not in "\u200c\u200d"}
        if not any(kind[0] in "LNSP" for kind in kinds) or len(name) > MAX_NICKNAME:
            raise InputError(f"A nickname must have 1 to {MAX_NICKNAME} characters.")
        if kinds & {"Cc", "Cf", "Cs"}:
            raise InputError("That nickname has a hidden character. Please type it again.")
        if any(it.casefold() == name.casefold() for p, it in self.names.items() if p != but_for):
            raise InputError("Someone here has that nickname. Please choose another.")
        return name

    def _fill_seats(self) -> None:
        if game := self.game_on:
            standing = [player for player in self.names if player not in game.seat_of]
            free = game.free_seats()
            secrets.SystemRandom().shuffle(free)
            for player, seat in zip(standing, free, strict=False):
                game.sit(player, seat)

    # The game

    @property
    def game_on(self) -> Game | None:
        return self.game if self.game and self.game.is_on else None

    def start(self, setup: str, rounds: int, timer: int) -> None:
        self._check_no_game_on()
        if setup not in self.setups:
            raise InputError("That game is not available. Reload this page.")
        with self._saving():
            game = Game.create(self.store, self.setups[setup], len(self.names), rounds, timer)
            self._show(game)
            self._fill_seats()
            game.open_round()
        self._wind_clock()

    def answer(self, answers: Iterable[tuple[int, int, int, int]]) -> None:
        """(player, game, round, state) for each. They share one write to the disk."""
        if game := self.game_on:
            with self._saving():
                for player, number, round_number, state in answers:
                    if number == game.number and state < len(game.model.states):
                        game.answer(player, round_number, state)

    def awaited(self) -> list[int]:
        """Who has not answered, except those who missed the last round and are still away."""
        if not (game := self.game_on):
            return []

        def spoke(seat: int) -> bool:
            return game.round == 1 or game.said[seat] is not None

        return [
            player
            for player, seat in game.seat_of.items()
            if seat not in game.answers
            and (self.tabs[player] or (seat in game.holders and spoke(seat)))
        ]

    def move_on_if_due(self) -> None:
        if not (game := self.game) or not self.clock_runs:
            return
        if game.answers and not self.awaited():
            self.close_round(game.round)
        elif self.seconds_left() == 0:
            # With the Wi-Fi down, the clock would play the whole game in silence.
            is_cut_off = game.holders and not any(self.tabs[it] for it in game.holders.values())
            if is_cut_off:
                self.pause(True)
            else:
                self.close_round(game.round)

    def close_round(self, round_number: int) -> None:
        """Naming the round keeps a click that comes a moment late from closing the next."""
        if (game := self.game_on) and game.round == round_number:
            with self._saving():
                game.close_round()
            self._wind_clock()

    def pause(self, paused: bool) -> None:
        if game := self.game_on:
            left = self.seconds_left()
            with self._saving():
                game.enter("paused" if paused else "playing")
            self._wind_clock(left)

    def end(self) -> None:
        if game := self.game_on:
            with self._saving():
                game.end()

    def reveal(self, number: int) -> None:
        self._check_no_game_on()
        if not self.store.read("SELECT 1 FROM games WHERE id = ?", number):
            raise InputError("That game does not exist. Reload this page.")
        with self._saving():
            game = Game(self.store, number)
            game.enter("revealed")
            self._show(game)

    def to_lobby(self) -> None:
        self._check_no_game_on()
        with self._saving():
            self._show(None)

    def _check_no_game_on(self) -> None:
        if self.game_on:
            raise InputError("A game is being played. End it first.")

    @property
    def clock_runs(self) -> bool:
        return self.game is not None and self.game.phase == "playing" and not self.trouble

    def _wind_clock(self, seconds: float | None = None) -> None:
        self._seconds = seconds or (self.game.timer if self.game else 0)
        self._wound_at = self.now()

    def seconds_left(self) -> float | None:
        if not (game := self.game_on) or not game.timer:
            return None
        gone = self.now() - self._wound_at if self.clock_runs else 0
        return max(0.0, self._seconds - gone)


def _key(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()

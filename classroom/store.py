"""The room's SQLite file. When a `writing` block has ended, what it wrote is on the disk."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import filelock

from ..common.errors import InputError

VERSION = 1
APPLICATION_ID = int.from_bytes(b"BSCG")

SCHEMA = f"""
BEGIN;
CREATE TABLE room (
    code TEXT, invitation TEXT, secret TEXT, locked INTEGER DEFAULT 0, port INTEGER,
    game INTEGER, written REAL
);
INSERT INTO room DEFAULT VALUES;
-- `key` is a hash of her secret. `status` becomes 'gone' or 'removed'.
CREATE TABLE players (id INTEGER PRIMARY KEY, key TEXT, name TEXT, status TEXT DEFAULT 'here');
CREATE TABLE games (
    id INTEGER PRIMARY KEY, title TEXT, question TEXT, scenario TEXT, rounds INTEGER,
    timer INTEGER, started REAL, closed INTEGER DEFAULT 0, phase TEXT DEFAULT 'playing'
);
CREATE TABLE seats (game INTEGER, seat INTEGER, player INTEGER, PRIMARY KEY (game, seat));
-- `action` is a state's position, or NULL for silence. `player` is NULL for a bot.
CREATE TABLE turns (
    game INTEGER, round INTEGER, seat INTEGER, signal NUMERIC, action INTEGER, player INTEGER,
    PRIMARY KEY (game, round, seat)
) WITHOUT ROWID;
-- What `fit` reads: the last game that has ended.
CREATE VIEW last_game AS
    SELECT id, scenario FROM games WHERE phase IN ('over', 'revealed') ORDER BY id DESC LIMIT 1;
CREATE VIEW rounds AS
    SELECT round, seat AS node, signal, action, player IS NOT NULL AS human
    FROM turns WHERE game = (SELECT id FROM last_game) ORDER BY round, seat;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class NotSavedError(InputError):
    """The disk refused a write, and the file is as it was before."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with ExitStack() as stack:
            try:
                path.touch(0o600)  # it holds the truth and the lecturer's secret
                stack.enter_context(filelock.FileLock(f"{path.resolve()}.lock", timeout=0))
                self.connection = sqlite3.connect(path, timeout=1)
                stack.callback(self.connection.close)
                self._prepare()
            except filelock.Timeout:
                raise InputError(
                    f"{path} is in use by a classroom that is still running. "
                    "Stop that classroom, or choose another --store."
                ) from None
            except sqlite3.Error as error:
                raise InputError(
                    f"Cannot keep games in {path}: {error}. Choose another --store."
                ) from None
            self.close = stack.pop_all().close

    def _prepare(self) -> None:
        self.connection.row_factory = sqlite3.Row
        if not self.read("SELECT 1 FROM sqlite_master"):
            self.connection.executescript(SCHEMA)
        if self.read("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Choose another --store.")
        if (version := self.read("PRAGMA user_version")[0][0]) > VERSION:
            raise InputError(
                f"{self.path} has format {version}, but this release reads only formats up to "
                f"{VERSION}. Upgrade belief-samples, or choose another --store."
            )
        self.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self.connection.execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's writes, or none."""
        try:
            with self.connection:
                yield
                self.write("UPDATE room SET written = ?", time.time())
        except sqlite3.OperationalError as error:
            raise NotSavedError(
                f"Cannot save to {self.path.name}: {error}. Every answer that was shown as sent is "
                "saved. Free some space on that disk, and then continue."
            ) from None

    def write(self, statement: str, *values: object) -> int:
        """Returns the id of a row that it inserted."""
        return self.connection.execute(statement, values).lastrowid or 0

    def write_each(self, statement: str, rows: Iterable[tuple[Any, ...]]) -> None:
        self.connection.executemany(statement, rows)

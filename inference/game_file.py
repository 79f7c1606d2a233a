"""The file in which `belief-samples classroom` keeps its games, read through its two views."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from ..common.errors import InputError
from ..model.scenario import parse_toml, scenario_arguments

NEWEST_FORMAT = 1


class RecordedGame(NamedTuple):
    rounds: pd.DataFrame
    society: dict[str, Any]  # the model's arguments


def read_game(data: object) -> RecordedGame | None:
    """The last game that has ended, or None if `data` names no SQLite file."""
    if not isinstance(data, str | os.PathLike) or not (path := Path(data).expanduser()).is_file():
        return None
    with path.open("rb") as file:
        if file.read(16) != b"SQLite format 3\0":
            return None
    # Path.as_uri names the server of a Windows network drive as a host, which SQLite refuses.
    address = quote(path.resolve().as_posix().removeprefix("/"), safe="/:")
    try:
        with closing(sqlite3.connect(f"file:///{address}?mode=ro", uri=True)) as store:
            store.execute("BEGIN")  # a game may end between the two views
            [[version]] = store.execute("PRAGMA user_version")
            game = store.execute("SELECT scenario FROM last_game").fetchone()
            if version > NEWEST_FORMAT:
                raise InputError(
                    f"{path.name} has format {version}, and this release reads up to "
                    f"{NEWEST_FORMAT}. Upgrade belief-samples."
                )
            if game is None:
                raise InputError(f"{path.name} holds no game that has ended. End a game first.")
            rounds = pd.read_sql("SELECT * FROM rounds", store)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise InputError(f"{path.name} cannot be read as a classroom's games: {error}.") from None
    society = scenario_arguments(parse_toml(game[0]), None)
    names = dict(enumerate(society["states"]))
    return RecordedGame(rounds.assign(action=rounds["action"].map(names)), society)

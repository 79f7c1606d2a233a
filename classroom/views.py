"""All that a phone is sent, and all that the projector is sent."""

from typing import Any

from .game import Game
from .limits import MAX_ROUNDS, MAX_TIMER
from .room import Room

# Beyond this many, a phone shows the rest of her neighbours added together.
NEIGHBOURS_LISTED = 20
EARLIER_GAMES_LISTED = 30

type View = dict[str, Any]


def phone_view(room: Room, player: int) -> View:
    view: View = {"name": room.names[player], "phase": "lobby"}
    game = room.game
    if not game or player not in game.seat_of:
        return view | ({"phase": "standing"} if room.game_on else {})
    seat = game.seat_of[player]
    view |= _progress(room, game) | {"seat": seat}
    if not game.is_on:
        return view
    heard = game.clues.neighbours[seat]
    if rest := heard[NEIGHBOURS_LISTED:]:
        counts = [sum(each) for each in zip(*(game.counts[j] for j in rest), strict=True)]
        view["rest"] = {"number": len(rest), "counts": counts}
    return view | {
        "clues": game.clues.of(seat),
        "neighbours": [[j, game.said[j], game.counts[j]] for j in heard[:NEIGHBOURS_LISTED]],
        "answer": game.answers.get(seat),
        "missed": game.round > 1 and game.said[seat] is None,
    }


def lecturer_view(room: Room) -> View:
    """It has no signal and no declaration. The results are fetched after the reveal."""
    game = room.game
    view: View = {
        "phase": "lobby",
        "code": room.code,
        "locked": room.locked,
        "trouble": room.trouble,
        "players": [
            {"id": player, "name": name, "online": room.tabs[player] > 0}
            for player, name in room.names.items()
        ],
    }
    if game:
        return view | _progress(room, game) | _turnout(room, game)
    earlier = room.store.read(
        "SELECT id, title, started FROM games ORDER BY id DESC LIMIT ?", EARLIER_GAMES_LISTED
    )
    return view | {
        "setups": [[key, it.title, it.description] for key, it in room.setups.items()],
        "most": {"rounds": MAX_ROUNDS, "timer": MAX_TIMER},
        "earlier": [list(row) for row in earlier],
    }


def _progress(room: Room, game: Game) -> View:
    return {
        "phase": game.phase,
        "game": game.number,
        "question": game.question,
        "states": game.model.states,
        "round": game.round,
        "rounds": game.rounds,
        "timer": game.timer,
        "left": None if room.trouble else room.seconds_left(),
    }


def _turnout(room: Room, game: Game) -> View:
    return {
        "title": game.title,
        "answered": len(game.answers),
        "awaited": len(room.awaited()),
        "bots": len(game.model.nodes) - len(game.seat_of),
        "standing": len(room.names.keys() - game.seat_of.keys()),
    }

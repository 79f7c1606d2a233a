"""The rules of the game, with a clock that the tests move."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from belief_samples.classroom import room as room_module
from belief_samples.classroom.game import model_of
from belief_samples.classroom.results import Results
from belief_samples.classroom.setups import own_setup
from belief_samples.classroom.store import NotSavedError, Store
from belief_samples.classroom.views import lecturer_view, phone_view
from belief_samples.common.errors import InputError


def say(room, answers):
    room.answer((who, room.game.number, room.game.round, it) for who, it in answers.items())
    room.move_on_if_due()


def turns(room, player):
    query = "SELECT round, action FROM turns WHERE player = ? ORDER BY round"
    return [tuple(row) for row in room.store.read(query, player)]


@pytest.mark.parametrize("people", [0, 1, 2])
def test_the_lobby_starts_however_few_came_and_whoever_is_not_looking(open_room, people):
    room = open_room(people)
    room.tabs.clear()
    room.start("experts", 3, 0)
    assert (lecturer_view(room)["round"], lecturer_view(room)["bots"]) == (1, 12 - people)


def test_bots_alone_play_the_models_own_run(open_room):
    room = open_room()
    room.start("weak", 8, 0)
    model, expected = model_of(room.game.scenario), []
    for number in range(1, 9):
        room.close_round(number)
        model.advance(1)
        expected.append((model.signals.tolist(), model.actions.tolist()))
    results = Results(room.game)
    assert list(zip(results.signals.tolist(), results.actions.tolist(), strict=True)) == expected


def test_a_round_closes_on_the_last_answer_the_timer_or_the_lecturers_word(open_room, clock):
    room = open_room(2)
    room.start("weak", 3, 20)
    say(room, {1: 0})
    assert room.game.round == 1
    say(room, {2: 1})
    clock.now += 19.9
    say(room, {1: 1})
    assert room.game.round == 2
    clock.now += 0.2
    room.move_on_if_due()
    assert phone_view(room, 2)["missed"]
    room.close_round(2)
    assert room.game.phase == "playing"
    room.close_round(3)
    assert room.game.phase == "over"
    assert turns(room, 1) == [(1, 0), (2, 1), (3, None)]
    assert turns(room, 2) == [(1, 1), (2, None), (3, None)]


def test_only_a_first_answer_to_the_open_round_counts(open_room):
    room = open_room(2)
    room.start("weak", 3, 0)
    room.answer([(1, 1, 2, 0), (1, 7, 1, 0), (1, 1, 1, 2), (1, 1, 1, 1), (1, 1, 1, 0)])
    room.close_round(1)
    room.answer([(2, 1, 1, 0)])
    assert (turns(room, 1), turns(room, 2)) == ([(1, 1), (2, None)], [(1, None), (2, None)])


def test_one_who_has_gone_holds_up_one_round_only(open_room):
    room = open_room(2)
    room.start("weak", 9, 0)
    room.tabs[2] = 0
    room.close_round(1)
    say(room, {1: 0})
    assert room.game.round == 3
    room.tabs[2] = 1
    say(room, {1: 0})
    assert room.game.round == 3


def test_a_pause_stops_the_clock_and_keeps_an_answer_on_its_way(open_room, clock):
    room = open_room(1)
    room.start("weak", 3, 20)
    clock.now += 5
    room.pause(True)
    clock.now += 500
    say(room, {1: 0})
    assert (room.game.round, room.seconds_left()) == (1, 15)
    room.pause(False)
    room.move_on_if_due()
    assert turns(room, 1) == [(1, 0), (2, None)]


def test_the_game_pauses_when_every_phone_is_cut_off(open_room, clock):
    room = open_room(3)
    room.start("weak", 3, 20)
    room.tabs.clear()
    clock.now += 21
    room.move_on_if_due()
    assert (room.game.phase, room.game.round, room.seconds_left()) == ("paused", 1, 20)


def test_a_latecomer_who_is_connected_is_waited_for(open_room):
    room = open_room(2)
    room.start("weak", 3, 0)
    late = room.join("late", "late")
    room.tabs[late] += 1
    say(room, {1: 0, 2: 0})
    assert (room.game.round, room.awaited()) == (1, [late])
    say(room, {late: 1})
    assert room.game.round == 2


def test_a_latecomer_takes_a_bots_seat_and_is_not_waited_for_while_away(open_room):
    room = open_room(10)
    room.start("weak", 3, 0)
    late = [room.join(name, name) for name in "abc"]
    assert [phone_view(room, it)["phase"] for it in late] == ["playing", "playing", "standing"]
    say(room, {late[0]: 1} | dict.fromkeys(range(1, 11), 0))
    assert None not in room.game.said.values()
    assert (turns(room, late[0]), turns(room, late[1])) == ([(1, 1), (2, None)], [(2, None)])
    seat = room.game.seat_of[4]
    room.remove(4)
    assert phone_view(room, late[2])["seat"] == seat
    assert room.player_with("secret 3") is None


def test_a_removed_players_seat_goes_to_a_bot_and_her_name_off_the_scores(open_room):
    room = open_room(2)
    room.start("weak", 2, 0)
    say(room, {1: 0, 2: 0})
    say(room, {1: 0})
    room.remove(2)
    room.move_on_if_due()
    results = Results(room.game)
    assert results.is_human.sum(axis=1).tolist() == [2, 1]
    assert results.actions.min() == 0
    assert [it["name"] for it in results.summary()["scores"]] == ["Player 0"]


def test_a_second_game_takes_the_same_people_and_no_answer_meant_for_the_first(open_room):
    room = open_room(3)
    room.start("weak", 5, 0)
    with pytest.raises(InputError, match="End it first"):
        room.start("weak", 5, 0)
    room.end()
    room.to_lobby()
    room.start("communities", 5, 0)
    room.answer([(1, 1, 1, 0)])
    views = [phone_view(room, player) for player in (1, 2, 3)]
    assert [(it["game"], it["round"], it["answer"]) for it in views] == [(2, 1, None)] * 3


@pytest.mark.parametrize(("answers", "rounds"), [({}, 1), ({1: 1}, 2)])
def test_ending_early_keeps_every_answer(open_room, answers, rounds):
    room = open_room(2)
    room.start("weak", 9, 0)
    say(room, {1: 0, 2: 0})
    say(room, answers)
    room.end()
    for look in (lambda: room, open_room):
        game = look().game
        assert (game.phase, game.round, len(Results(game).actions)) == ("over", rounds, rounds)


@pytest.mark.parametrize("name", ["", "  ", "x" * 21, "a\u202eb", "\u200d", " player  0", "a\0"])
def test_a_nickname_is_short_visible_and_her_own(open_room, name):
    room = open_room(1)
    with pytest.raises(InputError, match="nickname"):
        room.join("another", name)
    assert len(room.names) == 1


def test_a_locked_or_full_room_keeps_its_own_people(open_room, monkeypatch):
    room = open_room(2)
    room.lock(True)
    room = open_room()
    with pytest.raises(InputError, match="locked"):
        room.join("another", "Ada")
    room.lock(False)
    monkeypatch.setattr(room_module, "MAX_PLAYERS", 2)
    with pytest.raises(InputError, match="full"):
        room.join("another", "Ada")
    assert room.player_with("secret 1") == 2


def test_next_weeks_class_finds_an_empty_room_unless_a_game_is_on(open_room, monkeypatch):
    room = open_room(2)
    room.start("weak", 2, 0)
    monkeypatch.setattr(room_module, "NEXT_CLASS_SECONDS", -1)
    room = open_room()
    assert len(room.names) == 2
    room.end()
    view = lecturer_view(open_room())
    assert (view["phase"], view["players"], len(view["earlier"])) == ("lobby", [], 1)


def test_a_phone_gets_her_own_signals_and_her_neighbours_words_and_no_more(open_room):
    room, rng = open_room(20), np.random.default_rng(1)
    room.start("weak", 6, 0)
    for _ in range(5):
        say(room, {player: int(rng.integers(2)) for player in room.names})
    say(room, dict.fromkeys(range(2, 21), 0))
    view, results = phone_view(room, 1), Results(room.game)
    i, said = view["seat"] - 1, results.actions[:5]
    heard = np.flatnonzero(room.game.model.society.trust.toarray()[i])
    own = results.signals[:, i]
    assert json.loads(json.dumps(view)) == {
        **{"name": "Player 0", "phase": "playing", "game": 1, "seat": i + 1},
        **{"question": "What is in the box?", "states": ["Cat", "Dog"]},
        **{"round": 6, "rounds": 6, "timer": 0, "left": None, "answer": None, "missed": False},
        "clues": {
            "chances": [[0.6, 0.4], [0.4, 0.6]],
            "signal": own[-1],
            "tally": [6 - own.sum(), own.sum()],
        },
        "neighbours": [
            [j + 1, said[-1, j], [5 - said[:, j].sum(), said[:, j].sum()]] for j in heard
        ],
    }


def test_the_projector_is_the_same_whatever_is_true_or_said(open_room):
    room, shown = open_room(3), []
    for state in (0, 1, 0, 1):
        room.start("weak", 2, 0)
        say(room, {1: state, 2: state})
        during = lecturer_view(room)
        room.end()
        shown.append([view | {"game": 0} for view in (during, lecturer_view(room))])
    assert all(it == shown[0] for it in shown)


def test_a_hub_sees_most_of_her_neighbours_added_together(open_room, tmp_path):
    (tmp_path / "all.toml").write_text(
        'version = 1\nnetwork = "complete"\nn_agents = 30\nn_states = 2'
    )
    room = open_room(1, own=own_setup(tmp_path / "all.toml"))
    room.start("own", 3, 0)
    say(room, {1: 0})
    view = phone_view(room, 1)
    assert (len(view["neighbours"]), view["rest"]["number"]) == (20, 9)
    assert sum(view["rest"]["counts"]) == 9


def test_a_restart_gives_every_phone_the_view_that_it_had(open_room, tmp_path):
    text = 'version = 1\nnetwork = "ring"\nn_agents = 4\n[likelihoods]\n'
    text += "".join(f"{i} = {{ means = [0, 1], spread = 2 }}\n" for i in range(3))
    (tmp_path / "gauges.toml").write_text(text)
    room = open_room(4, own=own_setup(tmp_path / "gauges.toml"))
    room.start("own", 9, 30)
    say(room, {1: 0, 2: 1, 3: 0})
    room.close_round(1)
    say(room, {2: 0})
    views, beliefs = [phone_view(room, it) for it in room.names], room.game.model.beliefs
    room = open_room()
    assert [phone_view(room, it) for it in room.names] == views
    assert (room.game.model.beliefs == beliefs).all()


def test_a_round_that_cannot_be_saved_stays_open_with_its_answers(open_room, clock):
    room = open_room(40)
    room.start("weak", 50, 20)
    room.store.read("PRAGMA max_page_count = 1")  # SQLite raises it to the present size
    with pytest.raises(NotSavedError, match="disk is full"):  # noqa: PT012
        for number in range(1, 50):  # noqa: B007
            say(room, dict.fromkeys(room.names, 1))
    assert (room.game.round, len(room.game.answers)) == (number, 40)
    assert "Free some space" in lecturer_view(room)["trouble"]
    clock.now += 100
    assert phone_view(room, 1)["left"] is None
    room.store.read("PRAGMA max_page_count = 100000")
    room.close_round(number)
    assert (room.game.round, room.trouble, room.seconds_left()) == (number + 1, "", 20)
    assert room.game.counts[room.game.seat_of[1]] == [0, number]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 2", "format 2"),
        ("PRAGMA application_id = 0", "another program's"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, script, message):
    path = tmp_path / "games.sqlite"
    Store(path).close()
    with closing(sqlite3.connect(path)) as file:
        file.execute(script)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        Store(path)
    assert path.read_bytes() == before


def test_a_text_file_or_a_store_in_use_is_refused(open_room, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes")
    with pytest.raises(InputError, match="not a database"):
        Store(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "my notes"
    with pytest.raises(InputError, match="still running"):
        Store(open_room().store.path)

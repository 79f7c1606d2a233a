"""The reveal's numbers, against the equations worked in NumPy."""

import dataclasses
import json

import numpy as np
import pytest

from belief_samples.classroom.game import arguments_of, model_of
from belief_samples.classroom.results import Results
from belief_samples.classroom.setups import own_setup
from belief_samples.classroom.views import phone_view
from belief_samples.cli.main import main
from belief_samples.common.errors import InputError
from belief_samples.inference import fit


def play(room, rounds, choose, setup="weak"):
    room.start(setup, rounds, 0)
    for number in range(1, rounds + 1):
        answers = {player: choose(phone_view(room, player)) for player in room.names}
        room.answer((who, 1, number, it) for who, it in answers.items() if it is not None)
        room.close_round(number)
    return Results(room.game)


def test_the_curves_are_over_the_seats_from_which_people_answered(open_room):
    room, seats = open_room(4), []

    def choose(view):
        if view["name"] != "Player 3" and view["round"] != 2:
            seats.append(view["seat"] - 1)
            return view["clues"]["signal"]

    results = play(room, 3, choose)
    summary, model = results.summary(), model_of(results.scenario)
    truth, seats = model.true_state, seats[:3]
    is_right = results.signals[:, seats] == truth
    odds = 1.5 ** np.where(is_right, 1, -1).cumsum(axis=0)
    by_rule = []
    for _ in range(3):
        model.advance(1)
        by_rule.append(model.beliefs[seats, truth].mean())
    expected = {"class": is_right.mean(1), "alone": (odds / (1 + odds)).mean(1), "rule": by_rule}
    for name, (first, _, last) in expected.items():
        assert summary["shares"][name] == pytest.approx([first, None, last])
    points = [*is_right[[0, 2]].sum(axis=0).tolist(), 0]
    assert {it["name"]: (it["points"], it["place"]) for it in summary["scores"]} == {
        f"Player {i}": (own, 1 + sum(other > own for other in points))
        for i, own in enumerate(points)
    }


def test_the_fit_recognises_copiers_and_the_downloads_give_the_same(open_room, tmp_path):
    def copy(view):
        said = [each[1] for each in view["neighbours"]]
        return view["clues"]["signal"] if view["round"] == 1 else int(np.mean(said) > 0.5)

    room = open_room(60)
    room.setups["weak"] = dataclasses.replace(room.setups["weak"], seed=1)
    files = play(room, 12, copy).files()
    shown = files["fit.json"]()
    assert shown["conclusion"].startswith("The rule 'majority' is clearly")
    for name in ("rounds-with-nicknames.csv", "scenario.toml"):
        (tmp_path / name).write_text(files[name](), newline="")
    again = fit(
        tmp_path / "rounds-with-nicknames.csv",
        scenario=tmp_path / "scenario.toml",
        rules=list(shown["rules"]),
        held_out=False,
    )
    assert again.conclusion == shown["conclusion"]


def test_fit_reads_the_last_game_that_has_ended_from_the_store(open_room, tmp_path, capsys):
    (tmp_path / "own.toml").write_text('version = 1\nstates = ["1", "0"]\nn_experts = 34')
    room = open_room(20, own=own_setup(tmp_path / "own.toml"))
    with pytest.raises(InputError, match="no game that has ended"):
        fit(room.store.path)
    results = play(room, 6, lambda view: [0, 1, None][(view["seat"] + view["round"]) % 3], "own")
    room.start("weak", 3, 0)
    society = arguments_of(results.scenario)
    expected = fit(results.table(), scenario=society, rules="isolated", lapse=0.1)
    assert repr(fit(room.store.path, rules="isolated", lapse=0.1)) == repr(expected)
    assert main(["fit", str(room.store.path), "--rules", "isolated", "--lapse", "0.1"]) == 0
    assert expected.table() in capsys.readouterr().out


@pytest.mark.parametrize(("people", "state"), [(0, None), (1, None), (1, 0)])
def test_the_smallest_games_have_a_whole_reveal_without_nicknames(open_room, people, state):
    files = play(open_room(people), 1, lambda view: state, "experts").files()
    made = {name: json.dumps(make(), allow_nan=False) for name, make in files.items()}
    assert ("does not show" if state == 0 else "nothing to fit") in made["fit.json"]
    named = {name for name, text in made.items() if "Player 0" in text}
    assert named == ({"summary.json", "rounds-with-nicknames.csv"} if people else set())


def test_a_nickname_is_no_formula(open_room):
    room = open_room()
    room.join("secret", "=1+1")
    assert ",'=1+1\r\n" in play(room, 1, lambda view: 0).files()["rounds-with-nicknames.csv"]()

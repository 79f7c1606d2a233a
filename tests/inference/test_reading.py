"""Every way of giving the same data gives the same likelihood, and a slip names its line."""

import io
import math

import networkx as nx
import pandas as pd
import pytest

from belief_samples.agents import Gaussian
from belief_samples.common.errors import InputError
from belief_samples.inference import fit

CLEAN = """round,node,signal,action,human
1,Ann,0,A,1
1,Zoë,1,B,0
2,Ann,,B,1
2,Zoë,,,1
3,Ann,0,A,1
"""
# Ann's odds on A are the root of (private odds x Zoë's counts): 2, then 2 x 1/2, then 4 x 1/2.
BY_HAND = 2 * math.log(2**0.5 / (1 + 2**0.5)) + math.log(0.5)
SOCIETY = {
    "network": nx.Graph([("Ann", "Zoë")]),
    "states": ["A", "B"],
    "likelihoods": {...: [[2 / 3, 1 / 3], [1 / 3, 2 / 3]]},
    "self_confidence": 0.5,
}


def height(data, **arguments):
    result = fit(data, **SOCIETY | arguments, rules="belief-samples", free=[])
    return result.comparison.loc[0, "log_likelihood"]


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "rounds.csv").write_bytes(text.encode(encoding))
        return tmp_path / "rounds.csv"

    return saved


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Our experiment\n\n" + CLEAN.replace(",", "\t").replace("round", "Round"),
        CLEAN.replace(",,,", ",NA,NA,").replace(",,", ",NA,").replace("Ann", '" Ann"'),
        CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",FALSE\n").replace("ë", "e\u0308"),
        CLEAN.replace("0,A", "0.0,0.0").replace(",B", ",1"),
        CLEAN.replace("2,Zoë,,,1\n", ""),
        CLEAN.replace("2,Zoë,,,1\n", "2,Zoë\n"),
    ],
)
def test_files_as_people_save_them(text, saved):
    assert height(saved(text)) == pytest.approx(BY_HAND)


def test_frames_and_workbooks(saved, tmp_path):
    frame = pd.read_csv(saved(CLEAN))
    with pd.ExcelWriter(tmp_path / "rounds.xlsx") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="notes")
        frame.to_excel(book, sheet_name="data", startrow=2)
    forms = (
        frame[::-1],
        frame.convert_dtypes(),
        frame.astype("category"),
        frame.set_index(["round", "node"]),
        frame.assign(human=frame["human"] == 1, action=frame["action"].map({"A": 0, "B": 1})),
        tmp_path / "rounds.xlsx",
    )
    assert [height(data) for data in forms] == pytest.approx([BY_HAND] * len(forms))


def test_columns_signals_and_encoding_can_be_named(saved):
    text = CLEAN.replace("action", "guess").replace("0,A", "red,A").replace("1,B", "blue,B")
    path, names = saved(text, "cp1252"), {"columns": {"action": "guess"}, "signals": "red,blue"}
    with pytest.raises(InputError, match=r"line 3 is not UTF-8.*--data-encoding"):
        height(path, **names)
    assert height(path, **names, reading={"encoding": "cp1252"}) == pytest.approx(BY_HAND)


def test_own_codes_for_actions_and_gaps(saved):
    text = CLEAN.replace(",A,", ",2,").replace(",B,", ",1,").replace(",,,", ",-99,0,")
    codes = {"actions": [2, 1], "missing_action": 0, "missing_signal": ["lost", -99]}
    for data in (saved(text.replace(",,", ",lost,")), pd.read_csv(io.StringIO(text))):
        assert height(data, **codes) == pytest.approx(BY_HAND)


def test_a_misspelt_signal_gets_a_suggestion(saved):
    path = saved(CLEAN.replace("0,A", "red,A").replace("1,B", "Blue,B"))
    with pytest.raises(InputError, match=r"can see\. Did you mean 'blue'"):
        height(path, signals="red,blue")


def test_gaussian_signals_with_decimal_commas(saved):
    text = CLEAN.replace(",", ";").replace("0;A", "-0,5;A")
    likelihoods = {...: Gaussian([-math.log(2), math.log(2)])}  # so -0.5 doubles the odds on A
    assert height(saved(text), likelihoods=likelihoods) == pytest.approx(BY_HAND)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3,Ann", "3,Anne", "rounds.csv: line 6: the network has no node 'Anne'. Did you mean"),
        ("3,Ann", "3,", "line 6: the network has no node ''"),
        ("3,Ann", "1,Ann", "line 6: node 'Ann' already has a row for this round, at line 2"),
        ("3,Ann", "0,Ann", "line 6: round '0' is not one of 1, 2, 3"),
        ("3,Ann", "2.5,Ann", "line 6: round '2.5'"),
        ("3,Ann", ",Ann", "line 6: round ''"),
        ("3,Ann", "20240131,Ann", "line 6: up to round 20240131, fewer than"),
        (",,B", ",,C", "line 4: action 'C' is not a state"),
        (",,B", ",,-1", "line 4: action '-1' is not a state"),
        (",,B", ",2,B", "line 4: signal '2' is not one that this agent can see"),
        (",,B", ",0.5,B", "line 4: signal '0.5'"),
        (",,B", ",yes,B", "line 4: signal 'yes' is unknown.*--signals"),
        (",,B,1", ",,B,", "line 4: human must be 1 or 0"),
        (",,B,1", ",,B,1,7", "line 4 .* more cells"),
        ("action", "guess", "no column is called 'action'.*--column action=NAME"),
        ("human", "Action", "several columns are called 'action'"),
        (",1\n", ",0\n", "no declaration to score"),
        (CLEAN[CLEAN.index("1") :], "", "no rows"),
    ],
)
def test_a_slip_names_its_line(old, new, message, saved):
    with pytest.raises(InputError, match=message):
        height(saved(CLEAN.replace(old, new)))


def test_a_slip_in_a_frame_names_its_row(saved):
    with pytest.raises(InputError, match="data: row 14: action 'C'"):
        height(pd.read_csv(saved(CLEAN + "3,Zoë,,C,1\n")).set_axis(range(9, 15)))


def test_numbered_states_are_never_taken_for_positions(saved):
    text = CLEAN.replace(",A,", ",1,").replace(",B,", ",2,")
    assert height(saved(text), states=["1", "2"]) == pytest.approx(BY_HAND)
    with pytest.raises(InputError, match="action '0' is not a state"):
        height(saved(text.replace(",,2,", ",,0,")), states=["1", "2"])


@pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")
def test_the_stubborn_are_heard_and_not_scored(saved):
    path = saved(CLEAN.replace("B,0", "B,1"))
    assert height(path, stubborn={"Zoë": "B"}) == pytest.approx(BY_HAND)
    with pytest.raises(InputError, match="line 3: node 'Zoë' is stubborn"):
        height(path, stubborn={"Zoë": "A"})

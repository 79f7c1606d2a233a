import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from belief_samples.cli import fit as command
from belief_samples.cli.main import main
from belief_samples.inference import fit, table
from belief_samples.model import SocialLearningModel
from belief_samples.visualization import plot_fit

EXAMPLES = Path(__file__).parents[2] / "examples"
FIT = "fit rounds.csv class.toml"


@pytest.fixture(autouse=True)
def beside_the_example(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES / "fitting", tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "own_rule.py", tmp_path)
    monkeypatch.chdir(tmp_path)


def run(words):
    return main(words.split())


def test_it_prints_draws_and_saves_what_python_finds(capsys):
    assert run(f"{FIT} --rules isolated,belief-samples --people --figure f.png --save f.toml") == 0
    result = fit("rounds.csv", scenario="class.toml", rules=["isolated", "belief-samples"])
    parts = result.table(), result.people_table(), result.conclusion
    assert capsys.readouterr().out == "\n\n".join(parts) + "\n"
    assert "'belief-samples' fits clearly better than 'isolated'" in result.conclusion
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")
    saved = SocialLearningModel.from_scenario("f.toml")
    assert saved.self_confidence[0] == result.estimates["estimate"][0]


def test_the_figure_shows_the_data_and_the_predictions():
    result = fit("rounds.csv", scenario="class.toml", rules=["isolated", "belief-samples"])
    observed, best, _ = plot_fit(result, "blue").axes[0].get_lines()
    data = pd.read_csv("rounds.csv")
    assert observed.get_ydata() == pytest.approx(
        (data["action"] == "blue").groupby(data["round"]).mean().to_numpy()
    )
    predicted = result.predictions.query("rule == 'belief-samples' and state == 'blue'")
    assert list(best.get_ydata()) == list(predicted["predicted"])


def test_groups_with_their_own_codes_are_fitted_and_saved(capsys):
    words = "fit groups.csv urns.toml --rules belief-samples,isolated --signals red,blue"
    for pair in ("round=Period", "node=Participant", "signal=Ball", "action=Guess"):
        words += f" --column {pair}"
    words += " --missing-action timeout --missing-action -99 --missing-signal lost"
    assert run(f"{words} --actions 1,0 --csv fit.csv --save fit.toml") == 0
    printed, saved = capsys.readouterr(), pd.read_csv("fit.csv")
    assert not printed.err
    assert "reversed" not in printed.out
    assert list(saved["parameter"]) == ["self_confidence", "sharpness", "sharpness"]
    for number in (f"{saved['aic'][2]:.1f}", f"{saved['estimate'][0]:.3f}"):
        assert number in printed.out
    assert run(words) == 0
    assert "the codes may be reversed" in capsys.readouterr().out


def test_the_figure_follows_each_groups_own_state():
    columns = {"round": "Period", "node": "Participant", "signal": "Ball", "action": "Guess"}
    codes = {"signals": "red,blue", "actions": [1, 0], "missing_action": "timeout"}
    result = fit("groups.csv", scenario="urns.toml", columns=columns, rules="linear", **codes)
    data = pd.read_csv("groups.csv")
    reds = (data["Ball"] == "red").groupby(data["Participant"].str[:2]).transform("mean")
    follows = ((data["Guess"] == "1") == (reds > 0.5))[data["Guess"] != "timeout"]
    [axes] = plot_fit(result).axes
    assert "their group's signals favour" in axes.get_ylabel()
    assert axes.lines[0].get_ydata() == pytest.approx(follows.groupby(data["Period"]).mean().array)
    x, y = axes.collections[0].get_paths()[0].vertices.T
    assert np.ptp(y[x == 10]) == pytest.approx(2 * 1.96 * result.favoured["std_dev"].iloc[-1])


def test_simulate_wrote_the_example_as_its_scenario_says():
    words = Path("class.toml").read_text().splitlines()[1].partition("belief-samples ")[2]
    assert run(words.replace("rounds.csv", "again.csv")) == 0
    pd.testing.assert_frame_equal(pd.read_csv("again.csv"), pd.read_csv("rounds.csv"))


def test_a_simulated_run_is_fitted_with_the_same_flags(capsys):
    society = "--network small-world --agents 40 --states +,- --seed 3"
    assert run(f"simulate {society} --rounds 100 --silence 0.2 --declarations run.csv") == 0
    capsys.readouterr()
    assert run(f"fit run.csv {society} --rule belief-samples --sharpness 1") == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith(f"{pd.read_csv('run.csv')['action'].count():,} declarations by 40")
    *_, name, _, _, low, _, high = lines[3].split()
    assert (name, lines[4].split()) == ("self_confidence", ["sharpness", "1", "fixed"])
    assert float(low) < 0.1 < float(high)


def test_own_rules_columns_and_reading_options(capsys):
    data = pd.read_csv("rounds.csv").rename(columns={"action": "guess"})
    data["signal"] = data["signal"].map({0: "rød", 1: "blå"})
    data.to_csv("rounds.csv", encoding="cp1252")
    words = f"{FIT} --column action=guess --signals rød,blå --data-encoding cp1252"
    words += " --code own_rule.py --rules forgetful,belief-samples --held-out none"
    assert run(f"{words} --set keep=1") == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[3][1:] == rows[6][1:]  # keeping all, it is the paper's rule
    assert run(f"{words} --bounds keep=0:1 --free keep --self-confidence 0.4") == 0
    assert " keep " in capsys.readouterr().out


def test_a_fit_of_your_own_rule_is_saved_and_fitted_again(capsys):
    assert run(f"{FIT} --code own_rule.py --rule forgetful --bounds keep=0:1 --save f.toml") == 0
    first = capsys.readouterr().out.splitlines()[3].split()
    assert run("fit rounds.csv f.toml --code own_rule.py --rule forgetful --free none") == 0
    assert first[:2] in [line.split()[:2] for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit rounds.csv", "Name a scenario"),
        ("fit absent.csv class.toml", "no file"),
        ("fit rounds.csv --network ring --agents 12", "what the signals mean"),
        (f"{FIT} --save class.toml --overwrite", "which this run uses"),
        (f"{FIT} --figure fit.jpg", "ends in .pdf"),
        (f"{FIT} --csv rounds.csv --overwrite", "which this run uses"),
        (f"{FIT} --csv groups.csv", "would be lost"),
        (f"{FIT} --missing timeout", "use --missing-action"),
        ("check urns.toml --header", '[network]\nfile = "YOUR FILE"\nheader = true'),
        (f"{FIT} --overwrite", "--overwrite needs"),
        (f"{FIT} --column action", "NAME=VALUE"),
        (f"{FIT} --bounds lapse=1", "LOW:HIGH"),
        (f"{FIT} --set cluster=1", "uses that name itself"),
        (f"{FIT} --rule isolated --delta 0.2", "none of these rules"),
        (f"{FIT} --data-sheet one", "does not apply to a text file"),
        ("simulate class.toml --declarations rounds.csv", "would be lost"),
        ("simulate class.toml --declarations new.csv --leap", "every round"),
        ("simulate class.toml --declarations new.csv --samples 2", "one declaration"),
        ("simulate class.toml --declarations new.csv --rounds 1e9", "the limit"),
    ],
)
def test_slips_are_refused_and_nothing_is_lost(words, message, capsys):
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert run(words) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_every_reading_option_has_a_flag():
    assert command.READING == table.READING

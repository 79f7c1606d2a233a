import pandas as pd
from matplotlib.image import imread

from belief_samples.cli.main import main
from belief_samples.experiments import claims
from belief_samples.experiments.claims.signals import lemma_2


def test_every_claim_gets_a_verdict_and_a_figure(tmp_path, capsys):
    assert main(["verify", "--out", str(tmp_path / "new")]) == 0
    table = pd.read_csv(tmp_path / "new" / "claims.csv")
    lemmas = {f"Lemma {number}" for number in range(1, 8)}
    assert set(table.claim) == lemmas | {"Proposition 1", "Theorem 1", "Mislearning", "Forecast"}
    others = table[table.verdict != "holds"]
    assert dict(zip(others.claim, others.verdict, strict=True)) == {
        **dict.fromkeys(["Lemma 3", "Lemma 6"], "false as printed"),
        **dict.fromkeys(["Lemma 4", "Theorem 1", "Forecast"], "beyond any reachable round"),
    }
    assert len(others) == 5
    assert others.note.notna().all()
    assert table.measurement.str.contains("±|% to ").all()

    report, said = (tmp_path / "new" / "claims.md").read_text("utf-8"), capsys.readouterr().out
    assert all(text in report and text in said for text in table.measurement)
    figures = list((tmp_path / "new").glob("*.png"))
    assert len(figures) == 11
    for figure in figures:
        pixels = imread(figure)
        assert f"({figure.name})" in report
        assert (pixels[..., 0] != pixels[..., 2]).mean() > 0.002


def test_a_failed_check_is_the_exit_status(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(claims, "verify", lambda seed: [lemma_2(claims.Runs("isolated", seed))])
    assert main(["verify", "--out", str(tmp_path)]) == 1
    assert "[FAILS]" in capsys.readouterr().out

import dataclasses
import math

import matplotlib as mpl
import matplotlib.pyplot as plt
import mesa
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import RULES, InputError
from belief_samples.experiments import load_results, run_sweep
from belief_samples.model import SocialLearningModel
from belief_samples.visualization import (
    plot_bits,
    plot_error,
    plot_heat_map,
    plot_learning,
    plot_mislearning,
    plot_network,
    plot_panels,
    save_figure,
)
from belief_samples.visualization.figures.estimates import mean_curve, median_curve, share

EXPERT = {0: [[0.8, 0.2], [0.2, 0.8]]}


@pytest.fixture(autouse=True)
def headless():
    mpl.use("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    experiment = {
        "model": {"network": "complete", "n_agents": 5, "likelihoods": EXPERT},
        "sweep": {
            "self_confidence": [0.8, 0.3],
            "rule": ["sampled-linear", "belief-samples", "isolated"],
        },
        "run": {"rounds": 300, "replicates": 20, "per_decade": 2},
    }
    run_sweep(experiment, out, workers=1, progress=False)
    return load_results(out)


def lines(ax):
    return {line.get_label(): line for line in ax.lines}


def batch_run(steps, **parameters):
    options = {"rng": range(6), "data_collection_period": 1, "display_progress": False}
    return mesa.batch_run(SocialLearningModel, parameters, max_steps=steps, **options)


def test_intervals_match_the_textbook():
    rows = pd.DataFrame({"round": 1, "seed": range(10), "x": np.arange(10.0)})
    margin = 2.262157 * math.sqrt(82.5 / 9 / 10)
    assert mean_curve(rows, "x").loc[1].tolist() == pytest.approx([4.5, 4.5 - margin, 4.5 + margin])
    # Of ten values, the second and the ninth enclose the median with chance 0.979.
    assert median_curve(rows, "x").loc[1].tolist() == [4.5, 1, 8]
    assert share(rows["x"] < 0, rows["seed"]) == pytest.approx((0, 0, 3.8415 / 13.8415), abs=1e-4)


def test_runs_that_share_a_seed_count_once():
    rows = pd.DataFrame({"round": 1, "seed": range(10), "x": np.arange(10.0)})
    pd.testing.assert_frame_equal(mean_curve(pd.concat([rows] * 3), "x"), mean_curve(rows, "x"))


def test_each_combination_gets_its_own_curve_on_the_callers_axes(results):
    _, ax = plt.subplots()
    assert plot_learning(results, ax) is ax
    assert len(plt.get_fignums()) == 1
    assert len(ax.lines) == len(ax.collections) == 6
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 6
    chosen = results.query("rule == 'belief-samples' and self_confidence == 0.3")
    means = chosen.groupby("round")["mean_belief"].mean()
    np.testing.assert_allclose(lines(ax)["belief-samples, 0.3"].get_xydata(), means.reset_index())


def test_bits_put_a_two_state_sample_at_one_bit_a_round(results):
    drawn = lines(plot_bits(results.query("self_confidence == 0.3")))
    assert drawn["belief-samples"].get_xdata()[-1] == 300
    assert "isolated (sends nothing)" in drawn


def test_mislearning_shows_the_share_of_runs(results):
    chosen = results.query("rule == 'sampled-linear'")
    final = chosen.query("round == 300 and self_confidence == 0.3")
    expected = (final["share_correct"] < 0.5).mean()
    assert 0 < expected < 1
    ax = plot_mislearning(chosen)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["0.3", "0.8"]
    assert ax.lines[0].get_xydata().tolist() == [[expected, 0]]


def test_heat_map_cells_stand_under_their_labels(results):
    ax = plot_heat_map(results)
    cells = ax.collections[0].get_array()
    means = results.query("round == 300").groupby(["rule", "self_confidence"], observed=True)
    for (row, column), value in np.ndenumerate(cells):
        key = ax.get_yticklabels()[row].get_text(), float(ax.get_xticklabels()[column].get_text())
        assert value == pytest.approx(means["mean_belief"].mean()[key])
    assert cells.shape == (3, 2)


def test_the_forecast_of_batch_run_rows_has_the_slope_of_the_closed_form():
    # On a directed ring, the agent two hops from the expert has the exponent (1 - 0.5)^2.
    ring = {"network": "ring", "n_agents": 3, "self_confidence": 0.5, "likelihoods": [EXPERT]}
    ax = plot_error(batch_run(16, leap_factor=10, **ring))
    measured, dotted = (np.log(line.get_xydata()) for line in ax.lines[:2])
    for (x0, y0), (x1, y1) in (measured[-2:], dotted[-2:]):
        assert (y1 - y0) / (x1 - x0) == pytest.approx(-0.25, abs=0.005)
    np.testing.assert_allclose(dotted[-1], measured[-1])
    assert "leaping" in ax.get_title("right")


def test_only_the_papers_rule_gets_a_forecast(results):
    assert "forecast" in lines(plot_error(results))
    assert "forecast" not in lines(plot_error(results.query("rule != 'belief-samples'")))


def test_rows_of_unknown_origin_get_no_guessed_forecast(results):
    copied = pd.DataFrame(results.query("rule == 'belief-samples'").to_dict("records"))
    with pytest.warns(UserWarning, match="forecast is left out"):
        assert "forecast" not in lines(plot_error(copied))


def test_batch_run_arguments_that_print_alike_are_kept_apart():
    graphs = [nx.path_graph(5), nx.star_graph(4)]
    rows = batch_run(
        3, network=graphs, self_confidence=[None, 0.5], rounds_per_step=100, collect_agents=True
    )
    for row in rows:  # as they come back from worker processes
        row["network"] = row["network"].copy()
    assert set(lines(plot_learning(rows))) == {"#1, default", "#1, 0.5", "#2, default", "#2, 0.5"}
    assert plot_heat_map(rows).collections[0].get_array().shape == (2, 2)
    assert len(plot_mislearning(rows).lines) == 4
    assert "forecast" in lines(plot_error(rows))


def test_panels_share_one_legend(results):
    figure = plot_panels(plot_learning, results, over="self_confidence")
    assert [ax.get_title("left") for ax in figure.axes] == [
        "self_confidence = 0.3",
        "self_confidence = 0.8",
    ]
    assert [len(legend.texts) for legend in figure.legends] == [3]


def test_a_panel_that_lacks_a_curve_keeps_the_colours_of_the_others(results):
    gappy = results.query("not (self_confidence == 0.8 and rule == 'sampled-linear')")
    full, partial = map(lines, plot_panels(plot_learning, gappy, over="self_confidence").axes)
    assert len(partial) == 2
    assert all(line.get_color() == full[rule].get_color() for rule, line in partial.items())


def test_a_snapshot_colours_everyone_and_keeps_names_as_text(tmp_path):
    names = ["$x^$", "_Ben", "<Cy&>"]
    graph = nx.cycle_graph(names, nx.DiGraph)
    model = SocialLearningModel(
        graph, likelihoods={"_Ben": EXPERT[0]}, stubborn={"<Cy&>": 1}, rng=1
    )
    model.advance(100)
    ax = plot_network(model)
    dots = [c.get_array() for c in ax.collections if isinstance(c, mpl.collections.PathCollection)]
    np.testing.assert_array_equal(np.concatenate(dots), model.beliefs[:, 0])
    save_figure(ax.figure, tmp_path / "network.pdf")
    assert b"/Type3" not in (tmp_path / "network.pdf").read_bytes()


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda r: plot_learning(r, by="rul"), "Did you mean 'rule'"),
        (lambda r: plot_learning(r, column="rule"), "does not hold numbers"),
        (lambda r: plot_learning(r, by=["rule", "replicate"]), "60 curves"),
        (lambda r: plot_learning(r.query("round < 0")), "no rows"),
        (lambda r: plot_heat_map(r.query("rule == 'isolated'")), "needs two arguments"),
    ],
)
def test_bad_requests_are_explained(draw, reason, results):
    with pytest.raises(InputError, match=reason):
        draw(results)
    assert not plt.get_fignums()


def test_two_rules_of_one_name_are_not_pooled():
    twins = [dataclasses.replace(RULES[name], name="mine") for name in ("isolated", "min")]
    rows = [
        {"rule": rule, "round": round_, "seed": seed, "mean_belief": belief}
        for rule, belief in zip(twins, (0.25, 0.75), strict=True)
        for round_ in (50, 100)
        for seed in range(2)
    ]
    assert [line.get_ydata()[-1] for line in plot_learning(rows).lines] == [0.25, 0.75]

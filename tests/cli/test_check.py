from pathlib import Path

import pytest

from belief_samples.cli.main import main

SCENARIOS = sorted((Path(__file__).parents[2] / "examples" / "scenarios").glob("*.toml"))
# A circle of three, a fan who listens to it, an idol to whom it listens, and a separate couple.
SURVEY = "source,target\nann,bo\nbo,cy\ncy,ann\nfan,ann\ncy,idol\nx,y\ny,x\n"


@pytest.fixture
def check(capsys, recwarn):
    def run(*words):
        assert main(["check", *map(str, words)]) == 0
        assert not recwarn.list
        return capsys.readouterr().out

    return run


@pytest.fixture
def survey(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text(SURVEY)
    return path


def test_the_default_society_names_its_seed(check):
    said = check()
    seed = said.partition("--seed ")[2].partition(")")[0]
    assert check("--seed", seed) == said
    assert "The theorem applies" in said
    assert "closed group" not in said


def test_brief_leaves_out_the_wait(check):
    assert "99%" in check("--seed", 1)
    assert "99%" not in check("--seed", 1, "--brief")


def test_a_file_gets_its_report_and_then_advice(check, survey):
    said = check(survey, "--seed", 1)
    assert said.index("7 nodes, 7 edges") < said.index("The theorem does not apply")
    assert "2 closed groups" in said
    assert "would reach 4 of the 7" in said
    assert "--largest-component keeps 3 of the 7 agents (42%) and 3 of the 7 edges" in said
    assert "--mutual keeps everyone and adds 5 edges. The network is then still in 2" in said
    assert "--mutual --largest-component keeps 5 of the 7 agents" in said


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        (["--largest-component"], "3 nodes, 3 edges"),
        (["--mutual", "--largest-component"], "5 nodes, 10 edges"),
    ],
)
def test_following_the_advice_makes_the_theorem_apply(check, survey, flags, size):
    said = check(survey, *flags)
    assert size in said
    assert "The theorem applies" in said


def test_options_in_use_are_not_advised_again(check, survey):
    assert "Dropping --reverse" in check(survey, "--reverse")
    advice = check(survey, "--mutual").partition("The network\n")[2]
    assert "--largest-component keeps 5" in advice
    assert "--mutual" not in advice
    assert "--reverse" not in advice


def test_a_scenario_is_advised_in_its_own_keys(check, survey):
    scenario = survey.with_suffix(".toml")
    scenario.write_text('network = "survey.csv"\n')
    assert "mutual = true, largest_component = true keeps 5" in check(scenario)


def test_a_network_with_no_cycle_is_not_cut_down_to_one_agent(check, survey):
    survey.write_text("source,target\nboss,ann\nboss,bo\nann,cy\n")
    said = check(survey)
    assert (
        "use --mutual if each edge really goes both ways. Otherwise use an expert in each" in said
    )
    assert "could be 'bo' and 'cy'" in said
    assert "--reverse keeps everyone and leaves 1 closed group instead of 2" in said


def test_separate_communities_are_pointed_out(check, survey):
    survey.write_text("source,target\na,b\nb,c\nc,d\nd,a\nx,y\ny,z\nz,x\nz,z\n")
    said = check(survey)
    assert "2 large pieces, of 4 and 3 agents" in said
    assert "--reverse would not help" in said
    assert "self-confidence from 0.1 to 0.5" in said


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_the_shipped_scenarios_are_explained(check, scenario):
    assert "The theorem" in check(scenario)

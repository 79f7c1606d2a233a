import pickle
import tomllib
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from belief_samples.agents import Gaussian, InputError, LearningAgent
from belief_samples.model import NETWORKS, SocialLearningModel
from belief_samples.model.scenario import (
    load_scenario,
    open_scenario,
    parse_toml,
    scenario_arguments,
    scenario_files,
    scenario_text,
)

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

EXAMPLES = sorted((Path(__file__).parents[3] / "examples" / "scenarios").glob("*.toml"))
TRIANGLE = '[network]\nties = [["Ann", "Bob"], ["Bob", "Zoë", 2], ["Zoë", "Ann"]]\n'
WEATHER = 'states = ["rain", "sun"]\ntrue_state = "sun"\n'


@pytest.fixture
def build(tmp_path):
    def build(text, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
        path = tmp_path / "society.toml"
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
        return SocialLearningModel.from_scenario(path)

    return build


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_have_a_title_and_their_own_seed(path):
    scenario = open_scenario(path)
    assert scenario.title
    assert SocialLearningModel(**pickle.loads(pickle.dumps(scenario.arguments))).seed == 1


def test_every_part_of_a_society(build):
    model = build(
        WEATHER
        + 'rule = "adaptive"\ndelta = 0.3\nseed = 7\n'
        + TRIANGLE
        + """
        [groups]
        farmers = ["Ann", "Bob"]
        [likelihoods]
        Bob = { means = { sun = 1, rain = -1 }, spread = 2 }
        farmers = { sun = [0.2, 0.8], rain = [0.9, 0.1] }
        everyone = [[0.6, 0.4], [0.4, 0.6]]
        [self_confidence]
        everyone = 0.25
        "Zoe\u0308" = 0.5
        [priors]
        farmers = { sun = 0.75, rain = 0.25 }
        [stubborn]
        "Zoë" = "rain"
        """
    )
    society = model.society
    assert (model.nodes, model.states) == (("Ann", "Bob", "Zoë"), ("rain", "sun"))
    assert (model.true_state, model.rule.name, model.delta, model.seed) == (1, "adaptive", 0.3, 7)
    assert society.network.adjacency.toarray().tolist() == [[0, 1, 0], [0, 0, 2], [1, 0, 0]]
    assert society.likelihoods[0].tolist() == [[0.9, 0.1], [0.2, 0.8]]
    assert society.likelihoods[1] == Gaussian((-1, 1), 2)
    assert society.likelihoods[2].tolist() == [[0.6, 0.4], [0.4, 0.6]]
    assert society.self_confidence.tolist() == [0.25, 0.25, 0.5]
    assert np.allclose(np.exp(society.log_priors), [[0.25, 0.75], [0.25, 0.75], [0.5, 0.5]])
    assert society.stubborn.tolist() == [-1, -1, 0]


def test_everyone_follows_the_size_of_a_generated_network(tmp_path):
    path = tmp_path / "ring.toml"
    path.write_text('network = "ring"\nn_agents = 3\n[self_confidence]\neveryone = 0.4\n1 = 0.6')
    model = SocialLearningModel.from_scenario(path, n_agents=4)
    assert model.society.self_confidence.tolist() == [0.4, 0.6, 0.4, 0.4]


def test_a_number_that_names_a_state_is_that_state(build):
    model = build('network = "ring"\nstates = [1, 2, 3]\ntrue_state = 1\n')
    assert model.states[model.true_state] == "1"


def test_files_are_found_beside_the_scenario_and_read_once(tmp_path):
    (tmp_path / "ties.csv").write_text("from,to\na,b\n")
    table = {"network": {"file": "ties.csv", "reverse": True}, "likelihoods": {"file": "l.csv"}}
    assert scenario_files(table, tmp_path) == [tmp_path / "ties.csv", tmp_path / "l.csv"]
    table, cache = {"network": table["network"]}, {}
    network = scenario_arguments(table, tmp_path, cache=cache)["network"]
    assert list(network.to_graph().edges) == [("b", "a")]
    assert scenario_arguments(table, tmp_path, cache=cache)["network"] is network


@pytest.mark.parametrize(
    "table",
    [
        "agent,state,wet,dry\nAnn,sun,0.2,0.8\nAnn,rain,0.9,0.1\n",
        "Survey\n\nState;Node;wet;dry;hail;Remarks\nrain;Ann;0,9;0,1;;ok\nsun;Ann;0,2;0,8;;\n",
        "name\tstate\twet\tdry\ttotal\nAnn\train\t90%\t10%\t1\nAnn\tsun\t20%\t80%\t1\n",
        "agent,state,signal,p\nAnn,rain,w,0.9\nAnn,rain,d,0.1\nAnn,sun,d,0.8\nAnn,sun,w,0.2\n",
    ],
)
def test_likelihoods_from_a_table(build, table):
    model = build(WEATHER + 'likelihoods = "seen.csv"\n' + TRIANGLE, seen=table)
    assert model.society.likelihoods[0].tolist() == [[0.9, 0.1], [0.2, 0.8]]
    assert model.society.likelihoods.tells_apart(1).sum() == 1


def test_gaussians_from_a_workbook(build, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "none"])
    sheet = book.create_sheet("Signals")
    for row in [["Agent", "State", "Mean", "SD"], [2, "rain", -0.5, 3], [2, "sun", 1, 3]]:
        sheet.append(row)
    book.save(tmp_path / "seen.xlsx")
    model = build('network = "ring"\ntrue_state = "sun"\n[likelihoods]\nfile = "seen.xlsx"')
    assert model.states == ("rain", "sun")
    assert model.society.likelihoods[2] == Gaussian((-0.5, 1), 3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Ann,rain,0.9,0.2\nAnn,sun,0.2,0.8", "line 2.*sum to 1.1"),
        ("Ann,rain,0.9,0.1\nAnn,sun,1,0", "line 3.*not above 0"),
        ("Ann,rain,0.9,0.1\nAnn,sun,most,0.8", "line 3.*not a number"),
        ("Ann,rain,0.9,0.1\nAnn,rain,0.2,0.8", "line 3.*repeats"),
        ("Ann,rain,0.9,0.1", "likelihoods.Ann: nothing is given for the state 'sun'"),
        ("Ann,rain,0.9,0.1\nAnn,Sun,0.2,0.8", "'Sun' is not a state. Did you mean 'sun'"),
        ("Anne,rain,0.9,0.1\nAnne,sun,0.2,0.8", "called 'Anne'. Did you mean 'Ann'"),
    ],
)
def test_a_bad_likelihood_table(build, rows, message):
    with pytest.raises(InputError, match=message):
        build(WEATHER + 'likelihoods = "seen.csv"\n' + TRIANGLE, seen=f"agent,state,w,d\n{rows}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("self_confidense = 0.2", "unknown key 'self_confidense'. Did you mean 'self_confidence'"),
        ("rng = 1", "Did you mean 'seed'"),
        ('[network]\nfile = "x"\nrevers = true', "network: unknown key 'revers'. Did you mean"),
        (
            "[likelihoods]\n0 = { means = [0, 1], sd = 1 }",
            "likelihoods.0: unknown key 'sd'.*'spread'",
        ),
        ("version = 2\nnovelty = 1", "version 2 of the format.*Upgrade"),
        ('seed = "one"', "seed: should be a whole number, not 'one'"),
        ("self_confidence = true", "self_confidence: should be a number, or a table"),
        ('[likelihoods]\n0 = [[0.5, "x"]]', "likelihoods.0, item 1, item 2: should be a number"),
        ("accuracy = 0,7", "line 1.*decimals with a point"),
        ("network = karate", "in quotes"),
        ('network = "karat"', "Did you mean 'karate'"),
        ('network = "absent.csv"', "absent.csv: there is no file"),
        (TRIANGLE + "seed = 1", "Move seed above the first"),
        ("[stubborn]\n0 = 1\nseed = 1", "Move seed above the first"),
        ("[likelihoods]\nseed = 1", "Move seed above the first"),
        ('[network]\nnodes = ["a"]\nties = [["a", "b"]]', "tie 1 names 'b', who is not in nodes"),
        ("[network]\nties = [[1, 2], [2]]", "tie 2 should be"),
        ("[network]\nties = [[1, 2, -1]]", "tie 1.*negative"),
        (TRIANGLE + '[groups]\nAnn = ["Bob"]', "'Ann' already names an agent"),
        (TRIANGLE + '[groups]\nold = ["Bobb"]', "groups.old.*Did you mean 'Bob'"),
        ("[groups]\nfarmers = [1]\n[stubborn]\nfarmer = 1", "Did you mean 'farmers'"),
        ("[groups]\na = [1]\nb = [1]\n[stubborn]\na = 1\nb = 2", "an entry of her own"),
        ("[likelihoods]\n0 = { a = [0.5, 0.5], b = [0.1, 0.9] }", "true_state is needed"),
        ("a" + ".a" * 50 + " = 1", "more than 20 parts"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("", "the file is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_scenario_names_the_key_and_the_remedy(build, text, message):
    with pytest.raises(InputError, match=rf"^society\.toml: .*{message}"):
        build(text)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"network": __file__}, "cannot name files"),
        ({"network": {"file": "ties.csv"}}, "cannot name files"),
        ({"likelihoods": "seen.csv"}, "cannot name files"),
        ({"network": "ring", "n_agents": 101}, "101 agents"),
        ({"network": "complete", "n_agents": 100}, "9,900 edges"),
        ({"network": {"nodes": list(range(101))}}, "101 agents"),
    ],
)
def test_an_upload_names_no_files_and_keeps_to_its_caps(table, message):
    with pytest.raises(InputError, match=message):
        scenario_arguments(table, None, max_agents=100, max_edges=1000)


def assert_reproduced(model):
    copy = SocialLearningModel(**scenario_arguments(parse_toml(scenario_text(model)), None))
    assert list(map(str, copy.nodes)) == list(map(str, model.nodes))
    assert copy.states == model.states
    model.advance(30)
    copy.advance(30)
    assert np.array_equal(copy.log_beliefs, model.log_beliefs)
    assert np.array_equal(copy.counts, model.counts)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_built_in_society_is_written_out_exactly(network):
    assert_reproduced(SocialLearningModel(network))


labels = (
    st.integers(-5, 20)
    | st.sampled_from(["everyone", "file", "group-1", "seed"])
    | st.text(max_size=4)
)
chances = st.lists(st.floats(1e-9, 1), min_size=3, max_size=3).map(lambda p: np.divide(p, sum(p)))
gaussians = st.builds(Gaussian, st.tuples(*[st.floats(-5, 5)] * 3), st.floats(0.1, 9))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data(), st.lists(labels, min_size=1, max_size=6, unique_by=str))
def test_any_society_is_written_out_exactly(data, nodes):
    node, graph = st.sampled_from(nodes), nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from(data.draw(st.lists(st.tuples(node, node, st.floats(1e-3, 1e3)))))
    shared = data.draw(st.lists(st.tuples(chances, chances, chances) | gaussians, min_size=1))
    model = SocialLearningModel(
        graph,
        states=["a, b", 'say "c"', "means"],
        true_state=data.draw(st.integers(0, 2)),
        likelihoods=data.draw(st.dictionaries(node, st.sampled_from(shared))),
        self_confidence=data.draw(st.none() | st.dictionaries(node, st.floats(0.01, 1))),
        priors=data.draw(st.dictionaries(node, chances)),
        stubborn=data.draw(st.dictionaries(node, st.integers(0, 2), max_size=1)),
        rng=data.draw(st.integers(0, 2**100)),
    )
    assert_reproduced(model)


def test_a_written_scenario_has_a_version_and_no_code():
    assert tomllib.loads(scenario_text(SocialLearningModel()))["version"] == 1

    class Contrarian(LearningAgent):
        def declare(self):
            return super().declare()

    table = tomllib.loads(scenario_text(SocialLearningModel(agent_class={3: Contrarian})))
    assert table["agent_class"] == {"3": "Contrarian"}
    with pytest.raises(InputError, match="name its file with --code"):
        scenario_arguments(table, None)


def test_a_network_file_without_ties_warns_through_a_scenario(tmp_path):
    (tmp_path / "ties.txt").write_text("a b 0\nb a 0\n")
    (tmp_path / "s.toml").write_text('network = "ties.txt"')
    with pytest.warns(UserWarning, match="no edges"):
        load_scenario(tmp_path / "s.toml")
    with warnings.catch_warnings(action="error"):
        assert open_scenario(tmp_path / "s.toml", warn=False).report.cautions


def test_a_readers_question_shows_the_table_that_answers_it(build):
    files = {"net": "Participant,Sees\nAnn,Bob\nBob,Cy\nCy,Ann\n"}
    with pytest.raises(InputError) as caught:
        build('network = "net.csv"', **files)
    question, _, table = str(caught.value).partition("For example:\n")
    assert "--header" not in question
    assert table == '[network]\nfile = "net.csv"\nheader = true'
    assert build(table, **files).nodes == ("Ann", "Bob", "Cy")

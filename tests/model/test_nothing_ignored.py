"""An assignment or an argument takes effect, or is refused with the remedy."""

import warnings

import mesa
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from belief_samples.agents import RULES, InputError, LearningAgent
from belief_samples.model import AssumptionWarning, SocialLearningModel

EXPERT = [[0.7, 0.3], [0.3, 0.7]]


@pytest.mark.parametrize(
    ("statement", "remedy"),
    [
        ("m.network = 'ring'", r"model.change\(network="),
        ("m.n_agents = 5", "with n_agents="),
        ("m.accuracy = 0.9", "with accuracy="),
        ("m.likelihoods = {}", "with likelihoods="),
        ("m.priors = {}", "with priors="),
        ("m.collect_agents = True", "with collect_agents="),
        ("m.rule = 'linear'", "with rule="),
        ("m.seed = 5", "with rng="),
        ("m.rng = 5", "with rng="),
        ("m.reset_rng(5)", "with rng="),
        ("m.round = 0", "read-only"),
        ("m.graph = None", "read-only"),
        ("m.graph[0][1]['weight'] = 1", "copy"),
        ("m.self_confidence[0] = 0.9", "argument of a new model"),
        ("m.stubborn[0] = 1", "argument of a new model"),
        ("m.rounds_per_step = 0", "from 1"),
        ("m.leap_factor = 0.5", "1 or more"),
        ("a.stubborn = 1", "stubborn={node: state}"),
        ("a.trust[1] = 0.9", "argument of a new model"),
        ("a.neighbour_counts[1][0] = 9", "read-only"),
        ("a.likelihood[0] = 0.5", "read-only"),
        ("a.belief[:] = 0", "update_belief"),
        ("a.belief = [1, 0, 0]", "priors"),
        ("a.signal = 1", "receive"),
        ("a.index = 3", "read-only"),
        ("a.declare = print", "subclass"),
        ("m.deregister_agent(a)", "cannot leave"),
        ("m.agents.select(at_most=3, inplace=True); m.step()", "every node plays"),
    ],
)
def test_what_could_have_no_effect_is_refused(statement, remedy):
    model = SocialLearningModel(rng=1)
    with pytest.raises(InputError, match=remedy):
        exec(statement, {"m": model, "a": model.learners[0]})


def test_reports_still_behave_as_arrays():
    belief = SocialLearningModel().learners[0].belief
    own = belief.copy()
    own[0] = 1
    own *= 2
    assert (own[0], belief[0], type(belief.max()), type(belief + 1)) == (
        *(2, pytest.approx(1 / 3), np.float64, np.ndarray),
    )


def test_a_subclass_may_note_its_arguments(tmp_path):
    class Noting(SocialLearningModel):
        def __init__(self, network="ring", n_agents=12, accuracy=0.8, **others):
            super().__init__(network, n_agents, accuracy=accuracy, **others)
            self.n_agents, self.accuracy = n_agents, accuracy

    Noting(n_agents=5).save(tmp_path / "run")
    assert Noting.load(tmp_path / "run").n_agents == 5


def test_a_misspelt_method_is_found_beside_a_right_one_and_a_helper_is_not():
    class Typo(LearningAgent):
        def declare(self):
            self.action = self.observed()

        def observed(self):
            return 0

    assert SocialLearningModel(agent_class=Typo).has_custom_agents
    Typo.update_beliefs = lambda self: None
    with pytest.raises(InputError, match="Did you mean 'update_belief'"):
        SocialLearningModel(agent_class=Typo)


@pytest.mark.parametrize(
    "arguments",
    [
        {"n_agents": 500},
        {"network": nx.path_graph(3), "n_agents": 4},
        {"likelihoods": {0: EXPERT}, "accuracy": 0.9},
        {"delta": 0.5},
    ],
)
def test_an_argument_that_the_others_leave_unused_is_refused(arguments):
    with pytest.raises(InputError, match=f"{[*arguments][-1]} would have no effect"):
        SocialLearningModel(**arguments)


def test_batch_run_may_mix_those_that_use_an_argument_with_those_that_do_not():
    mixed = {"network": ["ring", "karate"], "n_agents": 5, "collect_agents": True}
    mixed |= {"rule": ["adaptive", "linear"], "delta": 0.5}
    with pytest.warns(UserWarning, match="(n_agents|delta) has no effect on some runs"):
        rows = mesa.batch_run(SocialLearningModel, mixed, max_steps=1, display_progress=False)
    assert pd.DataFrame(rows).groupby("network").size().to_dict() == {"karate": 68, "ring": 10}
    with pytest.raises(InputError, match="n_agents would have no effect"):
        mesa.batch_run(SocialLearningModel, {"n_agents": [5, 6]}, display_progress=False)


@pytest.mark.parametrize(
    ("matrix", "diagonal"),
    [
        ([[0.8, 0.2, 0], [0, 0.8, 0.2], [1, 0, 0]], [0.8, 0.8, 0]),
        ([[0.33, 0.33, 0.33], [0.5, 0, 0.5], [0, 0.5, 0.5]], [1 / 3, 0, 0.5]),
        ([[3, 1, 0], [0, 0, 2], [1, 0, 0]], [0.75, 0.1, 0.1]),
        ([[0, 1, 0], [0, 0, 1], [1, 0, 0]], [0.1, 0.1, 0.1]),
    ],
)
def test_each_self_loop_counts_and_a_trust_matrix_stands(matrix, diagonal):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = SocialLearningModel(np.array(matrix))
    np.testing.assert_allclose(model.self_confidence, diagonal)
    assert ["Self-confidence is 0" in str(w.message) for w in caught] == [True] * (0 in diagonal)


@pytest.mark.parametrize("rule", RULES)
def test_with_no_self_confidence_every_rule_stays_finite(rule):
    with pytest.warns(AssumptionWarning, match="No agent can learn"):
        model = SocialLearningModel("ring", 3, self_confidence=0, rule=rule, stubborn={0: 1}, rng=1)
    model.advance(200)
    assert np.isfinite(model.log_beliefs).all()
    np.testing.assert_allclose(model.beliefs.sum(axis=1), 1)
    if rule in ("linear", "sampled-linear", "degroot"):
        assert model.beliefs[:, 1].tolist() == [1, 1, 1]


@pytest.mark.filterwarnings("error")
def test_a_truth_that_cannot_be_learned_gives_the_warning():
    model = SocialLearningModel(likelihoods={0: [[0.7, 0.3], [0.3, 0.7], [0.3, 0.7]]})
    with pytest.warns(AssumptionWarning, match="state '2' from the true state '1'") as caught:
        model.true_state = 1
    assert caught[0].filename == __file__
    model.true_state = 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"network": "scale-free", "n_agents": 5_000_000, "n_states": 1_000}, "the limit is"),
        ({"n_states": 10**5000}, "very many digits"),
        ({"true_state": "9" * 5000}, "is unknown"),
        ({"delta": 10**400, "rule": "adaptive"}, "finite number"),
    ],
)
def test_the_enormous_is_refused_at_once(arguments, message):
    with pytest.raises(InputError, match=message):
        SocialLearningModel(**arguments)


def test_a_value_on_the_class_or_set_too_early_is_refused():
    with pytest.raises(InputError, match="would hide the model's own true_state"):
        type("Hiding", (SocialLearningModel,), {"true_state": 1})
    with pytest.raises(InputError, match="accuracy has no effect"):
        type("Hoping", (SocialLearningModel,), {"accuracy": 0.9})()


def test_a_method_assigned_to_the_class_in_mid_run_takes_effect():
    kind = type("Late", (LearningAgent,), {})
    model = SocialLearningModel(agent_class=kind)
    kind.declare = lambda self: setattr(self, "action", 2)
    model.advance(3)
    assert (model.counts[:, 2] == 4).all()

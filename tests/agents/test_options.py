"""Each option against its definition, and against a known result where there is one."""

import networkx as nx
import numba
import numpy as np
import pytest
from scipy import stats

from belief_samples.agents import Gaussian, InputError, LearningAgent
from belief_samples.agents.kernel.draws import binomial
from belief_samples.model import SocialLearningModel

pytestmark = pytest.mark.filterwarnings("ignore::belief_samples.model.AssumptionWarning")

N = 20_000
BELIEF = np.array([0.5, 0.3, 0.2])
EXPERT = [[0.7, 0.3], [0.3, 0.7], [0.5, 0.5]]


def crowd(prior=BELIEF, **options):
    """Everyone holds this belief in the first round."""
    model = SocialLearningModel(
        "ring", N, n_experts=0, priors={...: prior}, self_confidence=1, rng=1, **options
    )
    model.advance(1)
    return model


def normalised(rows):
    return rows / rows.sum(axis=-1, keepdims=True)


def assert_follows(observed, chances):
    assert not observed[chances == 0].any()
    observed, chances = observed[chances > 0], chances[chances > 0]
    assert len(chances) == 1 or stats.chisquare(observed, observed.sum() * chances).pvalue > 0.001


@pytest.mark.parametrize(
    ("options", "chances"),
    [
        ({"sharpness": 2.5}, normalised(BELIEF**2.5)),
        ({"sharpness": 0}, np.full(3, 1 / 3)),
        ({"sharpness": -1}, normalised(1 / BELIEF)),
        ({"sharpness": np.inf}, np.array([1.0, 0, 0])),
        ({"sharpness": -np.inf}, np.array([0, 0, 1.0])),
        ({"sharpness": np.inf, "prior": [0.4, 0.2, 0.4]}, np.array([0.5, 0, 0.5])),
        ({"lapse": 0.6}, 0.4 * BELIEF + 0.2),
        ({"sharpness": np.inf, "lapse": 0.3, "samples": 3}, np.array([0.8, 0.1, 0.1])),
    ],
)
def test_declarations_follow_the_sharpened_belief_and_the_lapses(options, chances):
    model = crowd(**options)
    assert_follows((model.counts - 1).sum(axis=0), chances)
    np.testing.assert_allclose(model.beliefs[0], options.get("prior", BELIEF))


@pytest.mark.parametrize("samples", [2, 30, 200, 5_000])
def test_samples_are_multinomial_and_all_are_charged(samples):
    model = crowd(samples=samples)
    said = model.counts - 1
    assert (said.sum(axis=1) == samples).all()
    covariance = samples * (np.diag(BELIEF) - np.outer(BELIEF, BELIEF))
    np.testing.assert_allclose(np.cov(said.T), covariance, rtol=0.08)
    assert_follows(said.sum(axis=0), BELIEF)
    assert model.summary()["bits_sent"] == samples * np.log2(3)


@numba.njit
def binomials(seeds, trials, chance):
    return np.array([binomial(seed, trials, chance) for seed in seeds])


@pytest.mark.parametrize(
    ("trials", "chance"),
    [(45, 0.1), (130, 0.08), (130, 0.5), (10**6, 3e-6), (1_000, 0.97), (10**6, 0.3)],
)
def test_our_binomial_is_binomial(trials, chance):
    seeds = np.random.default_rng(1).integers(2**64, size=200_000, dtype=np.uint64)
    law = stats.binom(trials, chance)
    edges = np.unique(law.ppf(np.linspace(0.001, 0.999, 40)))
    observed = np.bincount(edges.searchsorted(binomials(seeds, trials, chance)))
    assert_follows(observed, np.diff(law.cdf(edges), prepend=0, append=1))


def test_the_silent_add_nothing_and_are_not_charged():
    model = crowd(silence={...: 0.25, 0: 1}, samples=2)
    silent = model.actions < 0
    assert_follows(np.bincount(silent), np.array([0.75, 0.25]))
    np.testing.assert_array_equal((model.counts - 1).sum(axis=1), 2 * ~silent)
    assert model.summary()["bits_sent"] == pytest.approx(2 * np.log2(3) * np.mean(~silent))
    assert model.learners[0].action is None


def test_each_tie_loses_messages_on_its_own_at_the_listeners_rate():
    model = SocialLearningModel("star", 3, loss={1: 0.2, 2: 0.5}, rng=1)
    arrivals = []
    for _ in range(4_000):
        model.advance(1)
        arrivals.append([model.learners[i].neighbour_actions[0] is not None for i in (1, 2)])
    assert_follows(np.bincount(np.array(arrivals) @ [2, 1]), np.array([0.1, 0.1, 0.4, 0.4]))
    np.testing.assert_array_equal(model.learners[0].neighbour_counts[1], model.counts[1])


@pytest.mark.parametrize("rule", ["belief-samples", "min-samples"])
@pytest.mark.parametrize(
    "options",
    [
        {"samples": {1: 4}, "silence": 0.3},
        {"forgetting": 0.1, "samples": 2, "sharpness": {2: -1}},
        {"forgetting": {0: 0.3, 3: 1}, "loss": {...: 0.4, 2: 0}, "silence": 0.2, "samples": {1: 3}},
    ],
    ids=["speech", "forgetting", "by tie"],
)
def test_beliefs_follow_from_what_each_listener_heard(rule, options):
    graph = nx.DiGraph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 0), (3, 0), (3, 1)])
    model = SocialLearningModel(graph, likelihoods={0: EXPERT}, rule=rule, rng=3, **options)
    given = options.get("forgetting", 0)
    forgetting = [given.get(i, 0) if isinstance(given, dict) else given for i in range(4)]
    held = {tie: np.ones(3) for tie in graph.edges}
    for _ in range(60):
        before = model.counts
        model.advance(1)
        said = model.counts - before
        for agent in model.learners:
            i, private = agent.node, agent.private_belief
            counts = np.array([held[i, j] for j in graph[i]])
            pooled = private**0.1 * counts.prod(axis=0) ** (0.9 / len(counts))
            least = np.min([private / private.max(), *(row / row.max() for row in counts)], axis=0)
            expected = pooled if rule == "belief-samples" else least
            np.testing.assert_allclose(agent.belief, normalised(expected), rtol=1e-11)
            for j, heard in agent.neighbour_actions.items():
                assert heard in (None, model.learners[j].action)
                held[i, j] = (
                    1 + (1 - forgetting[i]) * (held[i, j] - 1) + said[j] * (heard is not None)
                )
                np.testing.assert_allclose(agent.neighbour_counts[j], held[i, j])


@pytest.mark.parametrize("rule", ["majority", "sampled-linear"])
def test_rules_on_last_declarations_leave_out_what_was_not_heard(rule):
    model = SocialLearningModel(
        "complete", 4, likelihoods={0: EXPERT}, self_confidence=0.25, rule=rule, rng=2,
        loss=0.3, silence=0.2, lapse=0.3,
    )  # fmt: skip
    model.advance(1)
    for _ in range(150):
        before = [(a.belief, a.action, a.neighbour_actions.values()) for a in model.learners]
        model.advance(1)
        for agent, (belief, said, heard) in zip(model.learners, before, strict=True):
            votes = np.bincount([state for state in heard if state is not None], minlength=3) / 4
            if rule == "sampled-linear":
                expected = normalised(belief * agent.likelihood[:, agent.signal]) / 4 + votes
            else:
                own = belief if said is None else np.eye(3)[said]
                wins = np.isclose(votes + own / 4, (votes + own / 4).max())
                expected = 1.0 * (wins if wins.sum() == 1 else own > 0)
            np.testing.assert_allclose(agent.belief, normalised(expected), atol=1e-12)


def test_a_wrong_likelihood_leads_to_the_state_nearest_in_kl():
    believed, law = np.array([[0.8, 0.2], [0.55, 0.45], [0.2, 0.8]]), [0.6, 0.4]
    normal = {"believed": Gaussian([0, 1, 2], 1), "law": Gaussian([1.8, 5, 5], 3)}
    model = SocialLearningModel(
        "ring",
        3,
        likelihoods={0: believed, 1: normal["believed"], 2: believed},
        true_likelihoods={0: [law] * 3, 1: normal["law"]},
        rng=1,
    )
    model.advance(200_000)
    kl = [
        [stats.entropy(law, row) for row in believed],
        (1.8 - np.arange(3)) ** 2 / 2,
        [stats.entropy(believed[0], row) for row in believed],
    ]
    rates = np.array(kl) - np.min(kl, axis=1, keepdims=True)
    np.testing.assert_allclose(-model.log_private_beliefs / 200_000, rates, atol=0.03, rtol=0.02)
    model.leap(10**12)
    np.testing.assert_allclose(-model.log_private_beliefs / 10**12, rates, atol=1e-4)


def test_the_stubborn_never_lapse_or_lie_but_may_be_silent():
    model = SocialLearningModel(stubborn={0: 1}, sharpness=-1, lapse=0.5, silence=0.5, rng=1)
    model.advance(400)
    assert model.counts[0].tolist() == [1, pytest.approx(200, abs=35), 1]


class Relaying(LearningAgent):
    def observe(self):
        super().observe()

    def declare(self):
        super().declare()


@pytest.mark.parametrize("hearing", [{}, {"forgetting": 0.1}, {"loss": 0.2}])
def test_every_driver_and_a_checkpoint_give_the_same_bits_with_options(hearing, tmp_path):
    events = [{"round": 9, "true_state": 1}, {"round": 25, "network": "ring", "stubborn": {3: 2}}]
    options = {"samples": {...: 3, 1: 99}, "sharpness": 2, "lapse": 0.1, "silence": 0.2, **hearing}
    options |= {"network": "small-world", "events": events, "rng": 1, "stubborn": {0: 0}}
    options["true_likelihoods"] = {...: EXPERT}
    models = [
        SocialLearningModel(**options, **driver)
        for driver in ({}, {"threads": 3}, {"agent_class": {0: Relaying, 5: Relaying}}, {}, {})
    ]
    for model in models[:3]:
        model.advance(30)
    for _ in range(30):
        for stage in ("observe", "update_belief", "declare"):
            models[3].agents.shuffle_do(stage)
    models[4].advance(15)
    models[4].save(tmp_path / "run")
    models[4] = SocialLearningModel.load(tmp_path / "run")
    models[4].advance(15)
    for model in models[1:]:
        assert model.summary() == models[0].summary()
        np.testing.assert_array_equal(model.log_beliefs, models[0].log_beliefs)
        np.testing.assert_array_equal(model.counts, models[0].counts)


def test_an_option_for_one_agent_leaves_the_others_draws_alone():
    one, stock = (
        SocialLearningModel(rng=1, **it) for it in ({"sharpness": {0: 3}, "lapse": {0: 0.5}}, {})
    )
    one.advance(1)
    stock.advance(1)
    np.testing.assert_array_equal(one.actions[1:], stock.actions[1:])


def test_silence_can_be_supplied_or_chosen():
    class Mute(LearningAgent):
        def declare(self):
            self.action = None

    model = SocialLearningModel("ring", 4, agent_class={0: Mute}, stubborn={1: 1}, rng=1)
    model.open_round()
    model.close_round({1: None})
    assert (model.counts.sum(axis=1) - 3).tolist() == [0, 0, 1, 1]
    assert model.summary()["bits_sent"] == np.log2(3) / 2


class Deaf(LearningAgent):
    def update_belief(self):
        self.belief = sum(other.belief for other in self.neighbours)


class Loud(LearningAgent):
    def declare(self):
        self.action = 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": "linear", "loss": 0.1}, "'linear' cannot use loss"),
        ({"rule": "min", "silence": 0.1}, "whole beliefs"),
        ({"rule": "log-linear", "sharpness": {0: -1}}, "they cannot lie"),
        ({"rule": "majority", "samples": 2}, "one declaration a round"),
        ({"rule": "sampled-linear", "forgetting": 0.1}, "reads no counts"),
        ({"rule": "isolated", "loss": 0.1}, "listen to nobody"),
        ({"agent_class": {3: Loud}, "lapse": 0.1}, "node 3 cannot use lapse"),
        ({"agent_class": Deaf, "loss": {5: 0.1}}, "node 5 cannot use loss"),
        ({"forgetting": 0.1, "leap_factor": 2}, "who forget cannot leap"),
        ({"samples": 1.5}, "samples must be a whole number"),
        ({"lapse": {0: 2}}, "lapse of node 0 must be a number from 0 to 1"),
        ({"sharpness": np.nan}, "sharpness must be a number"),
        ({"true_likelihoods": {0: Gaussian([0, 1, 2])}}, "node 0 must be a table of 2 signals"),
        ({"true_likelihoods": {0: EXPERT[:2]}}, "true_likelihoods of node 0 cover 2 states"),
        (
            {"network": "complete", "n_agents": 400, "n_states": 999, "loss": 0.1},
            "ties times the number of states",
        ),
        ({"sharpnes": 2}, "Did you mean 'sharpness'"),
        ({"seed": 2}, "Did you mean 'rng'"),
    ],
)
def test_what_cannot_be_honoured_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        SocialLearningModel(**arguments)

"""The table of who learns how fast."""

import numpy as np
import pandas as pd

from ..agents.rules import is_built_in
from ..common.arrays import Floats
from ..common.errors import InputError
from ..model import SocialLearningModel, Society
from ..model.society.diagnosis import diagnose
from .guarantee import guaranteed_exponents
from .power_laws import exponents
from .rates import adaptive_log_ratios, expert_rates, isolated_rates, log_linear_rates, min_rates

RATES = {"log-linear": log_linear_rates, "min": min_rates, "isolated": isolated_rates}
# These multiply a neighbour's counts by a constant, which cancels in eq. 3.
SAME_EXPONENTS = ("samples", "silence", "loss")
NO_RATE = {
    "linear": "it learns on a strongly connected network, but its exact rate is not known",
    "sampled-linear": "its agents can become sure of a wrong state, so it has no rate of learning",
    "degroot": "it uses only the signals of round 1, so its agents agree but never become certain",
    "min-samples": "it is our own idea, and nothing about it is proved",
    "majority": (
        "it uses only the signals of round 1, and its agents can stay on a wrong state for ever"
    ),
}


def forecast(model: SocialLearningModel) -> pd.DataFrame:
    """Who learns, and how fast: a table with a row for each node and wrong state.

    It describes the long run after the model's last event, and simulates nothing. Priors change no
    rate or exponent. On this ring, agent i listens to agent i - 1 with weight 1/2:

    >>> from belief_samples.model import SocialLearningModel
    >>> expert = {0: [[0.7, 0.3], [0.3, 0.7]]}
    >>> ring = SocialLearningModel("ring", 4, likelihoods=expert, self_confidence=0.5)
    >>> forecast(ring).exponent.round(3).tolist()
    [1.0, 0.5, 0.25, 0.125]

    Columns:
        node, state: The agent's label, and the name of the wrong state.
        expert: Whether her own signals distinguish that state from the truth.
        distance: The number of edges on her shortest path to an expert, or to a stubborn agent who
            holds the truth. It is inf if there is no path.
        rate: Her odds of the state fall as exp(-rate * t). It is 0 if they fall more slowly.
        exponent: Under the paper's rule, our forecast that they fall as t^-exponent; see
            `exponents`. At 0 she never rejects the state, and below 0 she ends up wrong.
        guaranteed_exponent: What the paper proves: the sum over j != i of
            a_ij (1 - beta^distance(j)), with beta from `count_bounds`. It is NaN if there are
            stubborn agents, options or events. An expert has 1 for both exponents.
        mean_log_ratio: Under `adaptive` only: her mean log-odds of the truth in the long run,
            delta (I - (1 - delta) A)^-1 A K.

    Rates, with K_i the `kl_divergence` of agent i:
        belief-samples: a_ii K_i (Lemma 2).
        log-linear: The limit of A^t K. If the network is strongly connected, that is the sum of
            v_j K_j, where v = vA.
        min: The largest K_j among the agents to whom she has a path.
        isolated: K_i.

    Raises:
        InputError: If no rate is known, with the reason. That is so for the remaining rules, for
            your own rules and agents, for stubborn agents under any rule but the paper's, and for
            options that change how the counts grow.
    """
    if reason := why_no_forecast(model):
        raise InputError(reason)
    society = model.final_society()
    diagnosis = diagnose(society)
    unknown = np.full(diagnosis.experts.shape, np.nan)
    columns = {
        "expert": diagnosis.experts,
        "distance": diagnosis.distance,
        "rate": np.zeros(unknown.shape),
        "exponent": unknown,
        "guaranteed_exponent": unknown,
    }
    if model.rule.name == "belief-samples":
        columns["rate"] = expert_rates(society)
        columns["exponent"] = exponents(society).values
        if (society.stubborn < 0).all() and not (society.options or model.events_to_come):
            columns["guaranteed_exponent"] = np.column_stack(
                [guaranteed_exponents(society.trust, hops) for hops in diagnosis.distance.T]
            )
    elif model.rule.name == "adaptive":
        columns["mean_log_ratio"] = adaptive_log_ratios(society, model.delta)
    else:
        columns["rate"] = RATES[model.rule.name](society)
    return _by_node_and_state(society, columns)


def why_no_forecast(model: SocialLearningModel) -> str | None:
    name, society = model.rule.name, model.final_society()
    if model.has_custom_agents:
        return "There is no forecast for custom agents, because it is not known how they learn."
    if not is_built_in(model.rule):
        return f"There is no forecast for the custom rule {name!r}, because its rate is not known."
    if name in NO_RATE:
        return f"There is no forecast for the rule {name!r}: {NO_RATE[name]}."
    if ((society.self_confidence == 0) & (society.stubborn < 0)).any():
        return "There is no forecast for a society in which someone has self-confidence 0."
    if society.true_likelihoods:
        return (
            "There is no forecast for agents whose true_likelihoods differ from their likelihoods."
        )
    # Under the other rules that have a forecast, nobody hears the declarations.
    for option, values in society.options.items() if name == "belief-samples" else ():
        if option not in SAME_EXPONENTS or (option != "samples" and values.max() == 1):
            return (
                f"There is no forecast with this {option}, because it changes how the counts grow "
                "in the long run."
            )
    if name != "belief-samples" and (society.stubborn >= 0).any():
        return (
            f"There is no forecast for stubborn agents under the rule {name!r}. There is one only "
            "under 'belief-samples'."
        )
    return None


def _by_node_and_state(society: Society, columns: dict[str, Floats]) -> pd.DataFrame:
    wrong = society.wrong_states
    nodes = pd.Index(list(society.nodes), tupleize_cols=False)
    if nodes.dtype.kind == "f":  # labels 1 and 2.5 must not become 1.0 and 2.5
        nodes = pd.Index(list(society.nodes), dtype=object)
    labels = {
        "node": nodes.repeat(len(wrong)),
        "state": pd.Index(society.states)[np.tile(wrong, society.n_agents)],
    }
    return pd.DataFrame(labels | {name: table[:, wrong].ravel() for name, table in columns.items()})

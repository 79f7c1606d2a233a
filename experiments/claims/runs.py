"""The simulations that the checks share. Each is played once, on first use."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...agents import Rule
from ...agents.prepared_rule import prepare
from ...agents.rules import find_rule
from ...common.arrays import Floats
from ...model import AssumptionWarning, SocialLearningModel, log_spaced_rounds
from ...model.society.seeds import choose_seed

TRUTH, WRONG = 0, 1
EXPERT = [[0.7, 0.3], [0.3, 0.7]]
LAST_LEAP = 10**15
# The agents of `Runs.lied_to`.
LIAR, LIED_TO_EXPERT, LIED_TO_LAYMAN, HERMIT = range(4)


@dataclass(frozen=True, eq=False)
class History:
    """Many runs of one society. The arrays are (agents, states, rounds, runs)."""

    name: str
    model: SocialLearningModel  # a single copy under the paper's rule, for its predictions
    rounds: Floats
    log_beliefs: Floats
    log_private: Floats
    counts: Floats

    def at(self, round_: float) -> int:
        return int(np.flatnonzero(self.rounds == round_)[0])

    def slopes(self, logs: Floats, decades: int) -> Floats:
        """The least-squares slope against log(round), over the last decades, run by run."""
        late = self.rounds >= self.rounds[-1] / 10**decades
        x = np.log(self.rounds[late])
        x -= x.mean()
        return np.asarray(x @ logs[..., late, :] / (x @ x))


class Runs:
    def __init__(self, rule: str | Rule, seed: int) -> None:
        self.rule, self.seed = find_rule(rule), choose_seed(seed)
        self.can_leap = prepare(self.rule).habits.rests_on_totals

    @cached_property
    def lied_to(self) -> History:
        """The worst case of Lemmas 2 and 3: two agents hear only a liar. A fourth hears nobody."""
        ties = sp.coo_array(([1, 1], ([LIED_TO_EXPERT, LIED_TO_LAYMAN], [LIAR, LIAR])), (4, 4))
        return self.play(
            "An expert who hears only a liar",
            10_000,
            1_000,
            network=ties,
            likelihoods={LIED_TO_EXPERT: EXPERT},
            self_confidence=0.5,
            stubborn={LIAR: WRONG},
        )

    @cached_property
    def short_ring(self) -> History:
        return self._ring(4, 0.3, 200, 100_000)

    @cached_property
    def fast_ring(self) -> History:
        return self._ring(6, 0.2, 50, LAST_LEAP)

    @cached_property
    def slow_ring(self) -> History:
        return self._ring(6, 0.5, 50, LAST_LEAP)

    def play(self, name: str, runs: int, last_round: int, **society: Any) -> History:
        """Play unconnected copies of a society as one model, which is far quicker than in turn.

        Nodes are 0, 1, ... A run to `LAST_LEAP` leaps, and any other is exact.
        """
        rule, society = society.pop("rule", self.rule), {"rng": self.seed, **society}
        with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
            one = SocialLearningModel(**society)
            n = len(one.nodes)
            for by_node in society.keys() & {"likelihoods", "stubborn"}:
                society[by_node] = {
                    run * n + node: value
                    for run in range(runs)
                    for node, value in society[by_node].items()
                }
            society.pop("n_agents", None)
            society["network"] = sp.kron(sp.eye_array(runs), one.society.network.adjacency, "csr")
            model = SocialLearningModel(**society, rule=rule)
        leaps = last_round == LAST_LEAP
        rounds = log_spaced_rounds(last_round, 3 if leaps else 10)
        frames = []
        for round_ in rounds:
            model.record([round_], leap=leaps)
            frames.append([model.log_beliefs, model.log_private_beliefs, model.counts])
        arrays = np.reshape(frames, (len(rounds), 3, runs, n, -1)).transpose(1, 3, 4, 0, 2)
        how = "leaping" if leaps else "exact rounds"
        return History(f"{name}; {how}", one, np.array(rounds, float), *arrays)

    def _ring(self, n_agents: int, own: float, runs: int, last_round: int) -> History:
        """Agent i listens to agent i - 1, and so is i hops from agent 0, the only expert."""
        return self.play(
            f"Ring of {n_agents}, a_ii = {own}",
            runs,
            last_round,
            network="ring",
            n_agents=n_agents,
            likelihoods={0: EXPERT},
            self_confidence=own,
        )

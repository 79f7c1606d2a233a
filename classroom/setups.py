"""The available games. Each becomes a scenario with numbered seats, enough for those who came."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..agents.likelihoods import Likelihoods
from ..common.errors import InputError
from ..common.words import some_of
from ..model import AssumptionWarning, Network, SocialLearningModel, Society
from ..model.arguments import DEFAULT_RULE, is_generated
from ..model.scenario import open_scenario, scenario_text
from ..model.society.seeds import choose_seed
from .limits import MAX_PLAYERS, MAX_SEATS, MAX_SIGNALS, MAX_STATES

FEWEST_SEATS = 12

type Arguments = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    """`society` gives the model's arguments for about that many seats."""

    title: str
    description: str
    question: str
    society: Callable[[int, np.random.Generator], Arguments]
    seed: int | None = None

    def scenario(self, people: int) -> str:
        """A society with a size of its own is repeated, in groups that do not hear each other."""
        seed = choose_seed(self.seed)
        rng = np.random.default_rng(seed)
        for_latecomers = max(2, people // 10)
        arguments = self.society(max(FEWEST_SEATS, people + for_latecomers), rng) | {"rng": seed}
        society = quiet_model(arguments).society
        truth, decoy = rng.integers(society.n_states, size=2).tolist()
        if "true_state" in arguments:
            truth = society.true_state
        # The model picks its experts' tables by the truth, and a phone shows its player's table.
        society = quiet_model(arguments | {"true_state": decoy}).society
        groups = math.ceil(max(1, people) / (society.stubborn < 0).sum())
        seated = _repeated(society, min(groups, MAX_SEATS // society.n_agents))
        return scenario_text(quiet_model(seated | {"true_state": truth, "rng": seed}))


def quiet_model(arguments: Mapping[str, Any]) -> SocialLearningModel:
    """Separate groups are not strongly connected, and are meant not to be."""
    with warnings.catch_warnings(action="ignore", category=AssumptionWarning):
        return SocialLearningModel(**arguments)


def _repeated(society: Society, groups: int) -> Arguments:
    originals = dict(enumerate(list(range(society.n_agents)) * groups, start=1))

    def by_seat(values: Any) -> dict[int, Any]:
        return {seat: values[i] for seat, i in originals.items()}

    def tables(law: Likelihoods) -> dict[int, Any]:
        shared = {block: law[i] for i, block in enumerate(law.first)}
        return by_seat([shared[block] for block in law.first])

    ties = sp.block_diag([society.network.adjacency] * groups)
    return {
        "network": Network.from_matrix(ties, tuple(originals)),
        "states": society.states,
        "likelihoods": tables(society.likelihoods),
        "true_likelihoods": society.true_likelihoods and tables(society.true_likelihoods),
        "self_confidence": by_seat(society.self_confidence.tolist()),
        "priors": by_seat(np.exp(society.log_priors)),
        "stubborn": {seat: s for seat, s in by_seat(society.stubborn.tolist()).items() if s >= 0},
    }


def own_setup(path: Path) -> Setup:
    if path.suffix.lower() != ".toml":
        raise InputError(
            f"{path.name} is not a scenario (.toml). To use a network file, name it in a scenario."
        )
    scenario = open_scenario(path, max_agents=MAX_PLAYERS)
    arguments = scenario.arguments
    _check_playable(SocialLearningModel(**arguments), path.name)
    names_nodes = any(isinstance(it, Mapping) and it.keys() - {...} for it in arguments.values())
    is_elastic = is_generated(arguments.get("network")) and not (
        names_nodes or "n_agents" in arguments
    )

    def society(seats: int, rng: np.random.Generator) -> Arguments:
        size = max(seats, arguments.get("n_experts", 0))
        return arguments | ({"n_agents": size} if is_elastic else {})

    title = scenario.title or path.stem
    question = title if title.endswith("?") else "Which is true?"
    description = scenario.description or f"Your scenario, from {path.name}."
    return Setup(title, description, question, society, arguments.get("rng"))


def _check_playable(model: SocialLearningModel, name: str) -> None:
    society = model.society
    extras = {
        **dict.fromkeys(society.options, True),
        "rule": model.rule.name != DEFAULT_RULE,
        "events": model.start_and_events is None or bool(model.start_and_events[1]),
    }
    if found := [key for key, is_set in extras.items() if is_set]:
        raise InputError(
            f"{name} sets {some_of(found)}, but the game uses only the paper's rule, without "
            "options or events. Remove that from the scenario."
        )
    sizes = {
        "states": (society.n_states, MAX_STATES),
        "signals for one agent": (int(society.likelihoods.size.max()), MAX_SIGNALS),
    }
    for what, (size, most) in sizes.items():
        if size > most:
            raise InputError(f"{name} has {size:,} {what}, but a phone can show at most {most}.")
    if (society.stubborn >= 0).all():
        raise InputError(f"Everyone in {name} is stubborn, so there is no seat for a player.")


def _box(network: str, accuracies: list[float]) -> Arguments:
    tables = np.array([[[right, 1 - right], [1 - right, right]] for right in accuracies]).round(9)
    return {
        "network": network,
        "n_agents": len(accuracies),
        "states": ["Cat", "Dog"],
        "likelihoods": tables,
        # Weight on a useless signal would only pull a bot back to an even belief.
        "self_confidence": {i: 0.1 if right == 0.5 else 0.8 for i, right in enumerate(accuracies)},
    }


def _weak_evidence(seats: int, rng: np.random.Generator) -> Arguments:
    return _box("small-world", [0.6] * seats)


def _few_experts(seats: int, rng: np.random.Generator) -> Arguments:
    return _box("small-world", [0.8 if i < seats // 4 else 0.5 for i in rng.permutation(seats)])


def _two_communities(seats: int, rng: np.random.Generator) -> Arguments:
    return _box("two-communities", [0.7 if i < seats // 2 else 0.5 for i in range(seats)])


_ready = partial(Setup, question="What is in the box?")
READY = {
    "weak": _ready(
        "Everyone has weak evidence",
        "Each clue is right 60% of the time. Does the class know more than its members?",
        society=_weak_evidence,
    ),
    "experts": _ready(
        "A few experts",
        "A quarter of the players get clues that are right 80% of the time. The others get none.",
        society=_few_experts,
    ),
    "communities": _ready(
        "Two communities",
        "One half gets clues that are right 70% of the time. One edge joins the two halves.",
        society=_two_communities,
    ),
}

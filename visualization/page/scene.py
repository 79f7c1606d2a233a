"""What the browser needs to draw a society, apart from its beliefs."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree

from ...agents import Rule
from ...agents.rules import is_built_in
from ...common.arrays import Floats, Integers
from ...common.words import some_of
from ...model import Network, SocialLearningModel, Society
from ...model.society.options import OPTIONS
from ..layout import bridges, layout
from .editing import experts
from .limits import MAX_NAME_LENGTH
from .playback import Track

RULE_TITLES = {
    "belief-samples": "Belief samples",
    "linear": "Whole beliefs",
    "sampled-linear": "Latest sample",
    "log-linear": "Log-linear",
    "adaptive": "Adaptive",
    "min": "Minimum",
    "degroot": "DeGroot",
    "isolated": "Alone",
    "min-samples": "Least of samples",
    "majority": "Majority",
}


def rule_title(rule: Rule) -> str:
    return RULE_TITLES.get(rule.name, rule.name) if is_built_in(rule) else rule.name


@dataclass(frozen=True)
class Arrangement:
    """Where the nodes lie. It outlives the runs and edits of one network."""

    key: int
    positions: Floats
    spacing: float
    bridges: Integers

    @classmethod
    def of(
        cls, network: Network, saved: Sequence[tuple[float, float]] = (), last: Self | None = None
    ) -> Self:
        saved = saved if len(saved) == len(network.nodes) else ()
        # The layout takes no notice of direction.
        ties = (network.adjacency + network.adjacency.T).tocsr().sorted_indices()
        parts = repr((network.nodes, saved)).encode(), ties.indptr.tobytes(), ties.indices.tobytes()
        key = zlib.crc32(b"".join(parts))
        if last and last.key == key:
            return last
        positions = np.array(saved, float) if saved else layout(network)
        gaps, _ = KDTree(positions).query(positions, k=[2])
        spacing = min(1.0, float(np.sort(gaps.ravel())[len(gaps) // 5]))
        return cls(key, positions, spacing, bridges(network))


def describe(
    society: Society, arrangement: Arrangement, names: Sequence[object] | None = None
) -> dict[str, Any]:
    """What holds for the whole of a run."""
    shown = [str(name)[:MAX_NAME_LENGTH] for name in names or society.nodes]
    likelihoods = society.likelihoods
    return {
        "names": shown,
        "short_names": max(map(len, shown)) <= 4,
        "states": [state[:MAX_NAME_LENGTH] for state in society.states],
        "arrangement": arrangement.key,
        "layout": arrangement.positions,
        "spacing": arrangement.spacing,
        "bridges": arrangement.bridges.tolist(),
        "expert": experts(society),
        "likelihood": {
            key: getattr(likelihoods, key) for key in ("table", "first", "size", "spread")
        },
    }


def standing(society: Society) -> dict[str, Any]:
    """What an event may change. An echo is the second direction of a mutual tie."""
    ties = society.trust.tocoo()
    is_echo = ties.row > ties.col
    if is_echo.any():
        is_echo[is_echo] = society.trust[ties.col[is_echo], ties.row[is_echo]] > 0
    return {
        "ties": {
            "listeners": ties.row,
            "speakers": ties.col,
            "weights": ties.data,
            "is_echo": is_echo,
        },
        "self_confidence": society.self_confidence,
        "stubborn": society.stubborn,
    }


def values_in_effect(models: Sequence[SocialLearningModel]) -> dict[str, Any]:
    """What the sandbox shows where a setting is left open. None stands for several values."""
    society = models[0].society
    listens = np.diff(society.trust.indptr) > 0
    return {
        "n_agents": society.n_agents,
        "n_states": society.n_states,
        "n_experts": int(experts(society).sum()),
        "self_confidence": _shared(society.self_confidence[listens if listens.any() else 0]),
        "seed": str(models[0].seed),
        **{name: _shared(society.option(name)) for name in OPTIONS},
        "parameters": {name: it for model in models for name, it in model.rule_parameters.items()},
    }


def _shared(values: Floats) -> float | str | None:
    first, *others = np.unique(values).tolist()
    return None if others else first if math.isfinite(first) else str(first)


def describe_rule(track: Track) -> dict[str, Any]:
    model, rule = track.model, track.model.rule
    sends = model.engine.prepared.habits.sends
    extras = [*model.society.options, *["wrong likelihoods"] * bool(model.society.true_likelihoods)]
    return {
        "name": rule.name,
        "title": rule_title(rule),
        "note": f"With {some_of(extras, 7, str)}" if extras else f"Each agent sends {sends}",
        "score": "mean belief",
        "method": "Your own code forms her belief",
        "samples": sends == "a sample",
        "bits": model.engine.prepared.habits.bits(len(model.states)),
        "stops_at": None if model.can_leap else track.last,
    }

"""What the browser needs to draw a society, apart from its beliefs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree

from ...common.arrays import Flags, Floats
from ...model import Network, Society
from ..layout import layout
from .limits import MAX_NAME_LENGTH
from .playback import Playback, Track

RULE_TITLES = {
    "belief-samples": "Belief samples",
    "linear": "Whole beliefs",
    "sampled-linear": "Latest sample",
    "log-linear": "Log-linear",
    "adaptive": "Adaptive",
    "min": "Minimum",
    "degroot": "DeGroot",
    "isolated": "Alone",
}


@dataclass(frozen=True)
class Arrangement:
    """Where the nodes lie. It outlives the runs and edits of one network."""

    key: int
    positions: Floats
    spacing: float

    @classmethod
    def of(cls, network: Network, key: int) -> Self:
        positions = layout(network)
        gaps, _ = KDTree(positions).query(positions, k=[2])
        return cls(key, positions, min(1.0, float(np.sort(gaps.ravel())[len(gaps) // 5])))


def describe(playback: Playback, arrangement: Arrangement) -> dict[str, Any]:
    society = playback.tracks[0].model.society
    names = [str(node)[:MAX_NAME_LENGTH] for node in society.nodes]
    likelihoods = society.likelihoods
    return {
        "names": names,
        "short_names": max(map(len, names)) <= 4,
        "states": [state[:MAX_NAME_LENGTH] for state in society.states],
        "arrangement": str(arrangement.key),
        "positions": arrangement.positions,
        "spacing": arrangement.spacing,
        "ties": _ties(society),
        "self_confidence": society.self_confidence,
        "expert": _experts(society),
        "stubborn": society.stubborn,
        "likelihood": {
            key: getattr(likelihoods, key) for key in ("table", "first", "size", "spread")
        },
        "runs": [_rule(track) for track in playback.tracks],
        "end": playback.end,
    }


def values_in_effect(society: Society, seed: int) -> dict[str, Any]:
    """What the sandbox shows where a setting is left open. None stands for several values."""
    confidences = np.unique(society.self_confidence[np.diff(society.trust.indptr) > 0])
    return {
        "n_agents": society.n_agents,
        "n_states": society.n_states,
        "n_experts": int(_experts(society).sum()),
        "self_confidence": None if len(confidences) > 1 else float(min(confidences, default=1)),
        "seed": str(seed),
    }


def _experts(society: Society) -> Flags:
    return np.asarray(society.likelihoods.tells_apart(society.true_state).any(axis=1))


def _ties(society: Society) -> dict[str, Any]:
    """An echo is the second direction of a mutual tie, whose line is already drawn."""
    ties, n = society.trust.tocoo(), np.int64(society.n_agents)
    is_echo = (ties.row > ties.col) & np.isin(ties.row * n + ties.col, ties.col * n + ties.row)
    return {"listeners": ties.row, "speakers": ties.col, "weights": ties.data, "is_echo": is_echo}


def _rule(track: Track) -> dict[str, Any]:
    model, rule = track.model, track.model.rule
    return {
        "name": rule.name,
        "title": RULE_TITLES.get(rule.name, rule.name),
        "sends": f"Each agent sends {rule.sends}",
        "samples": rule.sends == "a sample",
        "bits": rule.bits(len(model.states)),
        "can_leap": model.can_leap,
        "last": track.last,
    }

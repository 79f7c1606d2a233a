"""What the browser needs to draw one round.

Whatever a frame leaves out is as in the frame before, which the browser still has.
"""

from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...model import Society
from .inputs import inputs_used
from .playback import Playback, Track
from .scene import standing
from .verdict import outlook

type Frame = dict[str, Any]


class Filming:
    """Turns a playback into frames, each with only what is new."""

    def __init__(self, playback: Playback) -> None:
        self.playback = playback
        self._judged: list[Society] = []
        self._drawn: Society | None = None

    def frame_at(self, target: int, with_forecast: bool = True) -> Frame:
        playback = self.playback
        moved = playback.go_to(target)
        if not any(moved):
            moved = [True] * len(moved)
        runs = [
            _run(it) if is_new else None for it, is_new in zip(playback.tracks, moved, strict=True)
        ]
        frame: Frame = {"round": playback.round, "truth": playback.truth, "runs": runs}
        # The outlook follows an event at once. Ties and weights are those that played the round.
        societies = [track.model.society for track in playback.tracks]
        if societies != self._judged:
            self._judged, frame["outlook"] = societies, outlook(playback, with_forecast)
        leader = playback.leader
        society = leader.before.society if leader.before else leader.model.society
        if society is not self._drawn:
            self._drawn, frame["standing"] = society, standing(society)
        return frame


def log10_error(log_beliefs: Floats, truth: int) -> Floats:
    wrong = np.delete(log_beliefs, truth, axis=1)
    return np.asarray(np.maximum(np.logaddexp.reduce(wrong, axis=1) / np.log(10), -1e30))


def _run(track: Track) -> dict[str, Any]:
    model = track.model
    summary = model.summary()
    before = track.before if "samples" in model.society.options else None
    return {
        "round": model.round,
        "truth": model.true_state,
        "leaped": model.leaped,
        "mean": summary["mean_belief"],
        "bits": summary["bits_sent"],
        "belief": model.beliefs,
        "log_error": log10_error(model.log_beliefs, model.true_state),
        "inputs": inputs_used(model, track.before),
        "signal": model.signals,
        "action": model.actions,
        "said": before and model.counts - before.said,
    }

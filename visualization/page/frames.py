"""What the browser needs to draw one round."""

from typing import Any

import numpy as np

from ...model import SocialLearningModel
from .playback import Playback


def frame(playback: Playback, moved: list[bool] | None = None) -> dict[str, Any]:
    """A model that did not move is left out: the browser still has it."""
    models = [track.model for track in playback.tracks]
    return {
        "round": playback.round,
        "truth": playback.truth,
        "runs": [_run(model) if not moved or moved[i] else None for i, model in enumerate(models)],
    }


def _run(model: SocialLearningModel) -> dict[str, Any]:
    summary, actions = model.summary(), model.actions
    wrong = np.delete(model.log_beliefs, model.true_state, axis=1)
    log_error = np.logaddexp.reduce(wrong, axis=1) / np.log(10)
    return {
        "round": model.round,
        "truth": model.true_state,
        "leaped": model.leaped,
        "mean": summary["mean_belief"],
        "bits": summary["bits_sent"],
        "belief": model.beliefs,
        "log_error": np.maximum(log_error, -1e30),
        "private": model.private_beliefs,
        # Equation 3 reads the counts as they stood before this round's samples.
        "heard": (model.counts - (actions[:, None] == np.arange(len(model.states)))).astype(float),
        "signal": model.signals,
        "action": actions,
    }

"""The diagnosis under the network, and the forecast slopes for the chart."""

# The page sets typographic quotes and minus signs.
# ruff: noqa: RUF001

from typing import Any

import numpy as np

from ...common.arrays import Flags
from ...common.errors import InputError
from ...common.words import plural, shortened, some_of
from ...model import SocialLearningModel
from ...model.society.diagnosis import diagnose
from ...theory import explain, exponents
from ...theory.forecasting import why_no_forecast
from ...theory.rates import NEVER_SURE
from .playback import Playback

SLOPES_DRAWN = 4
FEW_SLOPES = 8
NAMES_LISTED = 5


def outlook(playback: Playback) -> dict[str, Any]:
    """It is about the paper's rule wherever that is on the page."""
    models = [track.model for track in playback.tracks]
    model = next((each for each in models if each.can_leap), models[0])
    try:
        slopes = _slopes(model) if model.can_leap and not why_no_forecast(model) else []
        found = _diagnosis(model, slopes) | {"slopes": slopes}
    except InputError as error:
        # A society without a forecast is still worth playing.
        found = {
            "verdict": "No forecast.",
            "is_sound": False,
            "sentences": [str(error)],
            "slopes": [],
        }
    rules_out = model.society.likelihoods.tells_apart(model.true_state)
    return found | {"side": models.index(model), "rules_out": rules_out}


def _diagnosis(model: SocialLearningModel, slopes: list[dict[str, Any]]) -> dict[str, Any]:
    explanation, is_free = explain(model), model.society.stubborn < 0
    failing, misled = explanation.cannot_learn & is_free, explanation.ends_wrong & is_free
    sentences = diagnose(model.society).problems[:-1]
    if misled.any():
        sentences.insert(0, f"Forecast to end up wrong: {_names(model, misled)}.")
    is_sound: bool | None = not failing.any()
    if failing.sum() == is_free.sum():
        verdict = (
            "Nobody can become sure." if model.rule.name in NEVER_SURE else "Nobody can learn."
        )
    elif failing.any():
        verdict = f"Cannot learn: {_names(model, failing)}."
    elif explanation.theorem_applies:
        verdict = "The theorem applies: everyone learns."
    elif model.can_leap and not why_no_forecast(model):
        verdict = "The theorem does not apply, but we forecast that every open mind learns."
    else:
        verdict, is_sound = f"No forecast for this {'society' if model.can_leap else 'rule'}.", None
        if not model.can_leap:
            sentences.append("It may fail even here: the theorem covers only belief samples.")
    for slowest in slopes[:1]:
        name = _names(model, np.arange(len(is_free)) == slowest["node"])
        slope = f"−{slowest['exponent']:.2g}"
        sentences.append(f"Slowest learner: {name}, with a forecast slope of {slope}.")
    return {"verdict": verdict, "is_sound": is_sound, "sentences": sentences}


def _names(model: SocialLearningModel, who: Flags) -> str:
    positions = who.nonzero()[0]
    names = some_of(positions, NAMES_LISTED, lambda i: shortened(str(model.nodes[i]), 40))
    is_numbered = str(model.nodes[positions[0]]).isdecimal()
    return f"{plural('agent', len(positions))} {names}" if is_numbered else names


def _slopes(model: SocialLearningModel) -> list[dict[str, Any]]:
    """A few learners from slowest to fastest, and the power at which each one's error falls."""
    society = model.society
    # Experts reject a state exponentially, so the states that she must hear about set her slope.
    by_ear = ~society.likelihoods.tells_apart(society.true_state)
    by_ear[:, society.true_state] = False
    powers = np.where(by_ear, exponents(society).values, np.inf).min(axis=1)
    learners = ((society.stubborn < 0) & (powers > 0) & np.isfinite(powers)).nonzero()[0]
    learners = learners[powers[learners].round(9).argsort(kind="stable")]
    _, distinct = np.unique(powers[learners].round(2), return_index=True)
    picks = np.linspace(0, len(distinct) - 1, min(SLOPES_DRAWN, len(distinct))).round().astype(int)
    if SLOPES_DRAWN < len(distinct) <= FEW_SLOPES:
        # Slopes shrink by a factor with each hop, so only the steepest stand apart on the chart.
        picks[1:] = np.arange(1 - SLOPES_DRAWN, 0)
    return [{"node": i, "exponent": powers.item(i)} for i in learners[distinct[picks]].tolist()]

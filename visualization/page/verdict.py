"""The diagnosis under the network, and the forecast slopes for the chart."""

from typing import Any

import numpy as np

from ...agents import RULES
from ...agents.rules import is_built_in
from ...common.arrays import Flags, Floats
from ...common.errors import InputError
from ...common.words import plural
from ...model import SocialLearningModel
from ...model.arguments import DEFAULT_RULE
from ...model.society.diagnosis import Diagnosis, diagnose
from ...theory import explain, exponents
from ...theory.forecasting import why_no_forecast
from ...theory.rates import NEVER_SURE
from ...theory.walks import positive_exp
from .limits import LAST_ROUND
from .playback import Playback

SLOPES_DRAWN = 4
FEW_SLOPES = 8
NAMES_LISTED = 5
WHY_NOBODY_LEARNS = {
    "adaptive": "This rule forgets old evidence. ",
    "degroot": "This rule uses only the first signal. ",
    "isolated": "No agent can rule out every wrong state alone. ",
}
PENDING: dict[str, Any] = {
    "is_pending": True,
    "verdict": [],
    "is_sound": None,
    "more": ["Computing the forecast…"],
    "slopes": [],
}

# Text, and between it {"agent": i}, which becomes a link, or {"slope": exponent}.
type Words = list[str | dict[str, float]]


def outlook(playback: Playback, with_forecast: bool = True) -> dict[str, Any]:
    """It is about the paper's rule wherever that is on the page."""
    models = [track.model for track in playback.tracks]
    model = next((each for each in models if each.rule == RULES[DEFAULT_RULE]), models[0])
    found = _forecast(model) if with_forecast else PENDING
    rules_out = model.society.likelihoods.tells_apart(model.true_state)
    return found | {"side": models.index(model), "rules_out": rules_out}


def _forecast(model: SocialLearningModel) -> dict[str, Any]:
    has_slopes = model.rule == RULES[DEFAULT_RULE] and not why_no_forecast(model)
    logs = np.full(model.society.n_agents, -np.inf)
    try:
        # A slope for after the last event would be drawn through errors from before it.
        logs = _log_powers(model) if has_slopes and not model.events_to_come else logs
        found = _diagnosis(model, _slopes(logs))
    except InputError as error:
        # A society without a forecast is still worth playing.
        found = {"verdict": ["No forecast."], "is_sound": None, "more": [str(error)]}
    return found | {"slopes": _slopes(logs), "exponents": positive_exp(logs)}


def _diagnosis(model: SocialLearningModel, slopes: list[dict[str, Any]]) -> dict[str, Any]:
    """Only what is proved is called sound."""
    society, explanation = model.final_society(), explain(model)
    is_free, no_forecast = society.stubborn < 0, why_no_forecast(model)
    is_stock = is_built_in(model.rule) and not model.has_custom_agents
    failing, misled = explanation.cannot_learn & is_free, explanation.ends_wrong & is_free
    more = _broken_assumptions(model, diagnose(society))
    if misled.any():
        more = ["Forecast to end up wrong: ", *_names(model, misled), ". ", *more]
    is_sound: bool | None = False
    verdict: Words
    if is_stock and failing.sum() == is_free.sum():
        is_unsure = model.rule.name in NEVER_SURE
        verdict = ["Nobody can become sure." if is_unsure else "Nobody can learn."]
        more.insert(0, WHY_NOBODY_LEARNS.get(model.rule.name, ""))
    elif is_stock and failing.any():
        verdict = ["Cannot learn: ", *_names(model, failing), "."]
    elif explanation.theorem_applies:
        verdict, is_sound = ["The theorem applies: in the end, everyone learns."], True
    elif no_forecast:
        verdict, is_sound = [no_forecast], None
    else:
        who = "everyone learns" if is_free.all() else "all who are not stubborn learn"
        verdict = [f"The theorem does not apply, but we forecast that {who}."]
        is_sound = None
    if model.events_to_come:
        verdict.insert(0, f"After the change at round {model.events_to_come[-1].round:,}: ")
    for slowest in slopes[:1]:
        name = _names(model, np.arange(len(is_free)) == slowest["node"])
        more += [
            "Slowest learner: ",
            *name,
            ", with a forecast slope of ",
            {"slope": slowest["exponent"]},
        ]
        is_late = LAST_ROUND ** -slowest["exponent"] > 0.01
        more.append(", too slow for this run." if is_late else ".")
    return {"verdict": verdict, "is_sound": is_sound, "more": more}


def _broken_assumptions(model: SocialLearningModel, diagnosis: Diagnosis) -> Words:
    """The model's sentence on self-confidence lists agents, who must here be links."""
    words: Words = [f"{it} " for it in diagnosis.problems[:-1] if "self_confidence" not in it]
    if diagnosis.heedless.any():
        words += ["Self-confidence is 0 for ", *_names(model, diagnosis.heedless), ". "]
    return words


def _names(model: SocialLearningModel, who: Flags) -> Words:
    positions = who.nonzero()[0].tolist()
    listed: Words = [{"agent": i} for i in positions[:NAMES_LISTED]]
    if len(positions) > NAMES_LISTED:
        listed.append(f"{len(positions) - NAMES_LISTED:,} more")
    is_numbered = str(model.nodes[positions[0]]).isdecimal()
    words: Words = [f"{plural('agent', len(positions))} " if is_numbered else "", listed[0]]
    for place, name in enumerate(listed[1:], 2):
        words += [" and " if place == len(listed) else ", ", name]
    return words


def _log_powers(model: SocialLearningModel) -> Floats:
    """The log of the power at which each one's error falls; -inf unless she learns by listening."""
    society = model.society
    # Experts reject a state exponentially, so the states that she must hear about set her slope.
    by_ear = ~society.likelihoods.tells_apart(society.true_state)
    by_ear[:, society.true_state] = False
    found = exponents(society)
    logs = np.where(by_ear, np.where(found.sign > 0, found.log_size, -np.inf), np.inf).min(axis=1)
    return np.where((society.stubborn < 0) & np.isfinite(logs), logs, -np.inf)


def _slopes(logs: Floats) -> list[dict[str, Any]]:
    """A few learners, from the slowest to the fastest."""
    learners, powers = np.isfinite(logs).nonzero()[0], positive_exp(logs)
    learners = learners[logs[learners].round(9).argsort(kind="stable")]
    _, distinct = np.unique(powers[learners].round(2), return_index=True)
    picks = np.linspace(0, len(distinct) - 1, min(SLOPES_DRAWN, len(distinct))).round().astype(int)
    if SLOPES_DRAWN < len(distinct) <= FEW_SLOPES:
        # Slopes shrink by a factor with each hop, so only the steepest stand apart on the chart.
        picks[1:] = np.arange(1 - SLOPES_DRAWN, 0)
    return [{"node": i, "exponent": powers.item(i)} for i in learners[distinct[picks]].tolist()]

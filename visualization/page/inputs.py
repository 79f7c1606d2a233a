"""What each built-in rule made a round's beliefs from, for the inspector."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from scipy.special import softmax

from ...agents.rules import is_built_in
from ...common.arrays import Floats, Integers
from ...model import SocialLearningModel, Society
from ...model.engine.parts import Talking

type Inputs = dict[str, Any]


@dataclass(frozen=True)
class Before:
    """A model's public side before a round, which is all that its rule hears in that round."""

    society: Society
    log_beliefs: Floats
    said: Integers  # each agent's own counts
    # What listeners hold: a row for each speaker, or for each tie if listeners differ.
    counts: Floats
    actions: Integers
    is_by_tie: bool
    own_actions: Integers

    @classmethod
    def of(cls, model: SocialLearningModel) -> Self:
        talk, is_by_tie = model.engine.minds.talk, model.engine.talking == Talking.BY_TIE
        said, actions = model.counts, model.actions
        counts = np.array(talk.held_counts if len(talk.held_counts) else said, float)
        heard = talk.held_action.astype(np.int64) if is_by_tie else actions
        return cls(model.society, model.log_beliefs, said, counts, heard, is_by_tie, actions)

    @property
    def beliefs(self) -> Floats:
        return np.exp(self.log_beliefs)


def inputs_used(model: SocialLearningModel, before: Before | None) -> Inputs | None:
    """None before the first round, and where the user's own code forms the beliefs."""
    if before is None or model.has_custom_agents or not is_built_in(model.rule):
        return None
    return DESCRIPTIONS[model.rule.name](model, before)


def _inputs(
    pool: Literal["alone", "product", "sum", "least", "scaled", "best", "vote"],
    own: list[dict[str, Any]],
    heard: dict[str, Any] | None = None,
) -> Inputs:
    """`own` are her own rows, and `heard` has the row that each speaker gives her listeners."""
    return {"pool": pool, "own": own, "heard": heard}


def _rows(
    label: str, values: Floats, form: Literal["share", "count", "word"] = "share"
) -> dict[str, Any]:
    return {"label": label, "values": values, "form": form}


def _private(model: SocialLearningModel) -> dict[str, Any]:
    return _rows("private belief", model.private_beliefs)


def _with_signal(
    model: SocialLearningModel, before: Before, of_signal: float = 1, of_belief: float = 1
) -> Floats:
    logs = of_signal * model.engine.minds.log_likelihood + of_belief * before.log_beliefs
    return np.asarray(softmax(logs, axis=1))


def _updated(model: SocialLearningModel, before: Before) -> dict[str, Any]:
    return _rows("last belief + signal", _with_signal(model, before))


def _last_beliefs(before: Before) -> dict[str, Any]:
    return _rows("Neighbours’ beliefs of last round", before.beliefs)  # noqa: RUF001


def _counts(before: Before) -> dict[str, Any]:
    counts = _rows("What she has heard: counts, plus 1", before.counts, "count")
    return counts | {"by_tie": before.is_by_tie}


def _as_rows(actions: Integers, before: Before) -> Floats:
    """A 1 under the state that was said. Silence leaves a row of zeros."""
    return np.asarray(actions[:, None] == np.arange(before.society.n_states), float)


def _last_words(before: Before) -> dict[str, Any]:
    words = _rows("What she heard last round", _as_rows(before.actions, before), "word")
    return words | {"by_tie": before.is_by_tie}


def _belief_samples(model: SocialLearningModel, before: Before) -> Inputs:
    return _inputs("product", [_private(model)], _counts(before))


def _min_samples(model: SocialLearningModel, before: Before) -> Inputs:
    return _inputs("scaled", [_private(model)], _counts(before))


def _majority(model: SocialLearningModel, before: Before) -> Inputs:
    if model.round == 1:
        return _inputs("best", [_private(model)])
    was_silent = before.own_actions[:, None] < 0
    own = np.where(was_silent, before.beliefs, _as_rows(before.own_actions, before))
    vote = _inputs("vote", [_rows("her last choice", own, "word")], _last_words(before))
    return vote | {"ignores_signal": True}


def _linear(model: SocialLearningModel, before: Before) -> Inputs:
    return _inputs("sum", [_updated(model, before)], _last_beliefs(before))


def _sampled_linear(model: SocialLearningModel, before: Before) -> Inputs:
    heard = _last_words(before)
    if model.round == 1:
        heard = _rows("Nobody has spoken, so priors stand in", before.beliefs)
    return _inputs("sum", [_updated(model, before)], heard)


def _log_linear(model: SocialLearningModel, before: Before) -> Inputs:
    own = _updated(model, before)
    return _inputs("product", [own], own | {"label": "The same for each neighbour"})


def _adaptive(model: SocialLearningModel, before: Before) -> Inputs:
    faded = _with_signal(model, before, model.delta, 1 - model.delta)
    heard = _rows("The same for each neighbour", faded)
    return _inputs("product", [_rows("faded belief + signal", faded)], heard)


def _minimum(model: SocialLearningModel, before: Before) -> Inputs:
    own = [_private(model), _rows("last belief", before.beliefs)]
    return _inputs("least", own, _last_beliefs(before))


def _degroot(model: SocialLearningModel, before: Before) -> Inputs:
    if model.round == 1:
        return _inputs("alone", [_rows("prior + signal", _with_signal(model, before))])
    averaged = _inputs("sum", [_rows("last belief", before.beliefs)], _last_beliefs(before))
    return averaged | {"ignores_signal": True}


def _isolated(model: SocialLearningModel, before: Before) -> Inputs:
    return _inputs("alone", [_private(model)])


DESCRIPTIONS: dict[str, Callable[[SocialLearningModel, Before], Inputs]] = {
    "belief-samples": _belief_samples,
    "linear": _linear,
    "sampled-linear": _sampled_linear,
    "log-linear": _log_linear,
    "adaptive": _adaptive,
    "min": _minimum,
    "degroot": _degroot,
    "isolated": _isolated,
    "min-samples": _min_samples,
    "majority": _majority,
}

"""From a society to the arrays that compiled code plays on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...agents import Minds
from ...agents.kernel.draws import STREAMS
from ...agents.kernel.minds import Talk
from ...agents.kernel.numerics import LOG_ZERO
from ...agents.prepared_rule import PreparedRule
from ...common.errors import InputError
from ...common.limits import MAX_TIE_STATES
from ..society.options import OPTIONS
from ..society.seeds import Stream, sequence
from ..society.society import Society
from .parts import Talking


def way_of_talking(society: Society) -> Talking:
    options = society.options
    if "loss" in options or np.ptp(options.get("forgetting", 0)) > 0:
        return Talking.BY_TIE
    if "forgetting" in options:
        return Talking.BY_SPEAKER
    return Talking.SPEECH if options else Talking.PLAIN


def new_minds(
    society: Society, prepared: PreparedRule, parameters: Mapping[str, float], seed: int
) -> Minds:
    n_agents, n_states = shape = society.log_priors.shape
    likelihoods, law = society.likelihoods, society.signal_law
    log_belief = society.log_priors.copy()
    stubborn = (society.stubborn >= 0).nonzero()[0]
    log_belief[stubborn] = LOG_ZERO
    log_belief[stubborn, society.stubborn[stubborn]] = 0
    belief = np.exp(log_belief)
    informed = np.asarray(likelihoods.tells_apart(0).any(axis=1))
    first_signal = likelihoods.first.astype(np.uint32)
    return Minds(
        n_states=n_states,
        round=0,
        attempt=0,
        delta=parameters["delta"],
        rule=prepared.number,
        parameters=np.array([parameters[name] for name in prepared.own_parameters], float),
        seeds=sequence(seed, Stream.ROUNDS).generate_state(2 * len(STREAMS)).view(np.uint64),
        talk=_new_talk(society),
        **_ties(society),
        informed=informed,
        informed_agents=informed.nonzero()[0].astype(np.uint32),
        informed_before=np.append(0, informed.cumsum()).astype(np.uint32),
        n_signals=likelihoods.size.astype(np.uint32),
        spread=likelihoods.spread,
        first_signal=first_signal,
        evidence=np.empty(likelihoods.table.shape),
        expected=np.empty(len(likelihoods.table)),
        true_spread=law.spread,
        first_chance=first_signal if law is likelihoods else law.first.astype(np.uint32),
        signal_cdf=np.empty(len(law.table)),
        scaled_belief=np.zeros(shape),
        score_level=np.zeros(shape),
        signal=np.full(n_agents, np.nan),
        log_likelihood=np.zeros(shape),
        log_private=society.log_priors - society.log_priors.max(axis=1, keepdims=True),
        score=log_belief.copy(),
        odds=belief.copy(),
        scratch=np.zeros(n_agents),
        belief=belief,
        log_belief=log_belief,
        action=np.full(n_agents, -1, np.int16),
        counts=np.ones(shape, np.int64),
        log_counts=np.zeros(shape),
        memory=np.zeros(shape),
    )


def with_new_ties(minds: Minds, society: Society) -> Minds:
    """The same run in a society whose network, self-confidence or stubborn agents have changed."""
    changed = minds._replace(**_ties(society))
    if way_of_talking(society) != Talking.BY_TIE:
        return changed
    talk = _new_talk(society)._replace(
        more_samples=minds.talk.more_samples, own_counts=minds.talk.own_counts
    )
    listeners = np.arange(society.n_agents).repeat(np.diff(changed.first_tie))
    numbers = np.arange(1, len(minds.neighbour) + 1), minds.neighbour, minds.first_tie
    earlier = np.empty(0, int)
    if len(listeners):
        earlier = sp.csr_array(numbers, shape=society.trust.shape)[listeners, changed.neighbour] - 1
    # A new tie brings the speaker's whole record, as it does where counts are kept by speaker.
    remembers = society.option("forgetting")[listeners] == 0
    talk.held_counts[remembers] = minds.counts[changed.neighbour[remembers]]
    talk.held_logs[remembers] = minds.log_counts[changed.neighbour[remembers]]
    talk.held_action[:] = minds.action[changed.neighbour]
    for name in ("held_action", "held_counts", "held_logs"):
        getattr(talk, name)[earlier >= 0] = getattr(minds.talk, name)[earlier[earlier >= 0]]
    return changed._replace(talk=talk)


def check_tie_states(society: Society) -> None:
    size = society.trust.nnz * society.n_states
    if way_of_talking(society) == Talking.BY_TIE and size > MAX_TIE_STATES:
        raise InputError(
            f"With loss, or with forgetting that differs between agents, counts are kept for each "
            f"tie. The number of ties times the number of states is {size:,}; "
            f"the limit is {MAX_TIE_STATES:,}."
        )


def _ties(society: Society) -> dict[str, Any]:
    return {
        "self_confidence": society.self_confidence.copy(),
        "first_tie": society.trust.indptr.astype(np.uint32),
        "neighbour": society.trust.indices.astype(np.uint32),
        "trust": society.trust.data,
        "stubborn": society.stubborn.astype(np.int16),
    }


def _new_talk(society: Society) -> Talk:
    check_tie_states(society)
    talking, n_agents, n_states = way_of_talking(society), society.n_agents, society.n_states
    options: dict[str, Any] = {
        name: np.array(society.options.get(name, ()), float) for name in OPTIONS
    }
    options["samples"] = options["samples"].astype(np.int64)
    held = {Talking.BY_SPEAKER: n_agents, Talking.BY_TIE: society.trust.nnz}.get(talking, 0)
    recalled = n_agents if talking == Talking.BY_TIE else 0
    return Talk(
        **options,
        more_samples=np.zeros((len(options["samples"]), n_states), np.int64),
        held_action=np.full(held if recalled else 0, -1, np.int16),
        held_counts=np.ones((held, n_states)),
        held_logs=np.zeros((held, n_states)),
        own_counts=np.ones((recalled if "forgetting" in society.options else 0, n_states)),
        action=np.full(recalled, -1, np.int16),
        counts=np.ones((recalled, n_states)),
        log_counts=np.zeros((recalled, n_states)),
    )

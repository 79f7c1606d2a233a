"""The sandbox's edits, as arguments for the model."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ...agents.likelihoods import expert_table
from ...common.arrays import Flags
from ...common.errors import InputError
from ...model import Network, Society
from .settings import Settings


def edited_arguments(society: Society, settings: Settings) -> dict[str, Any]:
    """The arguments that the edits replace in those that made `society`."""
    check_edits(society, settings)
    edits: dict[str, Any] = {}
    if settings.ties:
        edits["network"] = with_ties(society.network, settings.ties)
    if settings.made_expert:
        edits |= {"likelihoods": _likelihoods(society, settings), "n_experts": None}
        if law := society.true_likelihoods:  # an edited agent is right about her signals
            others = set(range(society.n_agents)) - settings.made_expert.keys()
            edits["true_likelihoods"] = {society.nodes[i]: law[i] for i in sorted(others)}
    if settings.made_stubborn:
        held = dict(enumerate(society.stubborn.tolist())) | settings.made_stubborn
        edits["stubborn"] = {society.nodes[i]: state for i, state in held.items() if state >= 0}
    return edits


def check_edits(society: Society, settings: Settings) -> None:
    ends = [end for *pair, _ in settings.ties for end in pair]
    last = max([*ends, *settings.made_expert, *settings.made_stubborn], default=0)
    if last >= society.n_agents:
        raise InputError(f"An edit names agent {last}, but there are only {society.n_agents:,}.")
    for flip in settings.events:
        society.state_index(flip.true_state, "A flip to state")


def experts(society: Society) -> Flags:
    return np.asarray(society.likelihoods.tells_apart(society.true_state).any(axis=1))


def with_ties(network: Network, ties: list[tuple[int, int, bool]]) -> Network:
    """A new tie weighs as much as the listener's others do on average."""
    adjacency = sp.lil_array(network.adjacency)
    for listener, speaker, exists in ties:
        row = zip(adjacency.rows[listener], adjacency.data[listener], strict=True)
        others = [weight for heard, weight in row if heard != listener]
        if listener != speaker and exists != bool(adjacency[listener, speaker]):
            adjacency[listener, speaker] = np.mean(others or [1.0]) if exists else 0
    return Network.from_matrix(adjacency.tocsr(), network.nodes)


def _likelihoods(society: Society, settings: Settings) -> dict[Any, Any]:
    """An expert made on the page tells every state from every other."""
    likelihoods, n_states = society.likelihoods, society.n_states
    expert = expert_table(range(1, n_states), n_states, settings.accuracy)
    uninformed = np.full((n_states, 2), 0.5)
    _, owners, kinds = np.unique(likelihoods.first, return_index=True, return_inverse=True)
    tables = [likelihoods[owner] for owner in owners]
    kept = {i: tables[kind] for i, kind in enumerate(kinds.tolist())}
    made = {i: expert if wanted else uninformed for i, wanted in settings.made_expert.items()}
    return {society.nodes[i]: table for i, table in (kept | made).items()}

"""Which agent, made an expert on every wrong state, would do most for the worst off.

One society is better than another if more of its agents learn or, failing that, if the smallest
exponent among those who learn is larger.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ..agents.minds import Flags, Floats
from ..model import Society
from .identifiability import wrong_states
from .power_laws import Exponents, Pulls, exponents
from .reach import Parts
from .walks import distances, scale_rows, with_entries

# Every agent is tried while inverting a dense matrix for each state takes about this much work.
MOST_WORK = 4e9
HOPS_OF_FAME = 30


@dataclass(frozen=True)
class NewExpert:
    node: Hashable
    exponents: Exponents  # with her as an expert
    tried_everyone: bool


def best_new_expert(society: Society, experts: Flags, before: Exponents) -> NewExpert | None:
    """None if no candidate would help."""
    candidates = (society.stubborn < 0) & ~experts[:, wrong_states(society)].all(axis=1)
    if not candidates.any():
        return None
    tried_everyone = float(society.n_agents) ** 3 * (society.n_states - 1) <= MOST_WORK
    chosen = [_likeliest(society, experts, before, candidates)]
    if tried_everyone:
        chosen.insert(0, _best_of_all(society, experts, before, candidates))
    best, to_beat = None, _merit(before.sign, before.log_size)
    for i in dict.fromkeys(chosen):
        with_her = experts.copy()
        with_her[i, wrong_states(society)] = True
        after = exponents(society, with_her)
        if (merit := _merit(after.sign, after.log_size)) > to_beat:
            best, to_beat = NewExpert(society.nodes[i], after, tried_everyone), merit
    return best


def _merit(sign: Floats, log_size: Floats) -> tuple[int, float]:
    learns = (sign > 0).all(axis=1)
    return int(learns.sum()), round(float(log_size[learns].min(initial=0)), 6)


def _best_of_all(society: Society, experts: Flags, before: Exponents, candidates: Flags) -> int:
    """With k an expert, r_i rises by (1 - r_k) times the chance that a walk from i meets k."""
    n = society.n_agents
    worst = np.ones((n, n))  # [i, k]
    for state in wrong_states(society):
        steps = scale_rows(society.trust, ~experts[:, state] & (society.stubborn < 0))
        visits = np.linalg.inv((1 + 1e-15) * np.eye(n) - steps.T.toarray()).T
        r = before.values[:, state]
        np.minimum(worst, r[:, None] + visits / visits.diagonal() * (1 - r), out=worst)
    learns = worst > 0
    slowest = worst.min(axis=0, where=learns, initial=1)
    return int(np.lexsort((-slowest, -learns.sum(axis=0), ~candidates))[0])


def _likeliest(society: Society, experts: Flags, before: Exponents, candidates: Flags) -> int:
    """The best of a shortlist, judged on the state that is hardest to rule out."""
    free = society.stubborn < 0
    order = np.where(before.sign > 0, before.log_size, -np.inf)[free]
    failing = (before.sign[free] <= 0).sum(axis=0)
    truth = np.arange(society.n_states) == society.true_state
    state = int(np.lexsort((order.min(axis=0), -failing, truth))[0])
    sign, log_size = before.sign[:, state], before.log_size[:, state]
    if failing[state]:
        shortlist = _most_heard(society, (sign <= 0) & free, candidates, 3)
        in_largest = Parts.of(scale_rows(society.trust, sign <= 0)).in_largest
        shortlist.append(int((in_largest & candidates).argmax()))
    else:
        shortlist = _most_heard(society, free, candidates, 2)
        shortlist += _on_the_way(society, int(np.where(free, log_size, 1).argmin()), log_size)

    def merit(i: int) -> tuple[int, float]:
        with_her = experts[:, state].copy()
        with_her[i] = True
        after = Pulls(society).balance(state, with_her, np.ones(society.n_agents))
        return _merit(after[0][:, None], after[1][:, None])

    return max((i for i in dict.fromkeys(shortlist) if candidates[i]), key=merit)


def _most_heard(society: Society, listeners: Flags, candidates: Flags, count: int) -> list[int]:
    """Those whom walks from these listeners visit most."""
    walkers, visits = listeners.astype(float), np.zeros(society.n_agents)
    for _ in range(HOPS_OF_FAME):
        visits += walkers
        walkers = (society.trust.T @ walkers) * listeners
    return list(map(int, np.argsort(-visits * candidates, kind="stable")[:count]))


def _on_the_way(society: Society, slowest: int, log_exponents: Floats) -> list[int]:
    """The slowest agent, and those a third and a half of the way from her to an expert."""
    start = np.where(np.arange(society.n_agents) == slowest, 0, np.inf)
    heard_by = society.trust.T.tocsr()
    hops = distances(with_entries(heard_by, np.ones(heard_by.nnz)), start)
    way = hops[log_exponents == log_exponents[np.isfinite(hops)].max()].min()
    return [
        int(np.where(hops == round(share * way), log_exponents, -np.inf).argmax())
        for share in (0, 1 / 3, 1 / 2)
    ]

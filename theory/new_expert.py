"""Which agent, made an expert on every wrong state, would do most for the worst off.

One society is better than another if more of its agents learn or, failing that, if the smallest
exponent among those who learn is larger.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Flags, Floats, Integers
from ..model import Society
from .parts import Parts
from .power_laws import Exponents, Pulls
from .walks import log, log_heaviest_path, scale_rows

# Every agent is tried while inverting a dense matrix for each state takes about this much work.
MOST_WORK = 4e9
HOPS_OF_FAME = 30
SEARCH_STEPS = 10
STATES_JUDGED = 2


@dataclass(frozen=True)
class NewExpert:
    node: Hashable
    exponents: Exponents  # with her as an expert
    tried_everyone: bool


def best_new_expert(society: Society, experts: Flags, before: Exponents) -> NewExpert | None:
    """None if no candidate would help."""
    candidates = (society.stubborn < 0) & ~experts[:, society.wrong_states].all(axis=1)
    if not candidates.any():
        return None
    tried_everyone = float(society.n_agents) ** 3 * (society.n_states - 1) <= MOST_WORK
    pulls = Pulls(society)
    chosen = [_likeliest(pulls, experts, before, candidates)]
    if tried_everyone:
        chosen.insert(0, _best_of_all(society, experts, before, candidates))
    best, to_beat = None, _merit(before.sign, before.log_size)
    for i in dict.fromkeys(chosen):
        with_her = experts.copy()
        with_her[i, society.wrong_states] = True
        after = pulls.exponents(with_her)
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
    for state in society.wrong_states:
        steps = scale_rows(society.trust, ~experts[:, state] & (society.stubborn < 0))
        visits = np.linalg.inv((1 + 1e-15) * np.eye(n) - steps.T.toarray()).T
        r = before.values[:, state]
        np.minimum(worst, r[:, None] + visits / visits.diagonal() * (1 - r), out=worst)
    learns = worst > 0
    slowest = worst.min(axis=0, where=learns, initial=1)
    return int(np.lexsort((-slowest, -learns.sum(axis=0), ~candidates))[0])


def _likeliest(pulls: Pulls, experts: Flags, before: Exponents, candidates: Flags) -> int:
    """The best of a shortlist, judged on the states that are hardest to rule out."""
    society = pulls.society
    free, wrong = society.stubborn < 0, np.array(society.wrong_states)
    standing = np.where(before.sign > 0, before.log_size, -np.inf)[:, wrong]
    standing[~free] = 0
    failing = np.isinf(standing)
    hardest = wrong[np.lexsort((standing.min(axis=0), -failing.sum(axis=0)))[:STATES_JUDGED]]
    if (behind := failing.any(axis=1)).any():
        in_largest = Parts.of(scale_rows(society.trust, behind)).in_largest
        shortlist = [
            *_most_heard(society, behind, candidates, 3),
            (in_largest & candidates).argmax(),
        ]
    else:
        slowest = int(standing.min(axis=1).argmin())
        centre = _centre_of_the_remote(society, experts[:, hardest] | ~free[:, None], candidates)
        shortlist = [*_most_heard(society, free, candidates, 1), centre, slowest]

    def merit(i: int) -> tuple[int, float]:
        is_her, worth = np.arange(society.n_agents) == i, np.ones(society.n_agents)
        solved = [pulls.balance(state, experts[:, state] | is_her, worth) for state in hardest]
        sign, log_size = np.transpose(solved, (1, 2, 0))
        return _merit(sign, log_size)

    eligible = [int(i) for i in dict.fromkeys(shortlist) if candidates[i]]
    return max(eligible or [int(candidates.argmax())], key=merit)


def _most_heard(society: Society, listeners: Flags, candidates: Flags, count: int) -> Integers:
    """Those whom walks from these listeners visit most."""
    walkers, visits = listeners.astype(float), np.zeros(society.n_agents)
    for _ in range(HOPS_OF_FAME):
        visits += walkers
        walkers = (society.trust.T @ walkers) * listeners
    return np.argsort(-visits * candidates, kind="stable")[:count]


def _centre_of_the_remote(society: Society, sources: Flags, candidates: Flags) -> int:
    """Search for the best new expert as if only each agent's heaviest path counted.

    Each try shows who would then be most remote, and those agents cap what any candidate can do.
    We try in turn the candidate with the highest cap and, since on a long network she serves only
    those found so far, one whose cap is halfway down to the best result yet.
    """
    everyone, heard_by = np.arange(society.n_agents), society.trust.T.tocsr()
    now = np.min([log_heaviest_path(society.trust, log(column)) for column in sources.T], axis=0)
    cap = np.where(candidates, 0, -np.inf)
    after = now
    results: dict[int, float] = {}
    for step in range(SEARCH_STEPS):
        remote = after.argmin()
        paths = log_heaviest_path(heard_by, log(everyone == remote))
        cap = np.minimum(cap, np.maximum(paths, now[remote]))
        reached = max(results.values(), default=now.min())
        if results and cap.max() <= reached:
            break
        aim = cap.max() if step % 2 else (cap.max() + reached) / 2
        tried = int(np.abs(cap - aim).argmin())
        after = np.maximum(now, log_heaviest_path(society.trust, log(everyone == tried)))
        results[tried] = float(after.min())
    return max(results, key=results.__getitem__)

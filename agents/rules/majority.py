"""DeGroot on actions (Chandrasekhar, Larreguy and Xandri 2020). She is sure of one state at a time.

In round 1 it is her likeliest on her own signal. After that, it is the one with most weight among
her own and her neighbours' last declarations. On a tie she repeats herself.
"""

from ..kernel.minds import Minds
from ..kernel.neighbours import ties
from ..kernel.numerics import LOG_ZERO, TIE, compiled
from ..rule import Rule


def update(minds: Minds, i: int) -> None:
    if minds.round == 1:
        for state in range(minds.n_states):
            minds.score[i, state] = 0.0 if minds.log_private[i, state] > -TIE else LOG_ZERO
        return
    votes, most, winners = minds.odds, 0.0, 0
    for state in range(minds.n_states):
        vote = minds.self_confidence[i] * _own_vote(minds, i, state)
        for tie in ties(minds, i):
            vote += minds.trust[tie] * (minds.action[minds.neighbour[tie]] == state)
        votes[i, state], most = vote, max(most, vote)
    for state in range(minds.n_states):
        winners += votes[i, state] > most - TIE
    for state in range(minds.n_states):
        wins = votes[i, state] > most - TIE if winners == 1 else _own_vote(minds, i, state) > 0
        minds.score[i, state] = 0.0 if wins else LOG_ZERO


@compiled
def _own_vote(minds: Minds, i: int, state: int) -> float:
    """If she was silent, what she believed stands in for what she said."""
    said = minds.action[i]
    return float(1.0 * (said == state) if said >= 0 else minds.belief[i, state])


RULE = Rule("majority", update)

"""All that the agents know. Agent i holds row i of each array."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Flags, Floats, Integers

# Unsigned, so that compiled code need not allow for an index that counts from the end.
type Indices = NDArray[np.uint32]
# A state's position, or -1 for none.
type States = NDArray[np.int16]


class Talk(NamedTuple):
    """The options of speaking and hearing. An array is empty while nothing needs it."""

    samples: Integers
    sharpness: Floats
    lapse: Floats
    silence: Floats
    loss: Floats
    forgetting: Floats

    more_samples: Integers  # by agent and state: this round's declarations after her first
    # What listeners hold: a row for each tie, or for each speaker while her listeners all agree.
    held_action: States
    held_counts: Floats
    held_logs: Floats
    own_counts: Floats  # what she recalls of her own declarations, where forgetting goes by tie
    # By speaker: what the one listener who is updating holds, where that goes by tie.
    action: States
    counts: Floats
    log_counts: Floats


class Minds(NamedTuple):
    """What a rule reads and writes. Arrays of two dimensions are (agents, states).

    While a rule forms the beliefs of a round, the private side (`signal`, `log_likelihood`,
    `log_private`) is of this round, and the public side (`belief` to `memory`) of the last.
    """

    n_states: int
    round: int
    attempt: int  # how many draws she has already made in this stage; 0 unless she is asked again
    delta: float
    rule: int  # its place among the built-in rules, or -1
    parameters: Floats  # the rule's own, which it reads by their names
    seeds: NDArray[np.uint64]  # one for each random stream
    talk: Talk

    self_confidence: Floats
    first_tie: Indices  # agent i's ties are first_tie[i] up to first_tie[i + 1]
    neighbour: Indices  # by tie: j
    trust: Floats  # by tie: a_ij
    stubborn: States  # the state she holds to

    # The likelihood that she believes in.
    informed: Flags  # whether it tells any two states apart
    informed_agents: Indices
    informed_before: Indices  # by agent, and one more: her place in informed_agents
    n_signals: Indices
    spread: Floats  # positive if and only if her signal is Gaussian
    first_signal: Indices  # her first row in the two arrays below
    evidence: Floats  # by row and state: log-likelihood, or mean, less that of the true state
    expected: Floats  # by row: for a Gaussian, the mean under the true state

    # The law that her signals really follow.
    true_spread: Floats
    first_chance: Indices  # her first row in the array below
    signal_cdf: Floats  # by row, under the true state; for a Gaussian, the mean

    # For rules that work in probabilities, which may be too small for a float.
    scaled_belief: Floats  # belief / e ^ level_of(log_belief), where that level is below 0
    score_level: Floats  # the probability is score * e ^ this. It is 0 between stages

    signal: Floats
    log_likelihood: Floats  # of all her signals of this round, up to a constant
    log_private: Floats  # relative to its maximum

    score: Floats  # the log-belief being formed, up to a constant
    odds: Floats  # of declaring each state, once settled; until then, a rule may work in her row
    scratch: Floats  # by agent: numbers gathered so that their logs are taken together

    belief: Floats
    log_belief: Floats
    action: States
    counts: Integers
    log_counts: Floats
    memory: Floats  # the rule's own record of each agent; starts at 0


# The arrays that playing changes. The others follow from the society and the seed.
CHANGING = Minds._fields[Minds._fields.index("signal") :]
CHANGING_TALK = ("more_samples", "held_action", "held_counts", "held_logs", "own_counts")

"""All that the agents know. Agent i holds row i of each array."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Flags, Floats, Integers

# Unsigned, so that compiled code need not allow for an index that counts from the end.
type Indices = NDArray[np.uint32]


class Minds(NamedTuple):
    """What a rule reads and writes. Arrays of two dimensions are (agents, states).

    While a rule forms the beliefs of a round, the private side (`signal`, `log_likelihood`,
    `log_private`) is of this round, and the public side (`belief` to `memory`) of the last.
    """

    n_states: int
    round: int
    attempt: int  # how many draws she has already made in this stage; 0 unless she is asked again
    delta: float

    self_confidence: Floats
    first_tie: Indices  # agent i's ties are first_tie[i] up to first_tie[i + 1]
    neighbour: Indices  # by tie: j
    trust: Floats  # by tie: a_ij
    stubborn: NDArray[np.int16]  # the state she holds to, or -1

    seeds: NDArray[np.uint64]  # one for each random stream
    informed: Flags  # whether her signals tell any two states apart
    informed_agents: Indices
    informed_before: Indices  # by agent, and one more: her place in informed_agents
    first_signal: Indices  # her first row in the two arrays below
    n_signals: Indices
    signal_cdf: Floats  # by row, under the true state; for a Gaussian, the true mean
    evidence: Floats  # by row and state: log-likelihood, or mean, less that of the true state
    spread: Floats  # positive just where her signal is Gaussian

    signal: Floats
    log_likelihood: Floats  # of all her signals of this round, up to a constant
    log_private: Floats  # relative to its maximum

    score: Floats  # the log-belief being formed, up to a constant
    odds: Floats  # exp(score) once settled; until then, a rule may work in her row
    scratch: Floats  # by agent: numbers gathered so that their logs are taken together

    belief: Floats
    log_belief: Floats
    action: NDArray[np.int16]
    counts: Integers
    log_counts: Floats
    memory: Floats  # the rule's own record of each agent; starts at 0


# The arrays that playing changes. The others follow from the society and the seed.
CHANGING = Minds._fields[Minds._fields.index("signal") :]

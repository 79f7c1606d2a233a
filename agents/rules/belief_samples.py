"""The rule of "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174), eq. 3:

    mu_i  ∝  private_i ^ a_ii  *  product over j != i of  counts_j ^ a_ij

The denominator of eq. 1 is the same for every state, and cancels. This is the `update` that a
Rule has by default.
"""

from ..rule import Rule, pool_counts

RULE = Rule("belief-samples", pool_counts)

"""Jadbabaie et al. (2012), the paper's eq. 4:

mu_i  =  a_ii B_i(mu_i)  +  sum over j != i of  a_ij mu_j
"""

from ..kernel.minds import Minds
from ..rule import Rule
from .averaging import average_with_neighbours, bayes_on_own_belief


def update(minds: Minds, i: int) -> None:
    bayes_on_own_belief(minds, i)
    average_with_neighbours(minds, i)


RULE = Rule("linear", update, in_probabilities=True)

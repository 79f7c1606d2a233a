"""Geometric pooling of everyone's updated belief:

mu_i  ∝  product over j, i included, of  B_j(mu_j) ^ a_ij
"""

from ..kernel.minds import Minds
from ..rule import Rule
from .averaging import pool_geometrically


def update(minds: Minds, i: int) -> None:
    pool_geometrically(minds, i, 1.0, 1.0)


RULE = Rule("log-linear", update)

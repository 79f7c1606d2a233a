"""Bordignon, Matta and Sayed (2021): pooling that forgets, and so can follow a changing truth.

mu_i  ∝  product over j, i included, of  (l_j ^ delta * mu_j ^ (1 - delta)) ^ a_ij
"""

from ..kernel.minds import Minds
from ..rule import Rule
from .averaging import pool_geometrically


def update(minds: Minds, i: int) -> None:
    pool_geometrically(minds, i, minds.delta, 1 - minds.delta)


RULE = Rule("adaptive", update, parameters={"delta": 0.1})

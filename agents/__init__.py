"""One agent's mind: her likelihood, the rules of learning, and the Mesa agent."""

from ..common.errors import InputError, suggest
from .agent import LearningAgent
from .likelihoods import Gaussian
from .minds import Minds
from .neighbours import ties, weighted_average
from .rule import Rule
from .rules import RULES
from .stages import random_number

__all__ = [
    "RULES",
    "Gaussian",
    "InputError",
    "LearningAgent",
    "Minds",
    "Rule",
    "random_number",
    "suggest",
    "ties",
    "weighted_average",
]

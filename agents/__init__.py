"""One agent's mind: her likelihood, the rules of learning, and the Mesa agent."""

from ..common.errors import InputError
from ..common.words import suggest
from .agent import LearningAgent
from .kernel.draws import random_number
from .kernel.minds import Minds
from .kernel.neighbours import ties, weighted_average
from .likelihoods import Gaussian
from .rule import Rule
from .rules import RULES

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

"""One agent's mind: her likelihood, the rules of learning, and the Mesa agent."""

from .agent import LearningAgent
from .errors import InputError, suggest
from .likelihoods import Gaussian
from .minds import Minds
from .neighbours import ties, weighted_average
from .numerics import compiled
from .rule import Rule
from .rules import RULES

__all__ = [
    "RULES",
    "Gaussian",
    "InputError",
    "LearningAgent",
    "Minds",
    "Rule",
    "compiled",
    "suggest",
    "ties",
    "weighted_average",
]

"""The society: networks and their files, the Mesa model, its rounds, leaps and checkpoints."""

from typing import TYPE_CHECKING, Any

from .recorded_rounds import evenly_spaced_rounds, log_spaced_rounds
from .social_learning import SocialLearningModel
from .society.diagnosis import AssumptionWarning
from .society.generators import NETWORKS
from .society.network import Network
from .society.society import Society

if TYPE_CHECKING:
    from .files import read_network

__all__ = [
    "NETWORKS",
    "AssumptionWarning",
    "Network",
    "SocialLearningModel",
    "Society",
    "evenly_spaced_rounds",
    "log_spaced_rounds",
    "read_network",
]


def __getattr__(name: str) -> Any:
    # The readers bring in libraries that a model on a built-in network has no use for.
    if name == "read_network":
        from .files import read_network

        return read_network
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

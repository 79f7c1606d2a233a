"""From recorded signals and declarations to estimates: which rule, and with what parameters."""

from .fitting import fit
from .recording import record_declarations
from .result import Fit

__all__ = ["Fit", "fit", "record_declarations"]

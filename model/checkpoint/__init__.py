"""A model on disk, from which its run continues bit for bit."""

from .loading import load
from .saving import save

__all__ = ["load", "save"]

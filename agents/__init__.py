"""One agent's mind."""

from .errors import InputError, suggest

__all__ = ["InputError", "suggest"]

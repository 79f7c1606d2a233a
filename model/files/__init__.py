"""Read a network from a file, and say what was read. An edge i -> j means that i listens to j."""

from .loading import LoadedNetwork, Preview, load_network, preview_network, read_network
from .options import ReadOptions
from .questions import Choice, Column, Question
from .report import NetworkFileWarning, Outline, Report

__all__ = [
    "Choice",
    "Column",
    "LoadedNetwork",
    "NetworkFileWarning",
    "Outline",
    "Preview",
    "Question",
    "ReadOptions",
    "Report",
    "load_network",
    "preview_network",
    "read_network",
]

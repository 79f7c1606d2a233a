"""Static figures, and in `page` the browser page. Each figure is imported on first use."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .figures.curves import plot_bits, plot_error, plot_learning
    from .figures.fitted import plot_fit
    from .figures.network import plot_network
    from .figures.outcomes import plot_heat_map, plot_mislearning
    from .figures.panels import plot_panels
    from .figures.style import save_figure
    from .figures.waiting import plot_waiting

__all__ = [
    "plot_bits",
    "plot_error",
    "plot_fit",
    "plot_heat_map",
    "plot_learning",
    "plot_mislearning",
    "plot_network",
    "plot_panels",
    "plot_waiting",
    "save_figure",
]
_MODULES = {
    "curves": ("plot_bits", "plot_error", "plot_learning"),
    "fitted": ("plot_fit",),
    "network": ("plot_network",),
    "outcomes": ("plot_heat_map", "plot_mislearning"),
    "panels": ("plot_panels",),
    "style": ("save_figure",),
    "waiting": ("plot_waiting",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f".figures.{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Static figures, and in `page` the browser page. Matplotlib loads with the first figure."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .figures import (
        plot_bits,
        plot_error,
        plot_fit,
        plot_heat_map,
        plot_learning,
        plot_mislearning,
        plot_network,
        plot_panels,
        plot_waiting,
        save_figure,
    )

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


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import figures

    return getattr(figures, name)

"""The public figures, gathered so that the package can load them late."""

from .figures_curves import plot_bits as plot_bits
from .figures_curves import plot_error as plot_error
from .figures_curves import plot_learning as plot_learning
from .figures_network import plot_network as plot_network
from .figures_outcomes import plot_heat_map as plot_heat_map
from .figures_outcomes import plot_mislearning as plot_mislearning
from .figures_panels import plot_panels as plot_panels
from .style import save_figure as save_figure

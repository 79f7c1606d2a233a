"""The public figures, gathered so that the package can load them late."""

from .curves import plot_bits as plot_bits
from .curves import plot_error as plot_error
from .curves import plot_learning as plot_learning
from .fitted import plot_fit as plot_fit
from .network import plot_network as plot_network
from .outcomes import plot_heat_map as plot_heat_map
from .outcomes import plot_mislearning as plot_mislearning
from .panels import plot_panels as plot_panels
from .style import save_figure as save_figure
from .waiting import plot_waiting as plot_waiting

"""The model in Mesa's own SolaraViz: pip install altair, then solara run examples/solara_viz.py"""

import matplotlib as mpl
import solara
from mesa.visualization import Slider, SolaraViz, SpaceRenderer, make_plot_component
from mesa.visualization.components import AgentPortrayalStyle
from mesa.visualization.solara_viz import SpaceRendererComponent

from belief_samples.model import SocialLearningModel

FIXED = {"network": "karate", "rounds_per_step": 100, "rng": 1}
model = solara.reactive(SocialLearningModel(**FIXED))
chart, _ = make_plot_component(["mean_belief", "min_belief"])


def portray(agent):
    """Colour an agent by her belief in the true state: red is 0, and blue is 1."""
    colour = mpl.colormaps["RdBu"](agent.belief[agent.model.true_state])
    return AgentPortrayalStyle(color=mpl.colors.to_hex(colour), size=160, edgecolors="#222222")


def renderer_for(model):
    renderer = SpaceRenderer(model, backend="matplotlib")
    renderer.setup_structure(node_kwargs={"alpha": 0}, edge_kwargs={"style": "-", "alpha": 0.15})
    return renderer.setup_agents(portray).render()


@solara.component
def Page():  # noqa: N802
    settings = FIXED | {"self_confidence": Slider("Self-confidence", 0.1, 0.05, 0.95, 0.05)}
    SolaraViz(model, components=[], model_params=settings, name="Belief samples")
    renderer = solara.use_memo(lambda: renderer_for(model.value), [model.value])
    # These are drawn outside SolaraViz, because its own panels stay empty with ipyvue 3.
    with solara.Columns([1, 1]):
        SpaceRendererComponent(model.value, renderer)
        chart(model.value)

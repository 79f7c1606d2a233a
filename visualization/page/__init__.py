"""The classroom page: one widget, served by Solara or shown in a notebook."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...model import SocialLearningModel
    from .widget import Classroom

__all__ = ["show"]


def show(model: "SocialLearningModel | None" = None) -> "Classroom":
    """The page as a notebook widget, playing a copy of `model` from the round it stands at."""
    from .own_society import Source
    from .warming import warm_up
    from .widget import Classroom

    warm_up()
    return Classroom(None if model is None else Source.from_model(model))

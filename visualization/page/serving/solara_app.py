"""The Solara app: a Classroom for each tab. `serve` says what they start from."""

from reacton.core import component, use_effect, use_memo
from solara.components.misc import Div

from ..limits import ALONE, Limits
from ..own_society import Source
from ..widget import Classroom

source: Source | None = None
limits: Limits = ALONE


@component
def Page() -> None:  # noqa: N802
    classroom = use_memo(lambda: Classroom(source, limits, whole_page=True), [])
    use_effect(lambda: classroom.close, [])
    Div(children=[classroom])

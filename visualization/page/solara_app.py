"""The Solara app: a Classroom for each tab. `serve` says what they start from."""

import solara

from .limits import ALONE, Limits
from .sources import Source
from .widget import Classroom

source: Source | None = None
limits: Limits = ALONE


@solara.component  # type: ignore[attr-defined, untyped-decorator]
def Page() -> None:  # noqa: N802
    classroom = solara.use_memo(lambda: Classroom(source, limits, whole_page=True), [])
    solara.use_effect(lambda: classroom.close, [])
    solara.Div(children=[classroom])

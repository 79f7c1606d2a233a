"""The widget that carries requests and replies between the browser and a Session."""

import functools
import logging
from typing import Any

import anywidget
import traitlets

from ...common.errors import InputError
from . import bundle
from .catalogue import catalogue
from .limits import ALONE, Limits
from .own_society import Source
from .packing import pack
from .session import Session
from .uploads import MissingFileError

# A notebook can display one widget many times. A view whose session has gone gets a new one.
SESSIONS_IN_A_NOTEBOOK = 4

logger = logging.getLogger("belief_samples")

type Message = tuple[dict[str, Any], list[bytes]]


class Classroom(anywidget.AnyWidget):
    _esm = bundle.script()
    _css = bundle.styles()

    whole_page = traitlets.Bool(read_only=True).tag(sync=True)
    catalogue = traitlets.Dict(read_only=True).tag(sync=True)

    def __init__(
        self, source: Source | None = None, limits: Limits = ALONE, whole_page: bool = False
    ) -> None:
        if source and source.model:
            limits.check(source.model.society)
        self.set_trait("whole_page", whole_page)
        self.set_trait("catalogue", catalogue(source, limits))
        super().__init__()
        self._new_session = functools.partial(Session, source, limits)
        self._views: dict[str, tuple[Session, Message]] = {}  # and the last answer of each
        self.on_msg(self._receive)

    def close(self) -> None:
        self._views = {}
        super().close()

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        view, number = str(message["view"])[:40], int(message["id"])
        self.send({"view": view, "id": number, "heard": True})
        if view not in self._views:
            self._views[view] = self._new_session(), ({"id": 0}, [])
        session, answered = self._views.pop(view)
        # The browser repeats a request whose answer is slow or lost.
        if number > answered[0]["id"]:
            content = bytes(buffers[0]) if buffers else b""
            answer, arrays = _answer(session, message["request"], content)
            answered = answer | {"view": view, "id": number}, arrays
        most = 1 if self.whole_page else SESSIONS_IN_A_NOTEBOOK
        self._views = dict([*self._views.items(), (view, (session, answered))][-most:])
        self.send(*answered)


def _answer(session: Session, request: object, content: bytes) -> Message:
    buffers: list[bytes] = []
    try:
        return {"reply": pack(session.answer(request, content), buffers)}, buffers
    except MissingFileError as error:
        return {"error": str(error), "missing": error.digest}, []
    except InputError as error:
        return {"error": str(error)}, []
    except Exception as error:
        # Left unanswered, the page would wait for ever.
        logger.exception("The page's request failed.")
        return {"error": f"That failed with {type(error).__name__}. Python's log says more."}, []

"""The widget that carries requests and replies between the browser and a Session."""

import functools
import json
import logging
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from ...common.errors import InputError
from .catalogue import catalogue
from .limits import ALONE, Limits
from .own_society import Source
from .session import Session

STATIC = Path(__file__).parent / "static"
# A notebook can display one widget several times, and each view has a run of its own.
VIEWS_IN_A_NOTEBOOK = 4

logger = logging.getLogger("belief_samples")

type Message = tuple[dict[str, Any], list[bytes]]


def _script() -> str:
    sources = {
        path.relative_to(STATIC).as_posix(): path.read_text("utf-8")
        for path in STATIC.rglob("*.js")
    }
    loader = sources.pop("loader.js")
    return f"const sources = {json.dumps(sources)};\n{loader}"


class Classroom(anywidget.AnyWidget):
    _esm = _script()
    _css = "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("styles/*.css")))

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
        self._sessions: dict[str, Session] = {}
        self._answered: dict[str, Message] = {}
        self.on_msg(self._receive)

    def close(self) -> None:
        self._sessions, self._answered = {}, {}
        super().close()

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        view, number = str(message["view"])[:40], int(message["id"])
        if view not in self._sessions:
            if len(self._sessions) >= (1 if self.whole_page else VIEWS_IN_A_NOTEBOOK):
                oldest = next(iter(self._sessions))
                del self._sessions[oldest], self._answered[oldest]
            self._sessions[view], self._answered[view] = self._new_session(), ({"id": 0}, [])
        # The browser repeats a request whose answer is slow or lost.
        if number > self._answered[view][0]["id"]:
            content = bytes(buffers[0]) if buffers else b""
            answer, arrays = _answer(self._sessions[view], message["request"], content)
            self._answered[view] = answer | {"view": view, "id": number}, arrays
        self.send(*self._answered[view])


def _answer(session: Session, request: object, content: bytes) -> Message:
    buffers: list[bytes] = []
    try:
        return {"reply": _pack(session.answer(request, content), buffers)}, buffers
    except InputError as error:
        return {"error": str(error)}, []
    except Exception as error:
        # Left unanswered, the page would wait for ever.
        logger.exception("The page's request failed.")
        return {"error": f"That failed with {type(error).__name__}. Python's log says more."}, []


def _pack(value: Any, buffers: list[bytes]) -> Any:
    """Move each array into `buffers`, as 32-bit numbers, and leave a reference in its place."""
    if isinstance(value, dict):
        return {key: _pack(each, buffers) for key, each in value.items()}
    if isinstance(value, list):
        return [_pack(each, buffers) for each in value]
    if not isinstance(value, np.ndarray):
        return value
    kind = {"f": "float32", "b": "uint8"}.get(value.dtype.kind, "int32")
    buffers.append(value.astype(kind).tobytes())
    return {"$buffer": len(buffers) - 1, "type": kind}

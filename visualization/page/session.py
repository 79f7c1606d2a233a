"""One view of the page: the answers to its requests.

The browser owns the document and its frames, and each request brings the settings. What is kept
here is only a cache, so a paused, hidden or closed tab costs no work, and a lost session no edits.
"""

import dataclasses
import time
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ...common.errors import InputError
from . import exports, scene
from .building import Builder
from .catalogue import lessons
from .editing import experts
from .frames import Filming, Frame
from .limits import Limits
from .own_society import SavedView, Source
from .playback import FRAME_SECONDS, Playback, Stride
from .player import page_of
from .previews import preview
from .recording import record
from .revising import revise
from .settings import File, Position, Round, Settings, in_page_words
from .uploads import MissingFileError
from .verdict import outlook

# With more agents than this, the picture is sent first and the forecast afterwards.
MOST_FORECAST_AT_ONCE = 2_000

type Reply = dict[str, Any]


class SetUp(BaseModel):
    do: Literal["set_up"]
    settings: Any
    changes: dict[str, Any] = {}


class Frames(BaseModel):
    """The frame that follows round `after`, or several on the way to round `until`."""

    do: Literal["frames"]
    settings: Settings
    after: Round
    stride: Stride = "glide"
    until: Round | None = None


class Forecast(BaseModel):
    """The outlook that was left out of a large society's first frame."""

    do: Literal["forecast"]
    settings: Settings


class Save(BaseModel):
    do: Literal["scenario", "script", "player"]
    settings: Settings
    lesson: Position = 0
    round: Round = 0
    played: Round = 0
    moved: dict[Position, tuple[float, float]] = {}


class Upload(BaseModel):
    do: Literal["upload"]
    name: Annotated[str, Field(max_length=255)]
    size: Position
    offset: Position


class Preview(BaseModel):
    do: Literal["preview"]
    file: File


type Request = SetUp | Frames | Forecast | Save | Upload | Preview
REQUEST: TypeAdapter[Request] = TypeAdapter(Request)


class Session:
    def __init__(self, own: Source | None, limits: Limits) -> None:
        self.builder = Builder(own, limits)
        self._playing: tuple[Settings, Filming] | None = None
        self._arrangement: scene.Arrangement | None = None

    def answer(self, request: object, content: bytes = b"") -> Reply:
        try:
            asked = REQUEST.validate_python(request)
        except ValidationError:
            raise InputError("The page sent a request that the server does not know.") from None
        match asked:
            case SetUp():
                return self._set_up(asked)
            case Frames():
                return self._frames(asked)
            case Forecast():
                return outlook(self._film(asked.settings).playback)
            case Save():
                return {"text": self._save(asked)}
            case Upload(name=name, size=size, offset=offset):
                return {"digest": self.builder.uploads.receive(name, size, offset, content)}
            case Preview():
                return preview(asked.file, self.builder)

    def _set_up(self, asked: SetUp) -> Reply:
        try:
            settings, cleared = Settings.parse(asked.settings), ""
            if asked.changes:
                settings, cleared = revise(settings, asked.changes, self.builder)
            film = self._film(settings)
        except MissingFileError:
            raise
        except InputError as error:
            raise InputError(in_page_words(str(error))) from None
        self._playing = settings, film
        is_large = film.playback.leader.model.society.n_agents > MOST_FORECAST_AT_ONCE
        first = film.frame_at(film.playback.round, with_forecast=not is_large)
        return {"scene": self._scene(settings, film), "frames": [first], "cleared": cleared}

    def _frames(self, asked: Frames) -> Reply:
        settings, film = self._playing or (None, None)
        if film is None or settings != asked.settings or film.playback.round > asked.after:
            film = self._film(asked.settings)
        self._playing = None  # a round that fails leaves the models out of step
        playback = film.playback
        if playback.round < asked.after:
            film.frame_at(asked.after)
        frames: list[Frame] = []
        deadline = time.perf_counter() + FRAME_SECONDS
        until = min(
            playback.end, playback.next_round(asked.stride) if asked.until is None else asked.until
        )
        while playback.round < until and not (frames and time.perf_counter() > deadline):
            frames.append(film.frame_at(min(until, playback.next_round(asked.stride))))
        self._playing = asked.settings, film
        return {"frames": frames}

    def _save(self, asked: Save) -> str:
        settings = asked.settings
        if asked.do == "player":
            return self._player(asked)
        if asked.do == "script":
            playback = self._film(settings).playback
            playback.go_to(asked.round)
            return exports.script(self.builder.models(settings)[0], playback)
        layout = self._arrange(settings).positions.round(4).tolist()
        positions = [asked.moved.get(i, spot) for i, spot in enumerate(layout)]
        rival = self.builder.models(settings)[1].rule_parameters if settings.versus else {}
        view = SavedView(
            round=asked.round, versus=settings.versus, parameters=dict(rival), positions=positions
        )
        return exports.scenario(self.builder.with_flips(settings), view, self.builder.limits)

    def _player(self, asked: Save) -> str:
        """The run on screen, and with it each of its lesson's variants."""
        every = lessons(self.builder.own)
        lesson = every[min(asked.lesson, len(every) - 1)]
        variants = [asked.settings.changed(**changes) for changes in lesson.variants.values()]
        if asked.settings not in variants:
            lesson, variants = dataclasses.replace(lesson, variants={}), [asked.settings]
        takes = []
        for settings in variants:
            film = self._film(settings)
            last = asked.played if film.playback.is_slow else film.playback.end
            described = self._scene(settings, film) | {"end": max(last, film.playback.round)}
            frames = record(film, asked.round, last, 1 / len(variants))
            takes.append({"scene": described, "frames": frames})
        lesson = dataclasses.replace(lesson, settings=asked.settings)
        return page_of(lesson, takes, {"round": asked.round, "moved": asked.moved})

    def _film(self, settings: Settings) -> Filming:
        return Filming(Playback(self.builder.models(settings), settings.events))

    def _arrange(self, settings: Settings) -> scene.Arrangement:
        """The layout is that of the network before any edit, so edits and links keep it."""
        network = self.builder.unedited(settings).network
        saved = self.builder.source(settings).view.positions
        self._arrangement = scene.Arrangement.of(network, saved, self._arrangement)
        return self._arrangement

    def _scene(self, settings: Settings, film: Filming) -> Reply:
        builder, tracks = self.builder, film.playback.tracks
        model, unedited = tracks[0].model, builder.unedited(settings)
        return scene.describe(model.society, self._arrange(settings)) | {
            "runs": [scene.describe_rule(track) for track in tracks],
            "end": film.playback.end,
            "settings": settings.model_dump(mode="json"),
            "in_effect": scene.values_in_effect([track.model for track in tracks]),
            "fixed": builder.fixed(settings),
            "unedited": {"expert": experts(unedited), "stubborn": unedited.stubborn},
        }

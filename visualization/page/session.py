"""One view of the page: its society, its run, and the answers to its requests.

The browser asks for each frame, so a paused, hidden or closed tab costs no work, and the browser
keeps the frames, so a long run costs no memory here.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ...common.errors import InputError
from ...model import SocialLearningModel
from . import exports, scene
from .building import build_models, fixed_settings, own_rule, own_settings
from .frames import frame
from .limits import MAX_EDITS, Limits
from .own_society import Source
from .playback import Playback, Stride
from .settings import OWN, Name, Settings, in_page_words
from .verdict import outlook

type Reply = dict[str, Any]


class SetUp(BaseModel):
    do: Literal["set_up"]
    settings: Any


class Upload(BaseModel):
    do: Literal["upload"]
    name: Annotated[str, Field(max_length=255)]
    options: dict[str, bool | int | Name]


class Continue(BaseModel):
    do: Literal["next", "flip", "scenario", "script"]
    stride: Stride = "round"


REQUEST: TypeAdapter[SetUp | Upload | Continue] = TypeAdapter(SetUp | Upload | Continue)


class Session:
    def __init__(self, source: Source | None, limits: Limits) -> None:
        self.source = source
        self.limits = limits
        self.settings = Settings()
        self.playback: Playback | None = None
        self.arrangement: scene.Arrangement | None = None

    def answer(self, request: object, content: bytes = b"") -> Reply:
        """A request that fails raises InputError and leaves the run as it was."""
        try:
            asked = REQUEST.validate_python(request)
        except ValidationError:
            raise InputError("The page sent a request that the server does not know.") from None
        if isinstance(asked, SetUp):
            try:
                return self._start(Settings.parse(asked.settings), self.source)
            except InputError as error:
                raise InputError(in_page_words(str(error))) from None
        if isinstance(asked, Upload):
            source = Source.from_upload(asked.name, content, asked.options, self.limits)
            return self._start(own_settings(source), source) | {"report": source.report}
        if self.playback is None:
            raise InputError("This view has lost its run. Press reset.")
        return self._continue(asked, self.playback)

    def _continue(self, asked: Continue, playback: Playback) -> Reply:
        if asked.do in ("scenario", "script"):
            start = build_models(self.settings, self.source, self.limits)[0]
            if asked.do == "script":
                return {"text": exports.script(start, playback)}
            return {"text": exports.scenario(start)}
        if asked.do == "next":
            return frame(playback, playback.move(asked.stride))
        if any(len(track.moves) > MAX_EDITS for track in playback.tracks):
            raise InputError("The truth has changed too often in this run. Press reset.")
        return {"frame": frame(playback, playback.flip()), "outlook": outlook(playback)}

    def _start(self, settings: Settings, source: Source | None) -> Reply:
        models = build_models(settings, source, self.limits)
        playback = Playback(models)
        arrangement = self._arrange(models[0], settings, source)
        described = scene.describe(playback, arrangement) | {
            "settings": settings.model_dump(mode="json"),
            "in_effect": scene.values_in_effect(models[0].society, models[0].seed),
            "fixed": fixed_settings(settings, source),
            "outlook": outlook(playback),
            "own": source and source.name,
            "own_settings": source and own_settings(source).model_dump(mode="json"),
            "own_rule": own_rule(source),
            "is_upload": bool(source and source.is_upload),
            "shows_network_upload": bool(
                source and source.is_upload and source.report and settings.network == OWN
            ),
        }
        reply = {"scene": described, "frame": frame(playback)}
        self.settings, self.source = settings, source
        self.playback, self.arrangement = playback, arrangement
        return reply

    def _arrange(
        self, model: SocialLearningModel, settings: Settings, source: Source | None
    ) -> scene.Arrangement:
        """The layout is that of the network before any edit, so edits and links keep it."""
        network = model.society.network
        if settings.ties:
            unedited = settings.model_copy(update={"ties": [], "versus": None})
            network = build_models(unedited, source, self.limits)[0].society.network
        adjacency = network.adjacency
        key = hash((network.nodes, adjacency.indptr.tobytes(), adjacency.indices.tobytes()))
        if self.arrangement and self.arrangement.key == key:
            return self.arrangement
        return scene.Arrangement.of(network, key)

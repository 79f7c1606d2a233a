"""Choosing and playing the rounds that go into a saved page."""

import numpy as np

from .bundle import inert_json
from .frames import Filming, Frame
from .packing import pack
from .playback import GLIDE

# With the scripts, this keeps a small society's file under 2 MB.
FRAME_BYTES = 1_600_000
FEWEST_FRAMES = 30
SINGLE_ROUNDS = 100


def record(film: Filming, on_screen: int, last: int, share: float) -> list[Frame]:
    """A glide, and each early round if there is room. `share` is this take's of the file."""
    playback = film.playback
    frames = [film.frame_at(playback.round)]
    if playback.round >= last:
        return frames
    frames.append(film.frame_at(playback.round + 1))
    room = max(FEWEST_FRAMES, int(share * FRAME_BYTES / _size(frames[1])))
    glide = [stop for stop in GLIDE if playback.round < stop < last]
    if len(glide) > room:
        glide = [glide[i] for i in np.linspace(0, len(glide) - 1, room).round().astype(int)]
    singles = range(playback.round, playback.round + min(SINGLE_ROUNDS, room - len(glide)))
    events = playback.leader.event_rounds
    ends = {on_screen, last, *(track.last for track in playback.tracks)}
    for stop in sorted({*glide, *singles, *events, *ends}):
        if playback.round < stop <= last:
            frames.append(film.frame_at(stop))
    return frames


def _size(frame: Frame) -> float:
    buffers: list[bytes] = []
    return len(inert_json(pack(frame["runs"], buffers))) + sum(map(len, buffers)) * 4 / 3

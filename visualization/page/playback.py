"""A tab's models moving through time together, a frame at a time."""

import itertools
import math
import time
from typing import Literal

from ...common.errors import InputError
from ...model import SocialLearningModel
from .limits import LAST_ROUND

type Stride = Literal["round", "glide"]
type Move = tuple[Literal["advance", "leap", "true_state"], int]

# Ten frames to a decade, at rounds that read well.
DECADE = (100, 125, 160, 200, 250, 320, 400, 500, 630, 800)
GLIDE = sorted({step * 10**power // 100 for power in range(16) for step in DECADE})

# Exact rounds stop at a power of ten, before they cost a tab about this many multiplications.
EXACT_WORK = 5e8
EXACT_ROUNDS = (10**3, 10**5)
# Agents written in Python are slow. Their frames are cut to this length, so controls still answer.
FRAME_SECONDS = 0.08


class Track:
    """One model, how far it may go, and the moves that took it where it is."""

    def __init__(self, model: SocialLearningModel) -> None:
        self.model = model
        self.first_round = model.round
        self.moves: list[Move] = []
        society = model.society
        work = (society.trust.nnz + 10 * society.n_agents) * society.n_states
        affordable = 10 ** math.floor(math.log10(EXACT_WORK / work))
        self.last_exact = model.round + min(max(affordable, EXACT_ROUNDS[0]), EXACT_ROUNDS[1])
        self.last = max(LAST_ROUND, model.round) if model.can_leap else self.last_exact

    def go_to(self, target: int) -> bool:
        """Whether the model moved."""
        rounds = min(target, self.last) - self.model.round
        if rounds <= 0:
            return False
        if self.model.round + rounds > self.last_exact and rounds > 1:
            self.model.leap(target)
            self.moves.append(("leap", target))
        else:
            self.model.advance(rounds)
            self.moves.append(("advance", rounds + self._take_back("advance")))
        return True

    def flip(self) -> None:
        model = self.model
        model.true_state = (model.true_state + 1) % len(model.states)
        self._take_back("true_state")
        self.moves.append(("true_state", model.true_state))

    def _take_back(self, kind: str) -> int:
        """Two like moves in a row are kept as one, so that the list stays short."""
        return self.moves.pop()[1] if self.moves and self.moves[-1][0] == kind else 0


class Playback:
    def __init__(self, models: list[SocialLearningModel]) -> None:
        self.tracks = [Track(model) for model in models]
        self.round = models[0].round
        self.end = max(track.last for track in self.tracks)
        self._rounds_per_frame = 1

    def move(self, stride: Stride) -> list[bool]:
        """Go to the next frame, and say which models moved."""
        target = self.round + 1
        if stride == "glide":
            target = next((stop for stop in GLIDE if stop > self.round), self.end)
        is_exact = target <= self.tracks[0].last_exact
        if is_exact and any(track.model.has_custom_agents for track in self.tracks):
            target = min(target, self.round + self._rounds_per_frame)
        target = min(target, self.end)
        start = time.thread_time()
        moved = [track.go_to(target) for track in self.tracks]
        pace = (target - self.round) / max(time.thread_time() - start, 1e-6)
        self._rounds_per_frame = max(1, int(pace * FRAME_SECONDS))
        self.round = target
        return moved

    @property
    def truth(self) -> int:
        return max(self.tracks, key=lambda track: track.last).model.true_state

    def flip(self) -> list[bool]:
        """Say which models changed. One that has stopped keeps the truth that it played under."""
        is_live = [track.model.round < track.last for track in self.tracks]
        if not any(is_live):
            raise InputError("The run has ended, so nobody would see a new truth. Press reset.")
        for track in itertools.compress(self.tracks, is_live):
            track.flip()
        return is_live

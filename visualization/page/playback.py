"""A tab's models moving through time together, a frame at a time.

What a round looks like depends on the settings alone, and not on the rounds that were looked at
before it. Leaps always join the same stops, so a link plays the run that its maker saw.
"""

import bisect
import copy
import math
import time
from collections.abc import Sequence
from typing import Literal

from ...model import SocialLearningModel
from .inputs import Before
from .limits import LAST_ROUND
from .settings import Flip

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

    def __init__(self, model: SocialLearningModel, flips: Sequence[Flip]) -> None:
        self.model = model
        self.before: Before | None = None  # the model before its latest round
        self.moves: list[Move] = []
        society = model.society
        work = (society.trust.nnz + 10 * society.n_agents) * society.n_states
        affordable = 10 ** math.floor(math.log10(EXACT_WORK / work))
        self._exact_rounds = min(max(affordable, EXACT_ROUNDS[0]), EXACT_ROUNDS[1])
        self.last_exact = model.round + self._exact_rounds
        farthest = max(LAST_ROUND, model.round) if model.can_leap else self.last_exact
        self.last = min(farthest, model.last_playable_round)
        # A model that has stopped keeps the truth that it played under.
        self._flips = {flip.round: flip.true_state for flip in flips if flip.round < self.last}
        self.event_rounds = {*self._flips, *(event.round for event in model.events_to_come)}
        self.stops = sorted({*GLIDE, *self.event_rounds, model.round, self.last_exact})
        self._at_last_stop: tuple[SocialLearningModel, list[Move]] | None = None
        self._flip_if_due()

    def go_to(self, target: int) -> bool:
        """Whether the model moved."""
        now, target = self.model.round, min(target, self.last)
        if target <= now:
            return False
        for stop in [*(stop for stop in self.stops if now < stop < target), target]:
            self._hop(stop)
        return True

    def _hop(self, target: int) -> None:
        last_stop = self.stops[bisect.bisect_left(self.stops, target) - 1]
        is_far = target in GLIDE or target - last_stop > self._exact_rounds
        if target > self.last_exact:
            if self._at_last_stop is None and target not in self.stops:
                self._at_last_stop = copy.deepcopy((self.model, self.moves))
            elif self._at_last_stop and is_far:
                # Single rounds that were played since the last stop are no part of the leap.
                self.model, self.moves = copy.deepcopy(self._at_last_stop)
        if target > self.last_exact and is_far:
            self.model.leap(target - 1)
            self.moves.append(("leap", target - 1))
        else:
            self._advance(target - 1 - self.model.round)
        self.before = Before.of(self.model)
        self._advance(1)
        self._flip_if_due()
        if target in self.stops:
            self._at_last_stop = None

    def _advance(self, rounds: int) -> None:
        self.model.advance(rounds)
        earlier = self.moves.pop()[1] if self.moves and self.moves[-1][0] == "advance" else 0
        self.moves.append(("advance", earlier + rounds))

    def _flip_if_due(self) -> None:
        if (state := self._flips.get(self.model.round)) is not None:
            self.model.true_state = state
            self.moves.append(("true_state", state))


class Playback:
    def __init__(self, models: list[SocialLearningModel], flips: Sequence[Flip] = ()) -> None:
        self.tracks = [Track(model, flips) for model in models]
        self.round = models[0].round
        self.leader = max(self.tracks, key=lambda track: track.last)
        self.end = self.leader.last
        self._rounds_per_frame = 1

    @property
    def truth(self) -> int:
        return self.leader.model.true_state

    @property
    def is_slow(self) -> bool:
        return any(track.model.has_custom_agents for track in self.tracks)

    def next_round(self, stride: Stride) -> int:
        target = self.round + 1
        if stride == "glide":
            target = next((stop for stop in self.leader.stops if stop > self.round), self.end)
        if self.is_slow:
            target = min(target, self.round + self._rounds_per_frame)
        return min(target, self.end)

    def go_to(self, target: int) -> list[bool]:
        """Say which models moved."""
        start = time.thread_time()
        moved = [track.go_to(target) for track in self.tracks]
        if any(moved):
            pace = (target - self.round) / max(time.thread_time() - start, 1e-6)
            self._rounds_per_frame = max(1, int(pace * FRAME_SECONDS))
            self.round = min(target, self.end)
        return moved

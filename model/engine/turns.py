"""A round played a stage at a time, so that Python can take some agents' turns.

This one seam serves overridden methods, Mesa's `agents.do("observe")`, and signals and
declarations that are supplied from outside.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...agents import LearningAgent
from ...common.arrays import Floats
from ...common.errors import InputError
from ...common.read_only import read_only
from ...common.words import counted, some_of
from .engine import Engine
from .roster import Roster
from .round import DECLARE, OBSERVE, ORDER, UPDATE_BELIEF

# The stages that are an agent's methods. The others play as soon as they are due.
METHODS = {OBSERVE: "observe", UPDATE_BELIEF: "update_belief", DECLARE: "declare"}
_FOLLOWING = dict(zip(ORDER, [*ORDER[1:], None], strict=True))
_IN_ORDER = [METHODS[stage] for stage in ORDER if stage in METHODS]
_HOW_TO_PLAY = f"In each round everyone calls {', then everyone calls '.join(_IN_ORDER)}."


class Turns:
    def __init__(
        self, engine: Engine, roster: Roster, before: Callable[[], None], after: Callable[[], None]
    ) -> None:
        """The model's own checks come `before` any rounds, and its events `after` each."""
        self.engine, self.roster, self._before, self._after = engine, roster, before, after
        self.stage: int | None = None  # None between rounds
        # Whose method is running, and which.
        self.actor: Any = None
        self.method = ""
        # Her belief, once she has read it in `update_belief`, and what it first held.
        self.draft: tuple[Floats, list[float]] | None = None
        self._last_whole_round: dict[str, Any] | None = None
        self._forget_stage()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_beliefs": None}

    def _forget_stage(self) -> None:
        self._done: set[int] = set()
        self._draws: dict[int, int] = {}
        self._silent: set[int] = set()  # by their own choice
        self._beliefs: Floats | None = None

    def check_between_rounds(self, what: str) -> None:
        if self.engine.failure:
            raise InputError(
                f"Cannot {what}: the run stopped during a round. {self.engine.failure}"
            )
        if self.stage is not None:
            raise InputError(
                f"Cannot {what} while round {self.engine.round + 1:,} is open. "
                "Finish it first, with model.close_round()."
            )

    def check_can_play(self, what: str) -> None:
        self._check_outside_methods(what)
        self.check_between_rounds(what)
        self._before()

    def advance(self, rounds: int) -> None:
        if not self.roster.has_own_code:
            self.engine.advance(rounds)
            return
        with self.all_or_nothing():
            for _ in range(rounds):
                self._open()
                self._play_up_to(None, {})

    def open_round(self, signals: Mapping[int, float | None]) -> None:
        with self.all_or_nothing():
            self._open()
            self._play_up_to(DECLARE, {OBSERVE: signals})

    def close_round(self, declarations: Mapping[int, int]) -> None:
        self._check_outside_methods("close the round")
        if self.stage is None:
            raise InputError(
                "No round is open. Call open_round first, or advance(1) to play a whole round."
            )
        with self.all_or_nothing():
            self._play_up_to(None, {DECLARE: declarations})

    def take(self, agent: LearningAgent, name: str, method: Callable[[], object]) -> None:
        """A method that someone other than the model has called: check, play, and move on."""
        if self.actor is not None or name not in METHODS.values():
            raise self._out_of_turn(agent, name)
        everyone = len(self._done) == self.engine.n_agents
        due = ORDER[0] if self.stage is None else self.stage
        following = _FOLLOWING[due] if everyone else None
        if name not in (METHODS[due], METHODS.get(following)):  # type: ignore[arg-type]
            raise self._out_of_turn(agent, name)
        if self.stage is None:
            self.check_can_play("open a round")
        try:
            if self.stage is None:
                self._open()
            elif name != METHODS[due]:
                self._move_on()
            self._call(agent, name, method)
            self._done.add(agent.index)
            # Observing goes on until someone updates, since anyone may want another signal.
            if len(self._done) == self.engine.n_agents and self.stage != OBSERVE:
                self._move_on()
        except BaseException:
            self.undo()
            raise

    def play_stock(self, i: int) -> None:
        """The stock method of the present stage, for agent i. Each call is a fresh draw."""
        assert self.stage is not None
        attempt = self._draws[i] = self._draws.get(i, -1) + 1
        if self.stage == OBSERVE:
            self.engine.add_signal(i, attempt)
        else:
            self.draft = None
            self.engine.play(self.stage, i, i + 1, 1, None, attempt)

    def belief_of(self, i: int) -> Floats:
        """Read-only. Agents read many in a stage, so those are rows of one copy."""
        beliefs = self.engine.minds.belief
        if self.stage is None:
            return read_only(np.array(beliefs[i]))
        if self._beliefs is None:
            self._beliefs = read_only(beliefs.copy())
        row: Floats = self._beliefs[i]
        return row

    def set_action(self, i: int, state: int) -> None:
        self.engine.set_action(i, state)
        if state < 0:
            self._silent.add(i)

    def keep_draft(self) -> None:
        """A belief that she has changed in place becomes her own."""
        if (draft := self.draft) and draft[0].tolist() != draft[1]:
            self.actor.belief = draft[0]
            self.draft = draft[0], draft[0].tolist()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Ctrl-C, or an error in a user's code, leaves the last whole round."""
        try:
            yield
        except BaseException:
            self.undo()
            raise

    def keep_last_round(self) -> None:
        """It can no longer be undone."""
        self._last_whole_round = None

    def undo(self) -> None:
        if self._last_whole_round is not None:
            self.engine.restore(self._last_whole_round)
        self.stage = self.actor = self.draft = self._last_whole_round = None
        self._forget_stage()

    def _open(self) -> None:
        self._last_whole_round = self.engine.snapshot()
        # An agent who looks at nothing has no evidence this round.
        self.engine.minds.log_likelihood[:] = 0
        self.stage = ORDER[0]

    def _play_up_to(self, end: int | None, supplied: Mapping[int, Mapping[int, Any]]) -> None:
        while self.stage is not None and self.stage != end:
            self._finish_stage(self.stage, supplied.get(self.stage, {}))
            self._move_on()

    def _finish_stage(self, stage: int, supplied: Mapping[int, Any]) -> None:
        """Everyone who has not had her turn takes it, unless it is supplied for her."""
        name, engine = METHODS[stage], self.engine
        if self._done:
            # Those who went first may have handed signals to the others, which a span would wipe.
            self._call_each(name, self.roster.everyone(name), {*self._done, *supplied})
        else:
            for start, stop in self.roster.stock_spans(name, supplied):
                engine.play(stage, start, stop)
            self._call_each(name, self.roster.overriders(name), supplied)
        for i, value in supplied.items():
            if stage == DECLARE:
                self.set_action(i, value)
            elif value is None:
                engine.minds.signal[i] = np.nan
            else:
                engine.add_signal(i, signal=value)

    def _move_on(self) -> None:
        """To the next stage that agents take part in, or to the end of the round."""
        assert self.stage is not None
        if self.stage == DECLARE:
            self._check_declarations()
        self._forget_stage()
        while (stage := _FOLLOWING[self.stage]) is not None:
            self.stage = stage
            if stage in METHODS:
                return
            self.engine.play(stage, 0, self.engine.n_agents)
        self.stage = None
        self._call_each("step", self.roster.overriders("step"), ())
        for other in self.roster.others_who_step():
            self._call(other, "step", other.step)
        self.keep_last_round()
        self._after()

    def _check_declarations(self) -> None:
        """One who sets no action repeats herself, if she has spoken before."""
        minds = self.engine.minds
        if not self.engine.round:
            for i, agent, _ in self.roster.overriders("declare"):
                is_unset = i not in self._draws and i not in self._silent and minds.action[i] < 0
                if is_unset and minds.stubborn[i] < 0:
                    raise InputError(f"declare of node {agent.node!r} must set self.action.")
        for i in np.flatnonzero((minds.stubborn >= 0) & (minds.action != minds.stubborn)).tolist():
            is_overridden = self.roster.has_own(i, "declare") and i not in self._draws
            if minds.action[i] >= 0 or (is_overridden and i not in self._silent):
                minds.action[i] = minds.stubborn[i]

    def _call_each(self, name: str, turns: list[tuple[int, Any, Any]], skipped: Any) -> None:
        for i, agent, method in turns:
            if i not in skipped:
                self._call(agent, name, method)

    def _call(self, agent: Any, name: str, method: Callable[[], object]) -> None:
        self.actor, self.method = agent, name
        if method() is not None and name != "step":
            raise InputError(
                f"{type(agent).__name__}.{name} returned a value, which would be lost. "
                "Call self.receive(signal), or set self.belief or self.action."
            )
        if self.draft:
            self.keep_draft()
        self.actor = self.draft = None

    def _check_outside_methods(self, what: str) -> None:
        if self.actor is not None:
            raise InputError(
                f"Cannot {what} from inside an agent's {self.method}. Do it in the model's step."
            )

    def _out_of_turn(self, agent: LearningAgent, name: str) -> InputError:
        if name == "step":
            why = "the model calls it at the end of each round. To play one, call model.step()"
        elif self.actor is not None:
            why = f"an agent's {self.method} is running"
        elif self.stage is None:
            why = "no round is open"
        else:
            waiting = [a.node for a in self.roster.learners if a.index not in self._done]
            why = f"round {self.engine.round + 1:,} is at {METHODS[self.stage]}"
            if waiting:
                why += f", still to be called for {counted(len(waiting), 'node')}: "
                why += some_of(waiting, 3)
        return InputError(f"{name} of node {agent.node!r} is out of turn: {why}. {_HOW_TO_PLAY}")

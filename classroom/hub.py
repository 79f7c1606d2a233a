"""The room's websockets: who is let in, and who is told when something changes."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..common.errors import InputError
from .connections import Allowance, Tab
from .limits import GREETING_SECONDS, MAX_STRANGERS, MAX_TABS, WRONG_CODES
from .messages import (
    FROM_LECTURER,
    FROM_PHONE,
    Answer,
    LecturerGreeting,
    Ping,
    PlayerGreeting,
)
from .room import Room
from .store import NotSavedError
from .views import View, lecturer_view, phone_view

PROJECTOR_REST = 0.1
NOT_SAVED = "Not sent, because the lecturer's computer cannot save. Try again soon."


class CodeError(InputError):
    """The phone then asks for the code, in case it came from an old QR code."""


def same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(), secret.encode())


class Hub:
    def __init__(self, room: Room, entrances: Callable[[str], list[View]]) -> None:
        """`entrances` gives the addresses and QR codes for an invitation."""
        self.room, self.entrances = room, entrances
        # It stands in for her secret in the link that the terminal shows, and works once.
        self.ticket = secrets.token_urlsafe(16)
        self._wrong_codes = Allowance(*WRONG_CODES)
        self._strangers: dict[asyncio.Timeout, None] = {}
        self._phones: defaultdict[int, list[Tab]] = defaultdict(list)
        self._screens: set[Tab] = set()
        self._unsaved: list[tuple[int, Answer]] = []
        self._alarm: asyncio.TimerHandle | None = None

    async def serve_phone(self, socket: WebSocket) -> None:
        async with self._opened(socket) as (tab, text):
            greeting = PlayerGreeting.model_validate_json(text)
            player = self.room.player_with(greeting.secret) or self._admit(greeting)
            tabs = self._phones[player]
            tabs.append(tab)
            if len(tabs) > MAX_TABS:
                tabs.pop(0).dismiss("replaced")
            self.room.tabs[player] += 1
            writer = asyncio.create_task(tab.keep_fresh(lambda: phone_view(self.room, player)))
            try:
                tab.refresh()
                self.settle()
                while True:
                    message = FROM_PHONE.validate_json(await tab.receive())
                    if isinstance(message, Ping):
                        tab.refresh()
                    elif tab in tabs:
                        self._queue(player, message)
            finally:
                writer.cancel()
                if tab in tabs:
                    tabs.remove(tab)
                self.room.tabs[player] -= 1
                # Not at once: a reload should not cost her the round.
                asyncio.get_running_loop().call_later(2, self.settle)
                self._refresh_screens()

    async def serve_lecturer(self, socket: WebSocket) -> None:
        async with self._opened(socket) as (tab, text):
            greeting, room = LecturerGreeting.model_validate_json(text), self.room
            if not (same(greeting.secret, room.secret) or same(greeting.ticket, self.ticket)):
                raise InputError(
                    "This is the lecturer's screen, and its link works once. To get a new link, "
                    "close the lecturer's other screens, stop the command and run it again. "
                    "The game will continue."
                )
            self.ticket = ""
            self._screens.add(tab)
            writer = asyncio.create_task(tab.keep_fresh(self._screen, PROJECTOR_REST))
            try:
                tab.refresh(secret=room.secret)
                while True:
                    message = FROM_LECTURER.validate_json(await tab.receive())
                    if not isinstance(message, Ping):
                        try:
                            self._save_answers()
                            getattr(room, message.do)(**message.model_dump(exclude={"do"}))
                        except InputError as error:
                            tab.refresh(error=str(error))
                        self._refresh_phones()
                        self.settle()
                    tab.refresh()
            finally:
                writer.cancel()
                self._screens.remove(tab)

    def _screen(self) -> View:
        return lecturer_view(self.room) | {"entrances": self.entrances(self.room.invitation)}

    @asynccontextmanager
    async def _opened(self, socket: WebSocket) -> AsyncIterator[tuple[Tab, str]]:
        """The tab and its greeting. An InputError turns it away, with that message."""
        await socket.accept()
        tab = Tab(socket)
        try:
            yield tab, await self._greeting(tab)
        except InputError as error:
            tab.dismiss("code" if isinstance(error, CodeError) else "refused", str(error))
            await tab.keep_fresh(dict)
        except (WebSocketDisconnect, ValidationError):
            await tab.close()

    async def _greeting(self, tab: Tab) -> str:
        """Nothing, from one who is too slow or is crowded out by later ones."""
        if len(self._strangers) >= MAX_STRANGERS:
            del self._strangers[oldest := next(iter(self._strangers))]
            if not oldest.expired():
                oldest.reschedule(0)
        with suppress(TimeoutError, WebSocketDisconnect):
            async with asyncio.timeout(GREETING_SECONDS) as patience:
                self._strangers[patience] = None
                try:
                    return await tab.receive()
                finally:
                    self._strangers.pop(patience, None)
        return ""

    def _admit(self, greeting: PlayerGreeting) -> int:
        """The QR code holds an invitation too long to guess, so guessers cannot keep it waiting."""
        if greeting.code is None:
            raise InputError("")
        if not same(greeting.code, self.room.invitation):
            if self._wrong_codes.wait():
                raise CodeError("Too many wrong codes have been tried. Scan the QR code instead.")
            if not same("".join(greeting.code.split()), self.room.code):
                self._wrong_codes.spend()
                raise CodeError("That is not the code on the lecturer's screen.")
        try:
            return self.room.join(greeting.secret, greeting.name)
        except NotSavedError:
            self._refresh_screens()
            raise InputError(NOT_SAVED) from None

    def _queue(self, player: int, answer: Answer) -> None:
        """Answers that arrive together are saved together."""
        if not self._unsaved:
            asyncio.get_running_loop().call_soon(self.settle)
        self._unsaved.append((player, answer))

    def _save_answers(self) -> None:
        answers, self._unsaved = self._unsaved, []
        if answers:
            extra = {}
            try:
                self.room.answer((player, it.game, it.round, it.state) for player, it in answers)
            except NotSavedError:
                extra["error"] = NOT_SAVED
            for player, _ in answers:
                for tab in self._phones[player]:
                    tab.refresh(**extra)

    def settle(self) -> None:
        """Save what has come in, close the round if that is due, and set the alarm for its end."""
        room = self.room
        self._save_answers()
        before = room.game and (room.game.round, room.game.phase)
        with suppress(NotSavedError):  # the lecturer's screen shows it
            room.move_on_if_due()
        if before != (room.game and (room.game.round, room.game.phase)):
            self._refresh_phones()
        self._refresh_screens()
        if self._alarm:
            self._alarm.cancel()
        if room.clock_runs and (left := room.seconds_left()) is not None:
            self._alarm = asyncio.get_running_loop().call_later(left, self.settle)

    def _refresh_phones(self) -> None:
        for player, tabs in self._phones.items():
            for tab in tabs:
                if player in self.room.names:
                    tab.refresh()
                else:
                    tab.dismiss("removed", "The lecturer has removed you from the room.")

    def _refresh_screens(self) -> None:
        for tab in self._screens:
            tab.refresh()

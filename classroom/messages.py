"""What a phone and the lecturer's screen may say. Anything else ends the connection."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from .limits import MAX_ROUNDS, MAX_TIMER

type Number = Annotated[int, Field(ge=0, lt=2**31)]


class Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class PlayerGreeting(Message):
    """The phone makes up its own secret, so that joining twice gives one seat."""

    secret: str = Field(min_length=32, max_length=64)
    code: str | None = None
    name: str = ""


class LecturerGreeting(Message):
    secret: str = ""
    ticket: str = ""


class Ping(Message):
    do: Literal["ping"]


class Answer(Message):
    do: Literal["answer"]
    game: Number
    round: Number
    state: Number


class Start(Message):
    do: Literal["start"]
    setup: str
    rounds: int = Field(ge=1, le=MAX_ROUNDS)
    timer: int = Field(ge=0, le=MAX_TIMER)


class CloseRound(Message):
    do: Literal["close_round"]
    round_number: Number


class Pause(Message):
    do: Literal["pause"]
    paused: bool


class Lock(Message):
    do: Literal["lock"]
    locked: bool


class Remove(Message):
    do: Literal["remove"]
    player: Number


class Rename(Message):
    do: Literal["rename"]
    player: Number
    nickname: str


class Reveal(Message):
    do: Literal["reveal"]
    number: Number


class Bare(Message):
    do: Literal["end", "to_lobby", "empty"]


# Each is named after the method of `Room` that carries it out, and has its arguments.
type Command = Start | CloseRound | Pause | Lock | Remove | Rename | Reveal | Bare

FROM_PHONE: TypeAdapter[Answer | Ping] = TypeAdapter(Answer | Ping)
FROM_LECTURER: TypeAdapter[Command | Ping] = TypeAdapter(Command | Ping)

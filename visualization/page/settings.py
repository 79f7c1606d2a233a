"""What a tab can choose. It arrives from the browser, so it holds only names and numbers."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...common.errors import InputError
from .limits import LAST_ROUND, MAX_EDITS

# The `network` that stands for the command's FILE or a notebook's model, and that for `file`.
OWN, UPLOAD = "own", "upload"
# JavaScript's numbers are exact up to here.
MAX_SEED = 2**53 - 1

type Position = Annotated[int, Field(ge=0)]
type Round = Annotated[int, Field(ge=0, le=LAST_ROUND)]
type Name = Annotated[str, Field(max_length=200)]

LABELS = {
    "n_agents": "Agents",
    "n_states": "States",
    "n_experts": "Experts",
    "seed": "Seed",
    "self_confidence": "Self-confidence",
    "accuracy": "Accuracy",
    "true_state": "The true state",
    "samples": "Samples a round",
}


def in_page_words(message: str) -> str:
    """The model's messages begin with an argument's name, where the page shows a label."""
    argument, space, rest = message.partition(" ")
    return LABELS.get(argument, argument) + space + rest


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class File(Value):
    """An upload, known by a hash of its bytes, and how to read it."""

    digest: Name
    name: Annotated[str, Field(max_length=255)]
    options: dict[Name, bool | int | str | list[int | str]] = {}


class Flip(Value):
    round: Round
    true_state: Position


class Settings(Value):
    """They fix the whole run. None leaves a value to the society's file, or to the default."""

    network: Name = "karate"
    file: File | None = None
    n_agents: int = Field(default=30, ge=1)
    n_states: int | None = Field(default=3, ge=2)
    n_experts: Position | None = None
    accuracy: float = Field(default=0.7, gt=0.5, lt=1)
    self_confidence: float | None = Field(default=0.1, gt=0, le=1)
    true_state: Position = 0
    rule: Name = "belief-samples"
    versus: Name | None = None
    seed: int | None = Field(default=1, ge=0, le=MAX_SEED)
    samples: int | None = None
    sharpness: float | Literal["inf", "-inf"] | None = None  # JSON has no infinity
    lapse: float | None = None
    silence: float | None = None
    loss: float | None = None
    forgetting: float | None = None
    parameters: dict[Name, float] = Field(default={}, max_length=MAX_EDITS)  # of the rules
    # Edits name agents by position. A tie is (listener, speaker, whether it exists).
    ties: list[tuple[Position, Position, bool]] = Field(default=[], max_length=MAX_EDITS)
    made_expert: dict[Position, bool] = Field(default={}, max_length=MAX_EDITS)
    made_stubborn: dict[Position, Annotated[int, Field(ge=-1)]] = Field(
        default={}, max_length=MAX_EDITS
    )
    events: list[Flip] = Field(default=[], max_length=MAX_EDITS)

    @property
    def rules(self) -> list[str]:
        return [self.rule, self.versus] if self.versus else [self.rule]

    def changed(self, **changes: object) -> Self:
        return self.parse(dict(self) | changes)

    @classmethod
    def parse(cls, values: object) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            field = str(first["loc"][0])[:40] if first["loc"] else "Settings"
            problem = first["msg"].removeprefix("Input ")
            raise InputError(f"{LABELS.get(field, field)}: {problem}.") from None

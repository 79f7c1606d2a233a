"""What makes a rule of learning."""

import keyword
import os
import pickle
from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import cloudpickle
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from ..common.errors import InputError, number
from ..common.read_only import ReadOnlyDict
from .kernel.minds import Minds
from .kernel.neighbours import weighted_average
from .kernel.stages import sample
from .user_code.habits import SENDS, Habits, Sends
from .user_code.reading import reads
from .user_code.snapshots import frozen, is_ours

FUNCTIONS = ("update", "declare", "remember")


def pool_counts(minds: Minds, i: int) -> None:
    """The paper's eq. 3, which `rules/belief_samples.py` sets out."""
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)


def remember_nothing(minds: Minds, i: int) -> None:
    pass


@dataclass(frozen=True, repr=False, eq=False)
class Rule:
    """Plain functions of `(minds, i)`, which the model compiles into its loop.

    `update` writes agent i's new log-belief, up to a constant, to `minds.score[i]`: by default,
    the paper's. With `in_probabilities=True` it writes the belief itself.
    `declare` returns the state that she then declares: by default, a sample of that belief.
    `remember` runs once her declaration is counted, and may write to `minds.memory[i]`.
    `parameters` is {name: default}. Each is an argument of the model, and is read as `minds.name`.

    The model works out what the functions read. `sends` and `lean` are claims that it checks: what
    a neighbour must be told each round, and that none reads `belief`, `log_belief` or `signal`.
    """

    name: str
    update: Callable[[Minds, int], None] = pool_counts
    _: KW_ONLY
    declare: Callable[[Minds, int], int] = sample
    remember: Callable[[Minds, int], None] = remember_nothing
    parameters: Mapping[str, float] = field(default_factory=dict)
    in_probabilities: bool = False
    sends: Sends | None = None
    lean: bool = False
    # The same in the copies that go to workers and come back, so that results group by rule.
    _identity: Hashable = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise InputError(
                "The first argument of a Rule is its name, as in Rule('eager', update)."
            )
        if self.sends not in (None, *SENDS):
            raise InputError(
                f"sends must be 'a sample', 'a belief' or 'nothing', not {self.sends!r}."
            )
        parameters = ReadOnlyDict(_checked(self.parameters))
        functions = [_known_by(getattr(self, name)) for name in FUNCTIONS]
        settings = self.name, *parameters.items(), self.in_probabilities, self.sends
        vars(self).update(parameters=parameters, _identity=(*functions, *settings))

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __lt__(self, other: "Rule | str") -> bool:
        """By name, so that pandas can group a column of rules and names."""
        return self.name < str(other)

    def __gt__(self, other: "Rule | str") -> bool:
        return self.name > str(other)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """By value, so that a rule made by a factory travels, with its globals as they are now."""
        return _unpickled, (cloudpickle.dumps(vars(self.frozen())),)

    def frozen(self) -> Self:
        """The same rule, holding the present values of the globals that it reads."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **{name: frozen(getattr(self, name)) for name in FUNCTIONS})
        return copy

    def bits(self, n_states: int) -> float:
        """Bits in one message to one neighbour."""
        return self.frozen().habits().bits(n_states)

    def habits(self) -> Habits:
        """What its functions read."""
        try:
            return Habits(
                reads(self.update),
                None if self.declare is sample else reads(self.declare),
                None if self.remember is remember_nothing else reads(self.remember),
                self.sends,
            )
        except (InputError, NumbaError, UnsupportedBytecodeError) as error:
            raise InputError(f"rule {self.name!r} does not compile. {error}") from None


def _known_by(function: Any) -> Hashable:
    if is_ours(function):
        return function.__module__, function.__qualname__
    return os.getpid(), id(function)


def _unpickled(fields: bytes) -> Rule:
    rule = object.__new__(Rule)
    vars(rule).update(pickle.loads(fields))
    return rule


def _checked(parameters: object) -> dict[str, float]:
    if not isinstance(parameters, Mapping):
        raise InputError("parameters must be a dict, {name: default}, such as {'power': 2.0}.")
    for name in parameters:
        is_name = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
        if not is_name or name.startswith("_") or (hasattr(Minds, name) and name != "delta"):
            raise InputError(f"A rule's parameter cannot be called {name!r}. Choose another name.")
    return {name: number(value, f"parameter {name}") for name, value in parameters.items()}

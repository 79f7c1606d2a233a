"""What makes a subclass of the agent safe: its methods wait their turn, and none goes uncalled."""

import functools
import inspect
import re
import types
from collections.abc import Callable
from typing import Any

from ..common.errors import InputError
from ..common.words import suggest
from .user_code.snapshots import names_in

OVERRIDABLE = ("observe", "update_belief", "declare", "step")
# How like one of those a method's name must be, if the class has got another of them right.
CLOSE_SPELLING = 0.8


def in_turn[Method: Callable[..., None]](method: Method, name: str = "") -> Method:
    """Have the model check that a call is due, and note that she has had her turn."""
    name = name or method.__name__

    @functools.wraps(method)
    def guarded(agent: Any, *arguments: Any, **keywords: Any) -> None:
        turns = agent._turns
        if turns.actor is agent and turns.method == name:
            return method(agent, *arguments, **keywords)
        turns.take(agent, name, lambda: method(agent, *arguments, **keywords))
        return None

    guarded.unguarded = method  # type: ignore[attr-defined]
    guarded.guard = guarded  # type: ignore[attr-defined]
    return guarded  # type: ignore[return-value]


def unguarded(method: Any) -> Any:
    # A user's decorator copies the attributes of the method that it wraps.
    return method.unguarded if hasattr(method, "guard") and method.guard is method else method


def overrides(kind: type, name: str) -> bool:
    return getattr(kind, name) is not getattr(_stock(kind), name)


def replaces(kind: type, name: str) -> bool:
    """Whether its own method never names the stock one."""
    code = getattr(inspect.unwrap(getattr(kind, name)), "__code__", None)
    return overrides(kind, name) and code is not None and name not in names_in(code)


def prepare_subclass(kind: type) -> None:
    """Guard its methods, mixins' included, and refuse what could have no effect."""
    for name, value in vars(_stock(kind)).items():
        if isinstance(value, property) and getattr(kind, name) is not value:
            raise InputError(
                f"{kind.__name__} overrides {name}, which the model does not read. To change the "
                "run, override observe, update_belief or declare. Otherwise choose another name."
            )
    for name in OVERRIDABLE:
        method = getattr(kind, name)
        if unguarded(method) is method:
            setattr(kind, name, in_turn(method, name))


def check_spelling(kind: type) -> None:
    """Refuse a method that nothing in the class calls, and that is nearly one of ours."""
    stock, own, called = _stock(kind), _own_attributes(kind), names_used(kind)
    if overrides(kind, "receive") and not overrides(kind, "observe"):
        raise InputError(f"{kind.__name__}.receive would never be called. Override observe too.")
    lacking = [name for name in OVERRIDABLE if not overrides(kind, name)]
    likeness = 0.6 if len(lacking) == len(OVERRIDABLE) else CLOSE_SPELLING
    for name, value in own.items():
        is_report = re.match(r"[a-z]+ed(_|$)|steps$", name)  # such as `observed`
        if callable(value) and name not in called and not (hasattr(stock, name) or is_report):
            spelt = "update_belief" if name == "update" else name.lower()
            if hint := suggest(spelt, lacking, likeness):
                raise InputError(
                    f"{kind.__name__}.{name} would never be called.{hint} If not, rename it."
                )


def names_used(kind: type) -> set[str]:
    """By any of its own methods."""
    functions = [getattr(value, "fget", value) for value in _own_attributes(kind).values()]
    plain = [function for function in functions if isinstance(function, types.FunctionType)]
    return {name for function in plain for name in names_in(function.__code__)}


def _own_attributes(kind: type) -> dict[str, Any]:
    bases = [base for base in reversed(kind.__mro__) if base not in _stock(kind).__mro__]
    return {name: unguarded(value) for base in bases for name, value in vars(base).items()}


def _stock(kind: type) -> type:
    """The base that has the stock methods."""
    return next(base for base in reversed(kind.__mro__) if "_is_stock_agent" in vars(base))

"""The model's attributes that an assignment could not change, and what to do instead."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

from ..common.errors import ReadOnlyError
from .arguments import unused_arguments
from .events import KEYS

# Arguments that can be assigned, and take effect.
CHANGEABLE = ("true_state", "rounds_per_step", "leap_factor")
RESEEDING = "The seed is fixed once the model is built. Build another, with rng=..."


class FixedAttributes:
    """A subclass may note down an argument as it was given. Any other value is refused."""

    def __init__(self, arguments: Mapping[str, Any], model_class: type) -> None:
        self._given = {
            name: _mark(value) for name, value in arguments.items() if name not in CHANGEABLE
        }
        self._model_class = model_class

    def check(self, name: str, value: object) -> None:
        described = getattr(self._model_class, name, None)
        is_report = isinstance(described, property) and described.fset is None
        if name in ("rng", "seed") and (name == "rng" or _mark(value) != self._given[name]):
            raise ReadOnlyError(RESEEDING)
        if (
            name in KEYS
            and name != "true_state"
            and (is_report or _mark(value) != self._given[name])
        ):
            raise ReadOnlyError(
                f"To change {name}, call model.change({name}=...). "
                "For an attribute of your own, choose another name."
            )
        if name in self._given and (is_report or _mark(value) != self._given[name]):
            raise ReadOnlyError(
                f"{name} is fixed once the model is built. Build another, with {name}=... "
                "For an attribute of your own, choose another name."
            )
        if is_report:
            raise ReadOnlyError(
                f"{name} is read-only. Build another model, or, "
                "for an attribute of your own, choose another name."
            )

    def check_set_early(self, model: object, arguments: Mapping[str, Any]) -> None:
        """A value set on the class, or before `super().__init__`, in place of an argument."""
        for name in arguments.keys() - {*CHANGEABLE, "rng"}:
            value = vars(model).get(name, getattr(self._model_class, name, None))
            if value is None or hasattr(value, "__get__") or arguments[name] is not None:
                continue
            # Beside an argument that would leave it unused, the name is free for her own use.
            is_free = name in unused_arguments({**arguments, name: value})
            if _mark(value) != self._given[name] and not is_free:
                raise ReadOnlyError(
                    f"The attribute {name} has no effect on the model. Pass it as the argument "
                    f"{name}=..., or choose another name."
                )


def _mark(value: object) -> object:
    """Enough to know the value again, without keeping a large one alive."""
    return value if value is None or isinstance(value, str | Number) else ("object", id(value))

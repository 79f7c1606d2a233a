"""Arrays and dicts that report on a run. Writing to one would change nothing, so it is refused."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .errors import ReadOnlyError


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise ReadOnlyError(
        "This value is read-only, because writing to it would not change the run. "
        "Give the value as an argument of a new model, or set self.belief in update_belief. "
        "To get a copy that you can change, use .copy()."
    )


class ReadOnlyDict[Key, Value](dict[Key, Value]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class _Report(np.ndarray[Any, Any]):
    """An ordinary array, but for the remedy that it adds to NumPy's refusal."""

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            _refuse()
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def read_only[Array: NDArray[Any]](array: Array) -> Array:
    view = array.view(_Report)
    view.setflags(write=False)
    return view  # type: ignore[return-value]

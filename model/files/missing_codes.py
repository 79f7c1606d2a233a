"""Survey matrices mark an absent pupil or a missing answer with a number such as 9."""

import re

import numpy as np

from ...common.words import some_of
from .assembling import Ties
from .questions import ask
from .reading import Reading

_MOST_CODES = 3


def ask_about_codes(matrix: Ties, reading: Reading) -> None:
    """The largest values may be codes if they fill whole lines, or are nines far above the rest."""
    if reading.options.missing is not None or matrix.weights is None:
        return
    values, size, codes = np.nan_to_num(matrix.weights), len(matrix.nodes), list[int]()
    rest = values
    while len(codes) < _MOST_CODES and (top := rest.max(initial=0)) > 2 and top == int(top):
        rest = rest[rest < top]
        below, high, at = rest.max(initial=0), values >= top, values == top
        in_full_line = np.zeros(at.sum(), dtype=bool)
        for side in (matrix.listeners, matrix.speakers):
            in_full_line |= np.bincount(side[high], minlength=size)[side[at]] >= max(size - 1, 4)
        nines = re.fullmatch("9+", str(int(top))) and 9 * below <= top
        if not below or not (nines or in_full_line.all()):
            break
        codes.insert(0, int(top))
    if codes:
        raise ask(
            f"the largest values of the matrix, {some_of(codes)}, look different from the rest. "
            "Are they weights, or codes for a missing answer or an absent agent?",
            "missing",
            {"They are codes, not edges": codes, "They are weights": []},
        )

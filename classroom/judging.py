"""Which rule the class followed, in a sentence or two.

Run as a program, it compiles the fit. The server does that in a process of its own, since the
compiler would hold up every phone. They share Numba's cache on disk.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..inference import fit, record_declarations
from .setups import quiet_model

# Each can be followed from what a phone shows.
RULES = {
    "belief-samples": "the paper's rule",
    "isolated": "own clues only",
    "majority": "copy the neighbours' last answers",
}


def conclusion(rounds: pd.DataFrame, society: Mapping[str, Any]) -> str:
    if not (rounds["human"].astype(bool) & rounds["action"].notna()).any():
        return "No person answered, so there is nothing to fit."
    return fit(rounds, scenario=society, rules=list(RULES), held_out=False).conclusion


if __name__ == "__main__":
    example = {"network": "karate", "rng": 0}
    conclusion(record_declarations(quiet_model(example), 5).assign(human=1), example)

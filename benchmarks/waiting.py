"""What a user waits for, from an empty cache: the first launch, and each choice's first use."""

import os
import subprocess
import sys
import tempfile

from measuring import seconds, table

from belief_samples.agents import RULES

RULE_CHOICES = [f"--rule {rule} --states {states}" for rule in RULES for states in (2, 5, 12)]
OTHER_CHOICES = [
    "--samples 10",
    "--sharpness inf --lapse 0.1 --states 4",
    "--silence 0.3 --rule majority",
    "--loss 0.3",
    "--forgetting 0.01 --states 7",
    "--states 30",
]
LEAPS = [
    f"--rounds 1e15 --leap {more}"
    for more in ("", "--rule min-samples", "--rule isolated --states 5", "--loss 0.5")
]

# The page's side of a change of setting, up to the first picture and then to round 10^4.
PAGE = """
import time
from belief_samples.agents import RULES
from belief_samples.visualization.page.limits import ALONE
from belief_samples.visualization.page.session import Session
from belief_samples.visualization.page.warming import warm_up
warm_up()
session = Session(None, ALONE)
choices = [{"rule": rule, "n_states": states} for rule in RULES for states in (2, 4, 6)]
for settings in [*choices, {"loss": 0.2}, {"forgetting": 0.1}, {"samples": 5}]:
    start = time.perf_counter()
    session.answer({"do": "set_up", "settings": settings})
    session.answer({"do": "frames", "settings": settings, "after": 10_000})
    print(time.perf_counter() - start)
"""
OWN_RULE = """
from belief_samples.agents import Rule, weighted_average
from belief_samples.model import SocialLearningModel
def update(minds, i):
    weighted_average(minds, i, minds.log_private, minds.log_counts, minds.score)
SocialLearningModel(rule=Rule("own", update)).advance(1)
"""


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, check=True).stdout


def simulate(words):
    return seconds(lambda: python("-m", "belief_samples.cli", "simulate", *words.split()))


def rows():
    yield "`simulate`, first launch", f"{simulate(''):.1f} s"
    yield "`simulate`", f"{min(simulate('') for _ in range(3)):.2f} s"
    for name, choices in [
        ("another rule and number of states", RULE_CHOICES),
        ("an option", OTHER_CHOICES),
        ("a leap to 10^15", LEAPS),
    ]:
        yield (
            f"`simulate` with {name}, worst of {len(choices)}",
            f"{max(map(simulate, choices)):.2f} s",
        )
    waits = [float(line) for line in python("-c", PAGE).split()]
    yield f"the page's server with another setting, worst of {len(waits)}", f"{max(waits):.2f} s"
    yield "a script with a new rule of your own", f"{seconds(lambda: python('-c', OWN_RULE)):.1f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        table("Waiting", ["task", "time"], rows())

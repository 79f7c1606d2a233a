"""The cost of `forecast`, `check` and `verify`, and the error of the two estimates in `check`."""

import math
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np

from belief_samples.agents import Gaussian
from belief_samples.model import SocialLearningModel, log_spaced_rounds
from belief_samples.theory import explain, forecast, new_expert

EXPERT = [[0.7, 0.3], [0.3, 0.7]]
SIZES = (10_000, 100_000)
# Two experts make the longest paths and the hardest equations.
LARGE: list[dict[str, Any]] = [
    {"network": "small-world"},
    {"network": "ring", "n_experts": 2},
    {"network": "grid", "n_experts": 2},
    {"network": "random", "n_experts": 2},
    {"network": "scale-free", "n_experts": 2},
    {"network": "star", "n_experts": 2},
    {"network": "small-world", "n_states": 10},
    {"network": "random", "n_experts": 2, "self_confidence": 1e-6},
]
SMALL: dict[str, dict[str, Any]] = {
    "karate, 10 experts": {"n_experts": 10},
    "karate, 10 experts, a_ii = 0.001": {"n_experts": 10, "self_confidence": 0.001},
    "karate, all experts, 2 states": {"n_experts": 34, "n_states": 2},
    "ring of 6, a_ii = 0.2": {
        "network": "ring",
        "n_agents": 6,
        "likelihoods": {0: EXPERT},
        "self_confidence": 0.2,
    },
    "small world of 100, 50 experts": {"network": "small-world", "n_agents": 100, "n_experts": 50},
    "random graph of 30, 5 states, 20 experts": {
        "network": "random",
        "n_states": 5,
        "n_experts": 20,
    },
    "star of 10, K = 2e-6": {
        "network": "star",
        "n_agents": 10,
        "likelihoods": {0: [[0.5, 0.5], [0.501, 0.499]]},
    },
    "grid of 9, Gaussian signals": {
        "network": "grid",
        "n_agents": 9,
        "likelihoods": {4: Gaussian([0, 0.3, 1])},
    },
    "line of 7, a stubborn end": {
        "network": "line",
        "n_agents": 7,
        "likelihoods": {0: EXPERT},
        "stubborn": {6: 1},
    },
}
FLAGS = {"n_experts": "--experts", "n_states": "--states", "self_confidence": "--self-confidence"}
# ru_maxrss would include the memory of this process, which the child starts with.
COMMAND = """
from belief_samples.cli.main import main
assert main() == 0
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def command(*words: object) -> str:
    """Wall time and peak memory, from the start of the process."""
    start = time.perf_counter()
    line = [sys.executable, "-c", COMMAND, *map(str, words)]
    peak = subprocess.run(line, check=True, capture_output=True, text=True).stdout.split()[-1]
    return f"{time.perf_counter() - start:.1f} s, {int(peak) / 1024:.0f} MB"


def speed() -> None:
    sizes = [f"{n:,}" for n in SIZES]
    print(f"| society | {' | '.join(f'`forecast`, {n} | `check`, {n}' for n in sizes)} |")
    print("|---" * (1 + 2 * len(SIZES)) + "|")
    forecast(SocialLearningModel("random", 1_000))  # compiles
    for society in LARGE:
        words = [
            word for key, value in society.items() for word in (FLAGS.get(key, f"--{key}"), value)
        ]
        cells = [f"`{' '.join(map(str, words[1:]))}`"]
        for n in SIZES:
            model = SocialLearningModel(**society, n_agents=n, rng=1)
            start = time.perf_counter()
            forecast(model)
            cells.append(f"{time.perf_counter() - start:.2f} s")
            cells.append(command("check", *words, "--agents", n, "--seed", 1))
        print(f"| {' | '.join(cells)} |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print(f"\n`verify`: {command('verify', '--out', folder)}")


def wait_error(seeds: int = 20) -> None:
    print("| society | estimate, log10 | leap less estimate: median | least | greatest |")
    print("|---|---|---|---|---|")
    for name, society in SMALL.items():
        estimates, errors = [], []
        for seed in range(seeds):
            model = SocialLearningModel(**society, rng=seed)
            told = explain(model)
            for round_ in log_spaced_rounds(10**18, 20):
                model.leap(round_)
                if model.beliefs[~told.cannot_learn, 0].min() >= 0.99:
                    estimates.append(told.log10_rounds)
                    errors.append(math.log10(round_) - estimates[-1])
                    break
            else:
                name += f" (seed {seed} is past 10^18)"
        spread = " | ".join(f"{error:+.2f}" for error in np.quantile(errors, [0.5, 0, 1]))
        print(f"| {name} | {np.median(estimates):.1f} | {spread} |", flush=True)


def shortlist_error(seeds: int = 5) -> None:
    print("| 500 agents | smallest exponent, shortlist / best: median | least |")
    print("|---|---|---|")
    most_work = new_expert.MOST_WORK
    for network in "ring", "line", "grid", "random", "small-world", "scale-free", "two-communities":
        shares = []
        for seed in range(seeds):
            model = SocialLearningModel(network, 500, n_experts=2 + seed, rng=seed)
            logs = []
            for new_expert.MOST_WORK in 0, most_work:
                told = explain(model)
                best = told.new_expert
                logs.append(best.exponents.log_size.min() if best else told.slowest.log_exponent)
            shares.append(math.exp(logs[0] - logs[1]))
        print(f"| {network} | {np.median(shares):.2f} | {min(shares):.2g} |", flush=True)


def main() -> None:
    for table in speed, wait_error, shortlist_error:
        table()
        print()


if __name__ == "__main__":
    main()

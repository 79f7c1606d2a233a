"""Shapes that the engine was not tuned to, each at a usual size and at ten times that."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
from measuring import seconds, table

from belief_samples.agents import RULES, Gaussian
from belief_samples.model import SocialLearningModel

MILLION = """
import resource, time
import numpy as np, scipy.sparse as sp
from belief_samples.model import SocialLearningModel
n = 10**6
speakers = np.random.default_rng(0).integers(n, size=(n, 6))
speakers[:, 0] = np.roll(np.arange(n), 1)
ties = sp.csr_array((np.ones(6 * n), speakers.ravel(), np.arange(n + 1) * 6))
def timed(what, job):
    start = time.perf_counter()
    result = job()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{what};{time.perf_counter() - start:.2f} s;{peak:.2f} GB")
    return result
model = timed("build", lambda: SocialLearningModel(ties, rng=0))
timed("then 100 rounds", lambda: model.advance(100))
timed("then every Mesa agent", lambda: model.agents)
"""


def alphabet(n_signals):
    tables = np.random.default_rng(0).dirichlet(np.full(n_signals, 5), (1_000, 3))
    return {"n_agents": 1_000, "likelihoods": tables}


def agents(**arguments):
    return lambda n: {"n_agents": n, **arguments}


CERTAIN = {"likelihoods": {...: 1e-300 + np.eye(3)}, "self_confidence": 1 - 1e-16}
SHAPES = [
    ("star, agents", 10_000, agents(network="star")),
    ("complete, agents", 200, agents(network="complete")),
    ("scale-free, agents", 10_000, agents(network="scale-free")),
    ("random, agents", 10_000, agents(network="random")),
    ("1,000 agents, states", 50, lambda m: {"n_agents": 1_000, "n_states": m}),
    ("1,000 experts, signals", 100, alphabet),
    ("all Gaussian, agents", 1_000, agents(likelihoods={...: Gaussian([0, 1, 2], 5)})),
    ("`collect_agents`, agents", 1_000, agents(collect_agents=True)),
    *((f"`{rule}`, agents", 1_000, agents(rule=rule)) for rule in RULES),
    ("`linear` once probabilities underflow, agents", 1_000, agents(rule="linear", **CERTAIN)),
]


def build_and_play(arguments):
    arguments = {"network": "small-world", "threads": 1, "rng": 0} | arguments
    build = seconds(lambda: SocialLearningModel(**arguments), 3)
    model = SocialLearningModel(**arguments)
    model.engine.specialise()
    play = (
        (lambda: model.run_for(20))
        if "collect_agents" in arguments
        else (lambda: model.advance(20))
    )
    play()
    return build * 1e3, seconds(play, 3) / 20 * 1e6


def shape_row(name, size, describe):
    small, large = build_and_play(describe(size)), build_and_play(describe(10 * size))
    pairs = [f"{one:,.0f} → {other:,.0f}" for one, other in zip(small, large, strict=True)]
    return name, f"{size:,} → {10 * size:,}", *pairs


def interrupt_row(name, n_agents, run):
    model = SocialLearningModel("small-world", n_agents, rng=0)
    run(SocialLearningModel(), 10**4)
    model.advance(1_000 if name == "`leap`" else 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    killer = subprocess.Popen(
        ["sh", "-c", f"sleep 0.3; kill -INT {os.getpid()}; date +%s.%N"], stdout=subprocess.PIPE
    )
    try:
        run(model, 10**15)
    except KeyboardInterrupt:
        stopped = time.time()
    whole = (model.counts.sum(axis=1) == model.round + 3).all()
    return name, f"{n_agents:,}", f"{stopped - float(killer.communicate()[0]):.2f} s", whole


def main():
    table(
        "Other shapes",
        ["society, and what grows", "size", "build, ms", "a round, µs"],
        (shape_row(*shape) for shape in SHAPES),
    )
    million = subprocess.check_output([sys.executable, "-c", MILLION], text=True)
    table(
        "A million agents of degree 6, from a sparse matrix",
        ["step", "time", "peak of the process"],
        (line.split(";") for line in million.splitlines()),
    )
    runs = {"`advance`": SocialLearningModel.advance, "`leap`": SocialLearningModel.leap}
    table(
        "Ctrl-C",
        ["during", "agents", "stops within", "at a whole round"],
        (interrupt_row(name, n, run) for name, run in runs.items() for n in (10_000, 1_000_000)),
    )


if __name__ == "__main__":
    main()

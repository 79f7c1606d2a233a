"""Sweeps: their share of the engine's speed, their memory, and reading and plotting the results.

Each command runs as a user runs it, in a process of its own. `--runs` sets the largest sweep.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import loky
import psutil
import tomli_w

CONFIDENCES = [0.05, 0.1, 0.2, 0.4]
ENGINE_ALONE = """
import time
from belief_samples.model import SocialLearningModel
models = [SocialLearningModel("small-world", 30, self_confidence=confidence, rng=seed, threads=1)
          for seed in range(250) for confidence in {confidences}]
models[0].advance(1)
started = time.perf_counter()
for model in models:
    model.advance(10_000)
print((time.perf_counter() - started) / len(models))
"""
LOAD = """
import sys, time
from belief_samples.experiments import load_results
started = time.perf_counter()
rows = len(load_results(sys.argv[1]))
print(rows, time.perf_counter() - started)
"""


class Measured(NamedTuple):
    seconds: float
    main_mb: float
    worker_mb: float
    output: str


def measure(*arguments: object) -> Measured:
    """Wall time, and the peak resident memory of the process and of its largest child."""
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
    main = worker = 0
    children: list[psutil.Process] = []
    ticks = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            if ticks % 25 == 0:
                children = process.children()
            main = max(main, process.memory_info().rss)
            worker = max([worker, *(child.memory_info().rss for child in children)])
        ticks += 1
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return Measured(time.perf_counter() - started, main / 1e6, worker / 1e6, process.stdout.read())


def sweep(out: Path, runs: int, rounds: int, workers: int, per_decade: int = 10) -> Measured:
    file = out.with_suffix(".toml")
    experiment = {
        "model": {"network": "small-world", "n_agents": 30},
        "sweep": {"self_confidence": CONFIDENCES},
        "run": {"rounds": rounds, "replicates": runs // len(CONFIDENCES), "per_decade": per_decade},
    }
    file.write_text(tomli_w.dumps(experiment))
    options = ["--out", out, "--workers", workers, "--quiet"]
    return measure("-m", "belief_samples.cli", "sweep", file, *options)


def engine_seconds(at_once: int) -> float:
    """A run's time in `advance` alone, with as many cores busy as the sweep keeps busy."""
    script = ENGINE_ALONE.format(confidences=CONFIDENCES)
    with ThreadPoolExecutor(at_once) as threads:
        runs = list(threads.map(lambda _: measure("-c", script), range(at_once)))
    return sum(float(run.output) for run in runs) / at_once


def share_of_engine(folder: Path, cores: int) -> None:
    print(
        "Runs of 30 agents and 10,000 rounds, with 38 rows each. Start-up is a sweep of 8 runs.\n"
    )
    print("| workers | runs | whole command | start-up | a run, per core | engine alone | share |")
    print("|---|---|---|---|---|---|---|")
    for workers in sorted({1, cores}):
        runs = 4_000 * workers
        start_up = sweep(folder / f"empty-{workers}", 8, 10_000, workers).seconds
        whole = sweep(folder / f"speed-{workers}", runs, 10_000, workers).seconds
        each, engine = (whole - start_up) * workers / (runs - 8), engine_seconds(workers)
        print(
            f"| {workers} | {runs:,} | {whole:.1f} s | {start_up:.1f} s | {each * 1e3:.2f} ms "
            f"| {engine * 1e3:.2f} ms | {engine / each:.0%} |",
            flush=True,
        )


def scale(folder: Path, cores: int, largest: int) -> None:
    print(f"\nRuns of 30 agents and 100 rounds, on {cores} workers. Memory is the resident peak.\n")
    print(
        "| runs | rows | sweep | main process | a worker | on disk | resume, nothing to do "
        "| `load_results` | `plot`, whole command |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    for runs in (1_000, largest):
        out = folder / f"scale-{runs}"
        first, again = (sweep(out, runs, 100, cores, per_decade=30) for _ in range(2))
        load = measure("-c", LOAD, out)
        rows, load_seconds = map(float, load.output.split())
        disk = sum(part.stat().st_size for part in out.rglob("*.parquet")) / 1e6
        plot = measure("-m", "belief_samples.cli", "plot", out)
        print(
            f"| {runs:,} | {rows:,.0f} | {first.seconds:.1f} s | {first.main_mb:.0f} MB "
            f"| {first.worker_mb:.0f} MB | {disk:.0f} MB | {again.seconds:.1f} s "
            f"| {load_seconds:.2f} s, {load.main_mb:.0f} MB "
            f"| {plot.seconds:.1f} s, {plot.main_mb:.0f} MB |",
            flush=True,
        )


def main(largest: int = 100_000) -> None:
    cores = loky.cpu_count()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sweep(folder / "compile", 4, 10, 1)
        share_of_engine(folder, cores)
        scale(folder, cores, largest)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    main(parser.parse_args().runs)

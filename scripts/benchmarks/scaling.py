"""How time and memory grow with the job."""

import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import banditlab
from scripts.benchmarks.interfaces import write_log
from scripts.benchmarks.timing import Ratio, best_times
from scripts.reference import ROOT

BASE = {"events": 300_000, "rounds": 10_000, "runs": 100, "arms": 100}
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "banditlab", *sys.argv[1:]], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def _job(events: int, rounds: int, runs: int, arms: int) -> None:
    log = banditlab.synthetic_log(np.linspace(0.25, 0.75, arms).tolist(), events)
    banditlab.replay(
        log, "ucb1", delays="pareto:0.5", rounds=rounds, runs=runs, order="resampled", interval=False
    )


def _cost(**shape: int) -> tuple[float, int]:
    (seconds,) = best_times(partial(_job, **shape), repeats=2)
    tracemalloc.start()
    _job(**shape)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def ratios(folder: Path) -> Iterator[Ratio]:
    seconds, memory = _cost(**BASE)
    for name, size in BASE.items():
        more_seconds, more_memory = _cost(**BASE | {name: 10 * size})
        yield Ratio(f"Ten times the {name}: time", more_seconds / seconds, "×", at_most=10)
        yield Ratio(f"Ten times the {name}: memory", more_memory / memory, "×", at_most=10)
    log = write_log(folder / "large.csv", 5_000_000, 1000)
    # A small parent starts it, since a child's peak counts its parent's memory at the start.
    command = [
        sys.executable,
        "-c",
        _PEAK_MEMORY,
        "replay",
        str(log),
        "--policy",
        "ucb1",
        "--delay",
        "pareto:0.5",
    ]
    peak = int(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)
    yield Ratio("5 million events on 1,000 arms, from file to intervals", peak / 1e6, " MB", at_most=1000)

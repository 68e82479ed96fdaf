"""The browser's targets, against River running natively."""

from collections.abc import Iterator
from typing import Any

from banditlab.policies import catalogue
from scripts.benchmarks import startup
from scripts.benchmarks.browser import BrowserLab
from scripts.benchmarks.native import ROUNDS, RUNS
from scripts.benchmarks.timing import Ratio

SEVEN = ["se", "pse", "opse", "ts", "dats", "epsilon-greedy", "ucb1"]


def race(policies: list[Any], **settings: Any) -> dict[str, Any]:
    source = {"kind": "builtin", "name": "course"}
    experiment = {"source": source, "policies": policies, "rounds": ROUNDS, "runs": RUNS, "interval": False}
    return {"kind": "race", "experiment": experiment | settings}


def ratios(lab: BrowserLab, river_rates: dict[str, float]) -> Iterator[Ratio]:
    for policy in ("ucb1", "ts"):
        seconds = min(lab.time_job(race([policy], seed=seed), workers=1)[1] for seed in range(4))
        speed = RUNS * ROUNDS / seconds / river_rates[policy]
        yield Ratio(f"{catalogue()[policy].short} in Chromium", speed, "× native River's speed", at_least=30)
    river_seconds, unit = RUNS * ROUNDS / river_rates["ucb1"], "× River's time for UCB1"
    first, whole = map(
        min, zip(*(lab.time_job(race(SEVEN, seed=seed), workers=1) for seed in range(3)), strict=True)
    )
    yield Ratio("The seven-way race in Chromium", whole / river_seconds, unit, at_most=1 / 3)
    yield Ratio("Its first curves", first / river_seconds, unit, at_most=1 / 30)
    yield Ratio(
        "The race with intervals, on all cores",
        lab.time_job(race(SEVEN, interval=True))[1] / river_seconds,
        unit,
    )


def start_up() -> Iterator[Ratio]:
    measured = startup.measure()
    yield Ratio(
        "Start-up",
        measured["stock_seconds"] / measured["ours_seconds"],
        "× stock Pyodide's speed",
        at_least=2,
    )
    yield Ratio("First download", measured["download_bytes"] / 1e6, " MB", at_most=9)

"""Timing, and the rows that the benchmark prints."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scripts.reference import markdown_table


def best_times(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each one's quickest time. They take turns, so that a busy spell slows all alike."""
    best = [math.inf] * len(works)
    for _ in range(repeats):
        for index, work in enumerate(works):
            began = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - began)
    return best


@dataclass(frozen=True)
class Ratio:
    work: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def cells(self) -> list[str]:
        figure = (
            f"{self.value:.0f}"
            if self.value >= 20
            else f"{self.value:.2f}"
            if self.value < 3
            else f"{self.value:.1f}"
        )
        if self.at_least is not None:
            target, met = f"at least {self.at_least:.4g}", self.value >= self.at_least
        elif self.at_most is not None:
            target, met = f"at most {self.at_most:.4g}", self.value <= self.at_most
        else:
            target, met = "", True
        return [self.work, f"{figure}{self.unit}", target + ("" if met else ": **missed**")]


def ratio_table(ratios: Iterable[Ratio]) -> str:
    return markdown_table(["Work", "Measured", "Target"], (ratio.cells() for ratio in ratios))

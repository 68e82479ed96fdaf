"""What a job is, and running one to its end."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from banditlab.engine.tally import Tally

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome_co = TypeVar("Outcome_co", covariant=True)
Parts = Mapping[str, Tally]
"""Finished tasks, by name."""
Report = Callable[[float], None]


def silent(fraction: float) -> None:
    """A `Report` that goes nowhere."""


class Job(Protocol[Outcome_co]):
    """A job holds no progress of its own, so any process can do any task, with the same outcome."""

    def tasks(self, parts: Parts) -> list[str]:
        """The unfinished tasks that can start now. None means that the job is done."""

    def work(self, task: str, report: Report = silent) -> Tally:
        """Do one task."""

    def progress(self, parts: Parts) -> float:
        """The share of the job that is done."""

    def result(self, parts: Parts) -> Outcome_co:
        """The result so far."""


def finish(job: Job[Outcome_co], executor: Executor | None = None, report: Report = silent) -> Outcome_co:
    parts: dict[str, Tally] = {}
    while tasks := job.tasks(parts):
        futures = {task: executor.submit(job.work, task) for task in tasks} if executor else {}
        try:
            for place, task in enumerate(tasks):
                # Working out progress looks at every task, so a long list does it only now and then.
                if place % (1 + len(tasks) // 100) == 0:
                    done = job.progress(parts)
                    step = done / len(parts) if parts else 0.3 / len(tasks)
                    report(done)
                within = partial(_within, report, done, step)
                parts[task] = futures[task].result() if futures else job.work(task, within)
        finally:
            for future in futures.values():
                future.cancel()
    report(1.0)
    return job.result(parts)


def _within(report: Report, done: float, step: float, fraction: float) -> None:
    report(min(done + step * fraction, 1.0))

"""Progress on standard error, for work that takes long enough to need it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from banditlab.jobs.job import Report


@contextmanager
def progress_line() -> Iterator[Report]:
    """A terminal gets one line, redrawn. A file or pipe gets a new line now and then."""
    terminal, started = sys.stderr.isatty(), time.monotonic()
    due, furthest = started + (1 if terminal else 10), 0.0

    def report(fraction: float) -> None:
        nonlocal due, furthest
        furthest, now = max(furthest, fraction), time.monotonic()
        if now >= due:
            due = now + (0.1 if terminal else 10)
            print(
                f"Running: {furthest:.0%} after {now - started:.0f} s",
                end="\r" if terminal else "\n",
                file=sys.stderr,
            )

    try:
        yield report
    finally:
        if terminal:
            print(" " * 40, end="\r", file=sys.stderr)

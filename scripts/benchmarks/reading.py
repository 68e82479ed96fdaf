"""Reading a million-row CSV, against pandas.read_csv: python -m scripts.benchmarks.reading."""

import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from banditlab import read_log

ROWS = 1_000_000


def exports(rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    arms, clicks = rng.integers(10, size=rows), (rng.random(rows) < 0.1).astype(int)
    times = np.datetime64("2024-01-01") + np.sort(rng.integers(30 * 86_400, size=rows)).astype("m8[s]")
    labels = np.array([f"variant {arm}" for arm in range(10)])[arms]
    users = rng.integers(10**8, size=rows)
    return {
        "typical": pd.DataFrame(
            {"user_id": users, "timestamp": times, "variant": labels, "converted": clicks}
        ),
        "two columns": pd.DataFrame({"arm": arms, "reward": clicks}),
        "revenue": pd.DataFrame({"variant": labels, "revenue": rng.lognormal(3, 1, rows).round(2)}),
    }


def time_both(frame: pd.DataFrame) -> dict[str, float]:
    """Processor time, which other work disturbs less than the clock: the best of five readings by each."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        frame.to_csv(path, index=False)
        return {
            key: min(timeit.repeat(partial(read, path), timer=time.process_time, number=1, repeat=5))
            for key, read in (("ours_seconds", read_log), ("pandas_seconds", pd.read_csv))
        }


def measure() -> dict[str, float]:
    return time_both(exports(ROWS)["typical"])


if __name__ == "__main__":
    for name, frame in exports(ROWS).items():
        ours, theirs = time_both(frame).values()
        print(f"{name}: {ours:.2f} s against pandas' {theirs:.2f} s, {ours / theirs:.1f} times")

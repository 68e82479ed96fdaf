"""A log of events, however it was read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_ARMS = 5_000


@dataclass(frozen=True, eq=False)
class Log:
    """Events in file order. Build one with `read_log` or `Log.from_arrays`, which check it."""

    labels: tuple[str, ...]
    """Each arm's label. Every arm has at least one event."""
    arms: NDArray[np.int32]
    """Each event's arm, as an index into `labels`."""
    rewards: NDArray[np.float64]
    propensities: NDArray[np.float64] | None = None
    """The chance that the logging policy gave each event's arm."""
    delays: NDArray[np.float64] | None = None
    """Whole rounds until each event's feedback arrived; infinite if it never did."""
    lower_is_better: bool = False
    """The rewards are costs: they are reported as they are, and policies minimise them."""
    ordered: bool = True
    """False when the file had no order of events, as with a table of counts."""
    name: str = "log"
    notes: tuple[str, ...] = ()
    """What the reader assumed or left out, in plain words."""

    def __len__(self) -> int:
        return len(self.arms)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Events of each arm."""
        return np.bincount(self.arms, minlength=len(self.labels)).astype(np.int64)

    @cached_property
    def means(self) -> NDArray[np.float64]:
        """Mean reward of each arm."""
        return np.bincount(self.arms, self.rewards, len(self.labels)) / self.counts

    @cached_property
    def acceptance(self) -> NDArray[np.float64] | None:
        """The chance that replay keeps each event, or None when it keeps them all."""
        if self.propensities is None:
            return None
        smallest = np.full(len(self.labels), np.inf)
        np.minimum.at(smallest, self.arms, self.propensities)
        chance: NDArray[np.float64] = smallest[self.arms] / self.propensities
        return None if chance.min() > 1 - 1e-6 else chance

    @cached_property
    def usable_counts(self) -> NDArray[np.int64]:
        """Events of each arm that are left once varying propensities are evened out."""
        if self.acceptance is None:
            return self.counts
        return (np.bincount(self.arms, self.acceptance) + 1e-9).astype(np.int64)

    @property
    def horizon(self) -> int:
        """The rounds that every policy can play without using an event twice."""
        return int(self.usable_counts.min())

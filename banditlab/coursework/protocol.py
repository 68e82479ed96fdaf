"""Replay as submitted in 2023: rows are delayed before matching, and the policy is asked at every step."""

from collections.abc import Iterator

import numpy as np

from banditlab.arrays import Floats, Indices
from banditlab.engine.calendar import Calendar
from banditlab.engine.delay_model import DelayModel
from banditlab.engine.feedback import Feedback
from banditlab.engine.protocol import Match, Protocol
from banditlab.engine.sources import Source
from banditlab.policies import Policy
from banditlab.randomness import Draws

_NEVER = 2.0**40
_BLOCKS_PER_PAGE = 4
_HOPELESS = 0.9995


class CourseworkProtocol(Protocol):
    """Each run sits at its own step of the log. A round asks about many steps at once, for the first match.

    Every run holds two pages of steps, as a ring: the noise for its choice at each step, and for each arm the
    first event revealed at that step.
    """

    def __init__(self, policy: Policy, source: Source, delays: DelayModel) -> None:
        super().__init__(policy, source, delays)
        runs, arms = policy.shape
        self.page_length = _BLOCKS_PER_PAGE * Draws.block_length(arms)
        self.ring = 2 * self.page_length
        self.calendars = [Calendar(self.page_length, fields=3) for _ in range(runs)]
        self.revealed = np.empty((runs, self.ring, arms), np.int32)
        self.noise = np.empty((runs, self.ring, *self._noise(0, 0).shape[1:]))
        self.steps = np.zeros(runs, np.int64)
        self.ready = np.zeros(runs, np.int64)
        """The steps that each run has pages for."""
        self.history: list[np.ndarray] = []
        self.silent = ~delays.can_report()
        self.patience = max(2_000, 1_000_000 // arms)
        """A run stalls after asking this often in a round, and almost only, for arms that cannot report."""

    def feedback(self) -> Feedback:
        return Feedback(self.policy, self.source.events.rewards)

    def matches(self) -> Iterator[Match]:
        policy = self.policy
        runs, arms = policy.shape
        columns = np.arange(runs, dtype=np.intp)
        first_slots, offsets = columns * self.ring, np.arange(self.page_length, dtype=np.int64)[:, None]
        noise_at, revealed = self.noise.reshape(-1, *self.noise.shape[2:]), self.revealed.ravel()
        most = self.page_length if policy.plans_ahead else 1
        last_step = len(self.source.events) if self.ends_with_log else np.inf
        while True:
            waiting, futile, asks = np.ones(runs, dtype=bool), np.zeros(runs, np.int64), min(4 * arms, most)
            last_match = self.steps.copy()
            events, slots_played = np.empty((2, runs), np.intp)
            while True:
                for column in (self.steps + asks > self.ready).nonzero()[0].tolist():
                    self._turn_page(column)
                slots = ((self.steps + offsets[:asks]) % self.ring + first_slots).astype(np.intp)
                answers = policy.ask(noise_at.take(slots, axis=0), waiting)
                offered = revealed.take(slots * arms + answers)
                first = (offered >= 0).argmax(0)
                found = offered[first, columns]
                np.copyto(events, found, where=waiting)
                np.copyto(slots_played, slots[first, columns], where=waiting)
                asked = np.where(found >= 0, first + 1, asks) * waiting
                policy.was_asked(answers, asked)
                self.steps += asked
                waiting &= found < 0
                if not waiting.any():
                    break
                futile += self.silent[answers].sum(0)
                if (
                    waiting & (futile >= self.patience) & (futile >= _HOPELESS * (self.steps - last_match))
                ).any():
                    self.ending = "stalled"
                    return
                if self.steps.max() > last_step:
                    return
                asks = min(2 * asks, most)
            self.history.append(self.steps.copy())
            yield self.source.events.arms[events] + policy.first_cells, events, noise_at[slots_played]

    def used(self, arms: Indices) -> Floats | None:
        shares = np.array(self.history) / len(self.source.events)
        self.history.clear()
        return shares if self.source.runs_out else None

    @property
    def ends_with_log(self) -> bool:
        """With delays it wraps around the log; without, it makes one pass."""
        return super().ends_with_log and not self.delays

    def _noise(self, column: int, block: int) -> Floats:
        setting = self.policy.setting
        return self.policy.noise(
            Draws(setting.seed, setting.runs[column : column + 1], self.policy.arms, block)
        )[:, 0]

    def _turn_page(self, column: int) -> None:
        start = int(self.ready[column])
        self.ready[column] += self.page_length
        page = slice(start % self.ring, start % self.ring + self.page_length)
        first_block = start // self.page_length * _BLOCKS_PER_PAGE
        blocks = [self._noise(column, first_block + block) for block in range(_BLOCKS_PER_PAGE)]
        np.concatenate(blocks, out=self.noise[column, page])

        steps = due = start + np.arange(self.page_length, dtype=np.int64)
        events = self.source.in_copy(self.source.read(column, steps), column)
        if self.delays:
            due, events = self._schedule(column, steps, events)
        revealed = self.revealed[column, page]
        revealed[:] = -1
        # Written last to first, so that the first of an arm's events at a step is the one that stays.
        revealed[due[::-1] - start, self.source.events.arms[events[::-1]]] = events[::-1]

    def _schedule(self, column: int, steps: np.ndarray, events: Indices) -> tuple[np.ndarray, np.ndarray]:
        """Queue a page of events. Returns the steps and events revealed on it, in the order read."""
        table = self.delays.table(self.policy.setting.runs[column : column + 1], steps)
        delays = self.delays.pick(table, np.arange(len(steps)) * table.shape[2], events)
        kept = delays < _NEVER
        entries = np.stack([steps[kept] + delays[kept].astype(np.int64), events[kept], steps[kept]])
        calendar, soon = self.calendars[column], entries[0] <= steps[-1]
        now = np.concatenate([calendar.turn(), entries[:, soon]], axis=1)
        calendar.add(entries[:, ~soon])
        order = now[2].argsort(kind="stable")
        return now[0, order], now[1, order]

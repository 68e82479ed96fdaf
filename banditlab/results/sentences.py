"""What a result means, in plain words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from banditlab.experiment import Experiment
    from banditlab.results.intervals import Interval
    from banditlab.results.race import Comparison, PolicyResult
    from banditlab.results.summary import Data


class Units:
    """Writes rewards with enough digits for their size and precision: as percentages, if they are clicks."""

    def __init__(self, binary: bool, size: float, interval: Interval | None = None) -> None:
        self.factor, self.suffix = (100, "%") if binary else (1, "")
        finest = abs(size) / 100 or 0.01
        if interval and interval[1] > interval[0]:
            finest = min(finest, (interval[1] - interval[0]) / 4)
        self.digits = min(max(0, -math.floor(math.log10(finest * self.factor))), 12)

    def bare(self, value: float, sign: str = "") -> str:
        return f"{value * self.factor:{sign}z,.{self.digits}f}"

    def __call__(self, value: float) -> str:
        return self.bare(value) + self.suffix

    def between(self, interval: Interval, sign: str = "") -> str:
        return f"{self.bare(interval[0], sign)} to {self.bare(interval[1], sign)}"


def headline(
    leader: PolicyResult,
    titles: list[str],
    comparisons: list[Comparison],
    references: dict[str, Any],
    lead_interval: Interval | None,
    data: Data,
) -> str:
    """`lead_interval` lies around the leader's mean, with the error of its lead over the yardstick."""
    assert leader.mean_reward is not None
    units = Units(data.binary, leader.mean_reward, leader.interval)
    simulated = data.logged is None
    verb = "earned" if simulated else "would have cost" if data.lower_is_better else "would have earned"
    split = "the logged split" if data.built_in else "the split you ran"
    yardstick, rival = (references["uniform"], "uniform play") if simulated else (references["logged"], split)
    interval = f" ({units.between(leader.interval)})" if leader.interval else ""
    sentence = f"{titles[leader.index]} {verb} {units(leader.mean_reward)}{interval} "
    sentence += f"against {units(yardstick)} for {rival}."
    alike = [
        titles[pair.baseline]
        for pair in comparisons
        if pair.policy == leader.index and pair.distinct is False
    ]
    if len(alike) > 4:
        alike[3:] = [f"{len(alike) - 3} other policies"]
    if lead_interval and lead_interval[0] <= yardstick <= lead_interval[1]:
        alike.append("uniform play" if simulated else "that split")
    if alike:
        listed = " or ".join(filter(None, [", ".join(alike[:-1]), alike[-1]]))
        sentence += f" {'These runs' if simulated else 'This log'} cannot tell it apart from {listed}."
    return sentence


def cautions(experiment: Experiment, results: list[PolicyResult]) -> list[str]:
    """What a reader must know about how the race was run."""
    notes = []
    if any(spec.switches for spec in experiment.policies):
        notes.append("Policies labelled 2023 run with faults of the submitted coursework switched on.")
    if any((spec.protocol or experiment.protocol) == "coursework" for spec in experiment.policies):
        notes.append(
            "The 2023 protocol delays rows before matching them and leaves lost rows out of the score, "
            "so under delay its figures are not what a live system would earn."
        )
    if experiment.order == "resampled":
        notes.append(
            "Resampling uses events more than once, so a policy can learn the log's luck: results are "
            "optimistic."
        )
    exhausted = [result.rounds for result in results if result.status == "log-exhausted"]
    if exhausted:
        notes.append(
            f"The log ran out: the race stops at round {exhausted[0]:,} of the {experiment.rounds:,} asked "
            "for. The resampled order goes further, but is optimistic."
        )
    notes += [
        f"{result.label} stalled after {result.rounds:,} rounds: it keeps asking for an arm whose feedback "
        "is all lost."
        for result in results
        if result.status == "stalled"
    ]
    return notes

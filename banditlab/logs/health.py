"""What a log can and cannot support."""

from dataclasses import dataclass
from typing import Any

from banditlab.logs.log import Log


@dataclass(frozen=True)
class Health:
    log: Log

    @property
    def warnings(self) -> list[str]:
        return list(self.log.notes)

    def to_dict(self) -> dict[str, Any]:
        log = self.log
        arms = zip(log.labels, log.counts.tolist(), log.means.tolist(), strict=True)
        rows = [{"label": label, "events": events, "mean": mean} for label, events, mean in arms]
        return {"events": len(log), "arms": rows, "warnings": self.warnings}


def check_health(log: Log) -> Health:
    return Health(log)

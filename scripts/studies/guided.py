"""Runs the guided experiments just as their pages describe them."""

import json
import re
from concurrent.futures import Executor
from pathlib import Path

import banditlab
from scripts.reference import ROOT, markdown_table

_METHOD = "Means of 20 runs, from `python -m scripts.studies experiments`."


def measure(page: Path, executor: Executor | None = None) -> tuple[list[str], list[list[object]]]:
    """The head and rows of a page's table."""
    described = {
        name: json.loads(text) for name, text in re.findall(r"(\w+)='([^']*)'", page.read_text("utf-8"))
    }
    if "axes" not in described:
        race = banditlab.run(described["experiment"], executor=executor)
        best = [arm["label"] for arm in race.arms].index(race.references["best_arm"])
        rows = [[one.label, round(one.regret or 0), f"{one.pulls[best] / one.rounds:.0%}"] for one in race]
        return ["Policy", "Regret", "Pulls of the best arm"], rows
    (axis,) = described["axes"]
    sweep = banditlab.sweep(described["experiment"], {axis["path"]: axis["values"]}, executor=executor)
    return ["Regret at a delay of", *map(str, axis["values"])], [
        [
            policy["label"],
            *(round(cell["regret"]) for cell in sweep.cells if cell["index"] == policy["index"]),
        ]
        for policy in sweep.policies
    ]


def experiments(executor: Executor) -> dict[str, str]:
    pages = sorted((ROOT / "docs" / "experiments").glob("*.md"))
    return {page.name: f"{markdown_table(*measure(page, executor))}\n\n{_METHOD}" for page in pages}

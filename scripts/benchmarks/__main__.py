import argparse
import os
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks import in_browser, interfaces, native, scaling
from scripts.benchmarks.browser import browser_lab
from scripts.benchmarks.timing import Ratio, ratio_table
from scripts.reference import FIGURES, markdown_table


def shown(ratios: Iterable[Ratio]) -> list[Ratio]:
    measured = []
    for ratio in ratios:
        print("{:<56}{:<32}{}".format(*ratio.cells()).replace("*", "").replace("`", " "), flush=True)
        measured.append(ratio)
    return measured


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = (
        [line.partition(":")[2] for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    return names[0].strip() if names else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 scripts/lab.py bench", description="Prints each ratio beside its target."
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--native", action="store_true", help="only the native targets")
    scope.add_argument(
        "--full", action="store_true", help="also scaling, and every feature through each interface"
    )
    scope.add_argument("--save", action="store_true", help="as --full, and write the figures into the manual")
    options = parser.parse_args()
    full = options.full or options.save

    river_rates: dict[str, float] = {}
    targets = shown(native.ratios(river_rates))
    if options.native:
        return
    targets += shown(in_browser.start_up())
    with browser_lab() as lab, TemporaryDirectory() as folder:
        targets += shown(in_browser.ratios(lab, river_rates))
        if not full:
            return
        growth = shown(scaling.ratios(Path(folder)))
        times = markdown_table(
            ["Seconds", "Python", "Command line", "Browser"], interfaces.rows(lab, Path(folder))
        )
        browser = lab.version
    print(times)
    if options.save:
        rates = ", ".join(f"{rate:,.0f} for `{policy}`" for policy, rate in river_rates.items())
        base = ", ".join(f"{size:,} {name}" for name, size in scaling.BASE.items())
        sections = [
            f"Measured on {os.cpu_count()} cores of {processor()}, with Python {platform.python_version()}, "
            f"numpy {version('numpy')}, River {version('river')} and {browser}. River's matched rounds per "
            f"second: {rates}.",
            f"## Targets\n\nEach time is the best of several.\n\n{ratio_table(targets)}",
            f"## Growth\n\nUCB1 with a Pareto delay, from {base}.\n\n{ratio_table(growth)}",
            "## Through each interface\n\nThe standard work unless stated, timed once on one core. The "
            f"command line includes starting Python.\n\n{times}",
        ]
        (FIGURES / "benchmark.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

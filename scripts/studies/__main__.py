import argparse
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor

from scripts.reference import FIGURES
from scripts.studies import coursework, coverage, guided

STUDIES: dict[str, Callable[[Executor], dict[str, str]]] = {
    "protocols": coursework.protocols,
    "course": coursework.course_figures,
    "safeguards": coursework.safeguards,
    "quirks": coursework.quirks,
    "experiments": guided.experiments,
    "coverage": coverage.coverage,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.studies")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(STUDIES)}; by default all")
    with ProcessPoolExecutor() as executor:
        for name in parser.parse_args().names or STUDIES:
            for file, text in STUDIES[name](executor).items():
                (FIGURES / file).write_text(text + "\n", encoding="utf-8")
                print(f"{file}\n{text}\n", flush=True)


if __name__ == "__main__":
    main()

"""The page's calls about a visitor's own log."""

from collections.abc import Callable
from typing import Any

from banditlab.logs import Log, read_log

CALLS: dict[str, Callable[[dict[str, Any]], Any]] = {}


def load(path: str, options: dict[str, Any]) -> Log:
    return read_log(path, **options)

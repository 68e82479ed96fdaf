"""Logs: the type, the reader and the health report."""

from banditlab.logs.health import Health, check_health
from banditlab.logs.log import Log
from banditlab.logs.options import ReadOptions
from banditlab.logs.reader import read_log

__all__ = ["Health", "Log", "ReadOptions", "check_health", "read_log"]

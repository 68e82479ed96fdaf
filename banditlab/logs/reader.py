"""From a file, bytes or a data frame to a log."""

from banditlab.logs.log import Log


def read_log(source: object, *, name: str | None = None, **options: object) -> Log:
    """Read a log from a path, bytes or a data frame. `ReadOptions` lists the options."""
    raise NotImplementedError

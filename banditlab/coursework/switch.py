"""A 2023 behaviour, declared once for the command line, the widgets and the docs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from banditlab.policies import Policy

Mixin = TypeVar("Mixin", bound=type[Policy])


@dataclass(frozen=True)
class Switch:
    name: str
    label: str
    help: str
    submitted: bool
    """Whether `name@2023` turns it on."""
    mixin: type[Policy]
    """A subclass of the corrected policy that overrides the one step that differs."""


SWITCHES: dict[str, dict[str, Switch]] = {}
"""By policy name, then by switch name."""


def switch(name: str, label: str, submitted: bool = True) -> Callable[[Mixin], Mixin]:
    """Declare the decorated class as a switch of the policy that it extends. Its docstring is the help."""

    def register(mixin: Mixin) -> Mixin:
        described = " ".join(str(mixin.__doc__).split())
        SWITCHES.setdefault(mixin.name, {})[name] = Switch(name, label, described, submitted, mixin)
        return mixin

    return register

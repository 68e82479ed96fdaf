"""The behaviours of the 2023 coursework notebook. None runs unless it is chosen."""

from collections.abc import Sequence

from banditlab.coursework import dats, opse, pse, se, ts  # noqa: F401  (importing declares their switches)
from banditlab.coursework.switch import SWITCHES, Switch
from banditlab.policies import Policy

__all__ = ["Switch", "switches_of", "with_switches"]


def switches_of(name: str) -> dict[str, Switch]:
    return SWITCHES.get(name, {})


def with_switches(policy: type[Policy], names: Sequence[str]) -> type[Policy]:
    """The policy with these switches on. Where two touch one step, the later declared has the last word."""
    mixins = [switch.mixin for switch in reversed(switches_of(policy.name).values()) if switch.name in names]
    return type(policy.__name__, tuple(mixins), {}) if mixins else policy

"""An experiment as a Python script that gives the same numbers."""

from pathlib import PurePosixPath
from typing import Any

from banditlab.experiment import Builtin, Experiment, File, Means
from banditlab.policy_spec import PolicySpec


def python_script(experiment: Experiment, axes: list[dict[str, Any]] | None = None) -> str:
    """Every value from the user is written with `repr`, so that none can become code."""
    if axes:
        return _sweep_script(experiment, axes)
    lines, policies = ["import banditlab", ""], []
    for number, spec in enumerate(experiment.policies, 1):
        if spec.code is not None and spec.protocol is None:
            # Named at once, as a later policy's class may have the same name.
            lines += ["", spec.code.rstrip(), "", "", f"policy_{number} = {spec}"]
            policies.append(f"policy_{number}")
        else:
            policies.append(repr(_plainest(spec)))
    source, settings = experiment.source, ["rounds", "runs", "seed", "protocol", "order", "interval"]
    if isinstance(source, Means):
        call, first, settings = "simulate", repr(source.means), settings[:4]
    elif isinstance(source, Builtin):
        call, first = "replay", f"banditlab.builtin_log({source.name!r})"
    else:
        assert isinstance(source, File)
        options = "".join(f", {name}={value!r}" for name, value in source.options.items())
        call, first = "replay", f"banditlab.read_log({PurePosixPath(source.path).name!r}{options})"
    arguments = [first, f"[{', '.join(policies)}]"]
    if experiment.delays:
        arguments.append(
            f"delays={[str(delay) if _simple(delay.arm) else delay.to_dict() for delay in experiment.delays]}"
        )
    arguments += [
        f"{name}={getattr(experiment, name)!r}"
        for name in settings
        if name in ("runs", "seed") or getattr(experiment, name) != getattr(Experiment, name)
    ]
    return "\n".join(
        [
            *lines,
            f"result = banditlab.{call}(",
            *(f"    {given}," for given in arguments),
            ")",
            "print(result)",
            "",
        ]
    )


def _simple(value: object) -> bool:
    """Whether a value survives the short form, in which `=` marks a setting."""
    return "=" not in str(value)


def _plainest(spec: PolicySpec) -> str | dict[str, Any]:
    return str(spec) if spec.code is None and all(map(_simple, spec.parameters.values())) else spec.to_dict()


def _sweep_script(experiment: Experiment, axes: list[dict[str, Any]]) -> str:
    from pprint import pformat

    described = experiment.to_dict()
    if isinstance(experiment.source, File):
        described["source"]["path"] = PurePosixPath(experiment.source.path).name
    varied = {axis["path"]: axis["values"] for axis in axes}
    allow = ", allow_code=True" if any(spec.code for spec in experiment.policies) else ""
    return (
        f"import banditlab\n\nexperiment = {pformat(described, sort_dicts=False)}\n"
        f"result = banditlab.sweep(experiment, {varied!r}{allow})\nprint(result.to_csv())\n"
    )

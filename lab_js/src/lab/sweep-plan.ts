/** What an experiment can be swept over, and the job that a choice of axes makes. */

import { catalogue, delayInfo, policyInfo } from "../catalogue";
import type { Axis, Experiment, Parameter } from "../contract";

export interface Knob {
  /** A path into the experiment, or `new.KIND` for a delay that the sweep adds. */
  path: string;
  label: string;
  parameter: Parameter;
  value: number;
}

const SUGGESTED_FACTORS = [0, 0.5, 1, 2, 4];

export function knobs({ delays = [], policies }: Experiment): Knob[] {
  const present = delays.flatMap(({ kind, value }, index) => {
    const info = delayInfo(kind);
    return info
      ? {
          path: `delays.${index}.value`,
          label: `Delay ${index + 1}: ${info.label}`,
          parameter: info.value,
          value,
        }
      : [];
  });
  const added = catalogue.delays.map(({ kind, label, value }) => ({
    path: `new.${kind}`,
    label: `${delays.length ? "One more delay" : "Delay"}: ${label}`,
    parameter: value,
    value: Number(value.default),
  }));
  const parameters = policies.flatMap(({ name, parameters = {} }, index) => {
    const info = policyInfo(name);
    const twice = policies.filter((other) => other.name === name).length > 1;
    return (info?.parameters ?? [])
      .filter((parameter) => parameter.type === "number")
      .map((parameter) => ({
        path: `policies.${index}.parameters.${parameter.name}`,
        label: `${info?.short}${twice ? ` (policy ${index + 1})` : ""}: ${parameter.label}`,
        parameter,
        value: Number(parameters[parameter.name] ?? parameter.default),
      }));
  });
  return [...present, ...added, ...parameters];
}

/** A few values around the present one. */
export function suggest({ path, value, parameter: { low, high, default: usual } }: Knob): Axis {
  const values = SUGGESTED_FACTORS.map((factor) => factor * (value || Number(usual) || 0.25)).map((item) =>
    item > 2 ? Math.round(item) : item,
  );
  return { path, values: values.filter((item) => item >= (low ?? item) && item <= (high ?? item)) };
}

/** The chosen axes that the experiment still has, or else a suggestion. */
export function usableAxes(experiment: Experiment, chosen: Axis[]): Axis[] {
  const all = knobs(experiment);
  const usable = chosen.filter(({ path }) => all.some((knob) => knob.path === path));
  return usable.length ? usable : all.slice(0, 1).map(suggest);
}

/** A sweep of policies' parameters leaves out the other policies, which it would not change. */
export function sweepJob(experiment: Experiment, chosen: Axis[]) {
  const paths = usableAxes(experiment, chosen).map(({ path, values }) => ({
    steps: path.split("."),
    values,
  }));
  const swept = paths.filter(({ steps }) => steps[0] === "policies").map(({ steps }) => Number(steps[1]));
  const kept = [...experiment.policies.keys()].filter((index) => swept.length === 0 || swept.includes(index));
  const delays = [...(experiment.delays ?? [])];
  const axes = paths.map(({ steps, values }) => {
    const [part, which = ""] = steps;
    if (part === "policies")
      return { path: steps.with(1, String(kept.indexOf(Number(which)))).join("."), values };
    if (part === "delays") return { path: steps.join("."), values };
    delays.push({ kind: which, value: values[0] ?? 0 });
    return { path: `delays.${delays.length - 1}.value`, values };
  });
  const policies = experiment.policies.filter((_, index) => kept.includes(index));
  return { kind: "sweep" as const, experiment: { ...experiment, policies, delays }, axes };
}

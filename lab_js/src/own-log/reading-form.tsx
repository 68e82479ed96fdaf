/** A field for each of the reader's options. An empty one leaves the choice to the reader. */

import { Fold } from "../components/fold";
import { SelectField, TextField } from "../forms/fields";
import type { Inspection, Options } from "./calls";

export const COLUMN_LABELS: Record<string, string> = {
  arm: "Arm",
  reward: "Reward",
  trials: "Trials",
  propensity: "Propensity",
  time_column: "Time shown",
  outcome_column: "Outcome time",
  delay_column: "Delay",
};

const OTHER_FIELDS: Record<string, { label: string; help?: string; choices?: string[] }> = {
  success: { label: "Success value", help: "Counts as 1, and other values as 0." },
  window: { label: "Conversion window", help: "Such as 30min or 7d." },
  delay_unit: { label: "Delay unit", choices: ["rounds", "seconds", "minutes", "hours", "days"] },
  events_per_day: { label: "Events per day", help: "For delays in a log with no times." },
  arm_columns: { label: "Arm columns", help: "If each arm has a column: their names, or all." },
  empty_reward: { label: "Empty reward", choices: ["zero", "skip"] },
  better: { label: "Better", choices: ["higher", "lower"] },
  separator: { label: "Separator", choices: ["comma", "semicolon", "tab", "pipe", "space"] },
  header: { label: "Header", help: "Its line number, or none." },
  decimal: { label: "Decimal mark", choices: ["point", "comma"] },
  date_order: { label: "Date order", choices: ["dmy", "mdy"] },
  encoding: { label: "Encoding", help: "Such as cp1251 or shift_jis." },
};

interface Props {
  inspection: Inspection;
  options: Options;
  onChange: (options: Options) => void;
}

export function ReadingForm({ inspection: { preview, problem }, options, onChange }: Props) {
  const atFault = problem?.field?.replace("source.options.", "");
  const names = preview?.names ?? [];
  const roles = preview?.roles ?? {};
  // A name that two columns share would not say which one is meant.
  const reference = (position: number) => {
    const name = names[position] ?? "";
    return names.indexOf(name) === names.lastIndexOf(name) ? name : String(position + 1);
  };

  function field(name: string) {
    const value = String(options[name] ?? "");
    const shared = {
      value,
      error: name === atFault ? "Needs your choice." : null,
      onChange: (next: string) =>
        onChange(Object.fromEntries(Object.entries({ ...options, [name]: next }).filter(([, set]) => set))),
    };
    const other = OTHER_FIELDS[name];
    if (other && !other.choices) {
      const suggestions = name === "success" ? preview?.reward_values : undefined;
      return <TextField key={name} {...shared} {...other} suggestions={suggestions} />;
    }
    const suggested = value ? undefined : names[roles[name] ?? -1];
    const choices = other?.choices?.map((choice) => ({ value: choice, label: choice })) ?? [
      ...names.map((label, position) => ({ value: reference(position), label })),
      ...(name === "arm" || name === "reward" ? [] : [{ value: "none", label: "None" }]),
    ];
    const automatic = suggested ? `${suggested} (suggested)` : name === atFault ? "Choose…" : "Automatic";
    const label = other?.label ?? `${COLUMN_LABELS[name]} column`;
    return (
      <SelectField
        key={name}
        {...shared}
        label={label}
        options={[{ value: "", label: automatic }, ...choices]}
      />
    );
  }

  const main = preview?.arm_columns.length ? ["arm_columns", "success"] : ["arm", "reward", "success"];
  if ("trials" in roles) main.push("trials");
  else if ("outcome_column" in roles || "delay_column" in roles) main.push("window");
  const rest = Object.keys({ ...COLUMN_LABELS, ...OTHER_FIELDS }).filter((name) => !main.includes(name));
  return (
    <>
      {preview && <div class="bl-grid">{main.map(field)}</div>}
      <Fold summary="More reading options" reveal={rest.includes(atFault ?? "")}>
        <div class="bl-grid">{rest.map(field)}</div>
      </Fold>
    </>
  );
}

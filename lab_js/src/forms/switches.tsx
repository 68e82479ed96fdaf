import type { PolicyInfo, PolicySpec } from "../contract";
import { Toggle } from "./fields";

export type Quirks = Pick<PolicySpec, "switches" | "protocol">;

interface Props {
  info: PolicyInfo;
  value: Quirks;
  onChange: (value: Quirks) => void;
}

/** A toggle for each 2023 behaviour of a policy, and one for the 2023 replay. */
export function Switches({ info, value: { switches = [], protocol }, onChange }: Props) {
  const names = info.switches.map(({ name }) => name);
  const submitted = info.switches.filter((item) => item.submitted).map(({ name }) => name);
  const flip = (name: string, on: boolean) =>
    names.filter((other) => (other === name ? on : switches.includes(other)));
  return (
    <div class="bl-stack">
      {names.length > 0 && (
        <div class="bl-row">
          <button
            type="button"
            class="bl-button bl-quiet"
            onClick={() => onChange({ switches: submitted, protocol })}
          >
            As submitted in 2023
          </button>
          <button
            type="button"
            class="bl-button bl-quiet"
            onClick={() => onChange({ switches: [], protocol: undefined })}
          >
            All off
          </button>
        </div>
      )}
      <div class="bl-grid">
        {info.switches.map(({ name, label, help }) => (
          <Toggle
            key={name}
            label={label}
            help={help}
            checked={switches.includes(name)}
            onChange={(on) => onChange({ switches: flip(name, on), protocol })}
          />
        ))}
        <Toggle
          label="The 2023 replay protocol"
          help="Rows are delayed before they are matched, so the policy never waits for feedback."
          checked={protocol === "coursework"}
          onChange={(on) => onChange({ switches, protocol: on ? "coursework" : undefined })}
        />
      </div>
    </div>
  );
}

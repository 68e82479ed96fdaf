/** What the page calls each of the reader's options. */

/** The options that name a column, and the word that marks that column in the preview. */
export const ROLES: Record<string, string> = {
  arm: "Arm",
  reward: "Reward",
  trials: "Trials",
  propensity: "Propensity",
  time_column: "Time shown",
  outcome_column: "Outcome time",
  delay_column: "Delay",
};

interface Option {
  label: string;
  help?: string;
  choices?: Record<string, string>;
}

const plain = (...values: string[]) =>
  Object.fromEntries(values.map((value) => [value, value.replace(/./, (first) => first.toUpperCase())]));

export const OPTIONS: Record<string, Option> = {
  ...Object.fromEntries(Object.entries(ROLES).map(([name, role]) => [name, { label: `${role} column` }])),
  delay_unit: { label: "Delay unit", choices: plain("rounds", "seconds", "minutes", "hours", "days") },
  window: { label: "Conversion window", help: "Such as 30min or 7d." },
  events_per_day: { label: "Events per day", help: "For delays in a log with no times." },
  success: { label: "Success value", help: "Counts as 1, and other values as 0." },
  arm_columns: { label: "Arm columns", help: "If each arm has a column: their names, or all." },
  empty_reward: { label: "Empty reward", choices: { zero: "Zero", skip: "Skip the row" } },
  better: { label: "Better rewards", choices: plain("higher", "lower") },
  separator: { label: "Separator", choices: plain("comma", "semicolon", "tab", "pipe", "space") },
  header: { label: "Header", help: "Its line number, or none." },
  decimal: { label: "Decimal mark", choices: { point: "Point (1.5)", comma: "Comma (1,5)" } },
  date_order: { label: "Date order", choices: { dmy: "Day first (dmy)", mdy: "Month first (mdy)" } },
  encoding: { label: "Encoding", help: "Such as cp1251 or shift_jis." },
};

/** The reader says "Set 'window'"; here that is the field "Conversion window". */
export const inPageWords = (message: string): string =>
  message.replace(/\b([Ss]et(?: another)?) '(\w+)'/g, (whole, verb: string, name: string) =>
    Object.hasOwn(OPTIONS, name) ? `${verb} “${OPTIONS[name]?.label}”` : whole,
  );

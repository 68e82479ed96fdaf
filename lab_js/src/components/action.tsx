import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  run: () => Promise<unknown>;
  /** A word or two that confirm success. */
  done?: string;
  quiet?: boolean;
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
}

/** A button for a short task, which says beside itself how the task ended. */
export function Action({ run, done = "", quiet, disabled, label, children }: Props) {
  const [outcome, setOutcome] = useState({ text: "", failed: false });
  async function press() {
    setOutcome({ text: done && "Working…", failed: false });
    try {
      await run();
      setOutcome({ text: done, failed: false });
    } catch (error) {
      setOutcome({ text: (error as Error).message, failed: true });
    }
  }
  return (
    <span class="bl-action">
      <button
        type="button"
        class={quiet ? "bl-button bl-quiet" : "bl-button"}
        aria-label={label}
        disabled={disabled}
        onClick={press}
        onBlur={() => outcome.text === done && setOutcome({ text: "", failed: false })}
      >
        {children}
      </button>
      <small class={outcome.failed ? "bl-error" : "bl-muted"} aria-live="polite">
        {outcome.text}
      </small>
    </span>
  );
}

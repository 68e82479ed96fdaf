import type { Refusal } from "../contract";

/** The input is at fault. The message is fit to show as it is. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

/** The lab could not load, or it broke. The message says what happened, and the next call tries again. */
export class RuntimeFailure extends Error {}

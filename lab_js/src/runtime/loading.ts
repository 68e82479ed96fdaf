/** The download of the runtime, and the progress that the page shows until Python is ready. */

import { loadBinary, untilItWorks } from "./assets";
import { PARTS, type Parts } from "./protocol";

export interface Loading {
  stage: "idle" | "downloading" | "starting" | "ready";
  /** Of the whole wait, from 0 to 1. */
  fraction: number;
}

const DOWNLOAD_SHARE = 0.7;
const listeners = new Set<(loading: Loading) => void>();
let current: Loading = { stage: "idle", fraction: 0 };

/** Calls `listener` now and on every change. Returns the function that stops it. */
export function onLoading(listener: (loading: Loading) => void): () => void {
  listeners.add(listener);
  listener(current);
  return () => listeners.delete(listener);
}

/** `done` is the share of this stage. */
export function announce(stage: Loading["stage"], done = 0): void {
  const fraction = {
    idle: 0,
    downloading: done * DOWNLOAD_SHARE,
    starting: DOWNLOAD_SHARE + done * (1 - DOWNLOAD_SHARE),
    ready: 1,
  }[stage];
  if (stage === current.stage && fraction === current.fraction) return;
  current = { stage, fraction };
  for (const listener of listeners) listener(current);
}

export const download = untilItWorks(async (): Promise<Parts> => {
  const total = PARTS.reduce((sum, part) => sum + ASSETS.binaries[part].bytes, 0);
  let received = 0;
  let failed = false;
  const count = (bytes: number) => {
    received += bytes;
    if (!failed) announce("downloading", received / total);
  };
  count(0);
  try {
    const loaded = PARTS.map(async (part) => [part, await loadBinary(part, count)]);
    return Object.fromEntries(await Promise.all(loaded));
  } catch (error) {
    failed = true;
    throw error;
  }
});

/** The download of the runtime, and the progress that the page shows until Python is ready. */

import { loadBinary, untilItWorks } from "./assets";
import { PARTS, type Part } from "./protocol";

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

const total = PARTS.reduce((sum, part) => sum + ASSETS.binaries[part].bytes, 0);
const received = new Map<Part, number>();

export function announceDownload(): void {
  const done = [...received.values()].reduce((sum, bytes) => sum + bytes, 0) / total;
  if (done < 1) announce("downloading", done);
  else announce("starting");
}

function count(part: Part, bytes: number): void {
  received.set(part, bytes);
  if (current.stage === "downloading") announceDownload();
}

const loaders = PARTS.map((part) => untilItWorks(() => loadBinary(part, (bytes) => count(part, bytes))));

/** The runtime's files, in order. Each is fetched once for the page, unless that fails. */
export const download = () => loaders.map((load) => load());

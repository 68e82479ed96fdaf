/** Drives a job: asks Python what can start, spreads that over the workers, and hands back the parts. */

import type { Job, Jobs } from "../contract";
import { type CallOptions, call } from "./calls";
import { LANES } from "./pool";

export interface JobOptions<Result> extends CallOptions {
  /** Gets the result so far, whenever more of it is ready. */
  onResult?: (partial: Result) => void;
  /** The most tasks to run at once. The default is one for each core. */
  workers?: number;
}

/** While tasks are in hand, work gets this many times as long as the last `advance` took. */
const WORK_PER_ADVANCE = 8;

export async function runJob<J extends Job>(
  job: J,
  { signal: stopped, onProgress, onResult, workers = LANES }: JobOptions<Jobs[J["kind"]]["result"]> = {},
): Promise<Jobs[J["kind"]]["result"]> {
  const over = new AbortController();
  const signal = stopped ? AbortSignal.any([stopped, over.signal]) : over.signal;
  const parts: Record<string, string> = {};
  const running = new Map<string, Promise<void>>();
  const fractions = new Map<string, number>();
  let queue: string[] = [];
  let known = { progress: 0, taskShare: 0, parts: -1 };
  let shown = 0;
  let nextAdvance = 0;

  const report = (task: string, fraction: number) => {
    fractions.set(task, fraction);
    const since = [...fractions.values()].reduce((sum, value) => sum + value, 0);
    shown = Math.max(shown, Math.min(known.progress + since * known.taskShare, 0.99));
    onProgress?.(shown);
  };
  const work = async (task: string) => {
    parts[task] = await call("work", { job, task }, { signal, onProgress: (done) => report(task, done) });
    running.delete(task);
    report(task, 1);
  };
  // One task's failure ends the others, and becomes the job's.
  const fail = (error: unknown) => over.abort(error);

  try {
    for (;;) {
      signal.throwIfAborted();
      const done = Object.keys(parts);
      if (done.length > known.parts && (queue.length === 0 || performance.now() >= nextAdvance)) {
        const began = performance.now();
        const { tasks, progress, result } = await call("advance", { job, parts }, { signal });
        if (tasks.length === 0) {
          onProgress?.(1);
          return result;
        }
        // The first call also waits for Python to start, and the first result should not wait.
        if (done.length > 0) nextAdvance = performance.now() + WORK_PER_ADVANCE * (performance.now() - began);
        for (const task of done) fractions.delete(task);
        // More tasks may follow these, so take the lower of two estimates of a task's share.
        const typical = done.length > 0 ? progress / done.length : 0.5 / tasks.length;
        known = { progress, taskShare: Math.min(typical, (1 - progress) / tasks.length), parts: done.length };
        queue = tasks.filter((task) => !running.has(task) && !(task in parts));
        if (done.length > 0) onResult?.(result);
      }
      for (const task of queue.splice(0, workers - running.size)) running.set(task, work(task).catch(fail));
      if (queue.length > 0 || Object.keys(parts).length === known.parts) {
        await Promise.race(running.values());
      }
    }
  } finally {
    over.abort();
  }
}

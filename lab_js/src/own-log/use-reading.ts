/** The file that the page holds, and what the reader made of it. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Source } from "../contract";
import { call, dropFile, putFile } from "../runtime";
import { sameJson } from "../state/runner";
import type { Inspection, Options } from "./calls";

export type OnChange = (source: Source | null, armLabels: string[]) => void;

interface Held {
  path: string;
  options: Options;
}

const fileName = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

export function useReading(source: Source | null, onChange: OnChange) {
  const [held, setHeld] = useState<Held | null>(null);
  const [inspection, setInspection] = useState<Inspection | null>(null);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ error: Error; retry: () => void } | null>(null);
  const work = useRef<AbortController | null>(null);
  const given = useRef<Source | null>(null);
  /** A source that came from a saved experiment, and not from here. */
  const saved = source?.kind === "file" && !sameJson(source, given.current) ? source : null;

  /** Runs one piece of work at a time: a newer one ends the older. */
  async function attempt(task: (signal: AbortSignal) => Promise<void>) {
    work.current?.abort();
    work.current = new AbortController();
    const { signal } = work.current;
    setBusy(true);
    setFailure(null);
    onChange(null, []);
    try {
      await task(signal);
    } catch (error) {
      if (signal.aborted) return;
      setInspection((last) => last && { ...last, health: null, problem: null });
      setFailure({ error: error as Error, retry: () => attempt(task) });
    }
    if (!signal.aborted) setBusy(false);
  }

  async function inspect(next: Held, signal: AbortSignal) {
    setHeld(next);
    const found = await call("inspect_log", next, { signal });
    setInspection(found);
    if (!found.health) return;
    given.current = { kind: "file", ...next };
    onChange(
      given.current,
      found.health.arms.map(({ label }) => label),
    );
  }

  async function open(file: File, signal: AbortSignal) {
    if (held) dropFile(held.path);
    setHeld(null);
    setInspection(null);
    await call("check_log_size", { bytes: file.size }, { signal });
    const bytes = new Uint8Array(await file.arrayBuffer());
    signal.throwIfAborted();
    putFile(file.name, bytes);
    // A mended file, or the log of a saved experiment, is read as it was before.
    const earlier = [saved, held].find((known) => known && fileName(known.path) === file.name);
    await inspect({ path: file.name, options: earlier?.options ?? {} }, signal);
  }

  const setOptions = (options: Options) => held && attempt((signal) => inspect({ ...held, options }, signal));
  const holdsSaved = saved && held && fileName(saved.path) === held.path;
  useEffect(() => {
    if (holdsSaved) setOptions(saved.options ?? {});
  }, [saved]);

  return {
    held,
    inspection,
    busy,
    failure,
    /** The name of the file that a saved experiment is waiting for. */
    wanted: saved && !holdsSaved ? fileName(saved.path) : null,
    read: (get: (signal: AbortSignal) => File | Promise<File>) =>
      attempt(async (signal) => open(await get(signal), signal)),
    setOptions,
  };
}

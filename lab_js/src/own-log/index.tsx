/** A visitor's own log, from the file to a source that an experiment can use. */

import { useRef, useState } from "preact/hooks";
import { Notice } from "../components/notice";
import { Failure } from "../components/run-bar";
import type { Source } from "../contract";
import { download } from "../download";
import { call, dropFile, putFile } from "../runtime";
import type { Inspection, Options } from "./calls";
import { DropZone } from "./drop-zone";
import { HealthReport } from "./health-report";
import { PreviewTable } from "./preview";
import { ReadingForm } from "./reading-form";
import "./own-log.css";

const EXAMPLE = "checkout-test.csv";

interface Props {
  /** The file source in use. It may come from a saved experiment, whose file is not here yet. */
  source: Source | null;
  onChange: (source: Source | null, armLabels: string[]) => void;
}

interface Held {
  path: string;
  options: Options;
}

const fileName = (path: string) => path.split(/[/\\]/).at(-1);

export function OwnLog({ source, onChange }: Props) {
  const [held, setHeld] = useState<Held | null>(null);
  const [inspection, setInspection] = useState<Inspection | null>(null);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ error: Error; retry: () => void } | null>(null);
  const work = useRef<AbortController | null>(null);
  const paths = useRef<string[]>([]);
  const wanted = source?.kind === "file" && !paths.current.includes(source.path) ? source : null;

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
      setInspection((last) => last && { ...last, health: null });
      setFailure({ error: error as Error, retry: () => attempt(task) });
    }
    if (!signal.aborted) setBusy(false);
  }

  async function inspect(next: Held, signal: AbortSignal) {
    setHeld(next);
    const found = await call("inspect_log", next, { signal });
    signal.throwIfAborted();
    setInspection(found);
    const labels = found.health?.arms.map(({ label }) => label);
    if (labels) onChange({ kind: "file", ...next }, labels);
  }

  async function open(file: File, signal: AbortSignal) {
    const previous = paths.current.at(-1);
    if (previous) dropFile(previous);
    setHeld(null);
    setInspection(null);
    await call("check_log_size", { bytes: file.size }, { signal });
    const bytes = new Uint8Array(await file.arrayBuffer());
    signal.throwIfAborted();
    // A mended file under its old name must not pass for the one behind earlier results.
    const path = paths.current.includes(file.name)
      ? `version-${paths.current.length}/${file.name}`
      : file.name;
    paths.current.push(path);
    putFile(path, bytes);
    const options = wanted && fileName(wanted.path) === file.name ? wanted.options : {};
    await inspect({ path, options: options ?? {} }, signal);
  }

  const example = (signal?: AbortSignal) => call("example_log", {}, { signal });
  const tryExample = () =>
    attempt(async (signal) => open(new File([await example(signal)], EXAMPLE), signal));
  const problem = inspection?.problem;
  const state = busy ? "running" : failure || problem ? "error" : inspection ? "done" : "idle";
  return (
    <div class="bl-stack bl-own-log" data-log-state={state}>
      {wanted && !busy && (
        <Notice tone="info">This experiment uses the log “{fileName(wanted.path)}”. Choose that file.</Notice>
      )}
      <DropZone
        onFile={(file) => attempt((signal) => open(file, signal))}
        actions={
          held?.path.endsWith(EXAMPLE) ? (
            <button
              type="button"
              class="bl-button bl-quiet"
              onClick={async () => download(EXAMPLE, await example(), "text/csv")}
            >
              Save the example
            </button>
          ) : (
            <button type="button" class="bl-button bl-quiet" onClick={tryExample}>
              Try an example
            </button>
          )
        }
      >
        <strong>{held ? fileName(held.path) : "Drop your A/B test export here"}</strong>
        <span class="bl-muted" role="status">
          {busy
            ? "Reading your log…"
            : (inspection?.health?.read_as ?? "CSV, JSON Lines or Vowpal Wabbit. It stays on this computer.")}
        </span>
        {busy && <progress aria-label="Reading your log" />}
      </DropZone>
      <Failure error={failure?.error} onRetry={failure?.retry} />
      {problem && <Notice tone="error">{problem.message}</Notice>}
      {inspection?.preview && <PreviewTable preview={inspection.preview} />}
      {held && inspection && (inspection.preview || problem?.field) && (
        <ReadingForm
          inspection={inspection}
          options={held.options}
          onChange={(options) => attempt((signal) => inspect({ ...held, options }, signal))}
        />
      )}
      {inspection?.health && !busy && <HealthReport health={inspection.health} />}
    </div>
  );
}

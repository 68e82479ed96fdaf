/** A Python editor whose policy races the built-in ones. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { catalogue } from "../catalogue";
import { Notice } from "../components/notice";
import { Failure } from "../components/run-bar";
import { download } from "../download";
import type { Editor } from "../editor";
import { loadScript, Refused, siteUrl } from "../runtime";
import { RaceView } from "./race-view";
import type { Session } from "./session";

interface EditorProps {
  code: string;
  faultyLine: number | undefined;
  onChange: (code: string) => void;
  onRun: () => void;
}

function CodeEditor(props: EditorProps) {
  const box = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [editor, setEditor] = useState<Editor>();
  const [error, setError] = useState<Error>();
  async function open() {
    try {
      const { createEditor } = await loadScript("editor");
      setError(undefined);
      if (!box.current || box.current.hasChildNodes()) return;
      setEditor(
        createEditor(
          box.current,
          latest.current.code,
          (code) => latest.current.onChange(code),
          () => latest.current.onRun(),
        ),
      );
    } catch (failure) {
      setError(failure as Error);
    }
  }
  useEffect(() => void open(), []);
  useEffect(() => editor?.destroy, [editor]);
  useEffect(
    () => editor?.show(latest.current.code, props.faultyLine),
    [editor, props.code, props.faultyLine],
  );
  return (
    <>
      <div ref={box} class="bl-editor" />
      {error && <Failure error={error} onRetry={open} />}
    </>
  );
}

interface Props {
  session: Session;
  failure: ComponentChildren;
  onRun: () => void;
}

export function OwnPolicyView({ session, failure, onRun }: Props) {
  const code = session.code.value;
  const error = session.race.isStale(session.raceJob.value) ? null : session.race.error.value;
  const kept = session.visit.value?.borrowed
    ? "Changes to this code last until you close the tab."
    : "Your draft is saved in this browser as you type.";
  return (
    <>
      <p>
        Write <code>choose</code> and <code>update</code> for one run. The same class works in a script: see{" "}
        <a href={siteUrl("guides/own-policy.html")}>the guide</a>.
      </p>
      <CodeEditor
        code={code}
        faultyLine={error instanceof Refused ? error.refusal.line : undefined}
        onChange={(text) => session.setCode(text)}
        onRun={onRun}
      />
      <div class="bl-row bl-spread">
        <small class="bl-muted">
          Ctrl+Enter races it. Esc, then Tab, leaves the editor. {session.storageWorks.value && kept}
        </small>
        <span>
          <button
            type="button"
            class="bl-button bl-quiet"
            onClick={() => download("my_policy.py", code, "text/x-python")}
          >
            Save as a file
          </button>
          <button
            type="button"
            class="bl-button bl-quiet"
            disabled={code === catalogue.template}
            onClick={() =>
              confirm("Replace your code with the template?") && session.setCode(catalogue.template)
            }
          >
            Back to the template
          </button>
        </span>
      </div>
      {!session.storageWorks.value && (
        <Notice tone="warning">
          This browser will not store your draft, so save it as a file before you leave.
        </Notice>
      )}
      {failure}
      {session.customIndex.value >= 0 && <RaceView session={session} quiet />}
    </>
  );
}

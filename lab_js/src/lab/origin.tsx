/** Says where the experiment came from, and asks before someone else's code may run. */

import { isCustom } from "../catalogue";
import { Code } from "../components/code";
import { Notice } from "../components/notice";
import { loadSettings } from "../state/drafts";
import type { Session } from "./session";

interface Props {
  session: Session;
  onAgree: () => void;
}

function Consent({ session, onAgree }: Props) {
  const { policies } = session.experiment.value;
  function agree() {
    session.agreed.value = true;
    onAgree();
  }
  return (
    <Notice tone="warning">
      <p>
        <strong>This experiment carries Python code, which has not run.</strong> Read it first, and run it
        only if you trust it: it could read any log that you open in this page.
      </p>
      {[...policies.filter(isCustom).entries()].map(([index, { code = "" }]) => (
        <Code key={index} label={`Code ${index + 1} in this experiment`} text={code} />
      ))}
      <div class="bl-row">
        <button type="button" class="bl-button" onClick={agree}>
          I trust this code: run it
        </button>
        <button
          type="button"
          class="bl-button"
          onClick={() => session.edit({ policies: policies.filter((policy) => !isCustom(policy)) })}
        >
          Leave the code out
        </button>
      </div>
    </Notice>
  );
}

export function Origin({ session, onAgree }: Props) {
  const visit = session.visit.value;
  const problem = session.linkProblem.value;
  return (
    <>
      {problem && <Notice tone="error">{problem}</Notice>}
      {session.needsConsent.value && <Consent session={session} onAgree={onAgree} />}
      {visit && (visit.borrowed || loadSettings()) && (
        <p class="bl-row bl-muted">
          Opened from a {visit.link ? "link" : "file"}. Your own draft is kept apart.
          <button type="button" class="bl-button bl-quiet" onClick={session.openDraft}>
            Back to my draft
          </button>
          <button
            type="button"
            class="bl-button bl-quiet"
            disabled={session.needsConsent.value}
            onClick={session.keepAsDraft}
          >
            Replace my draft with this
          </button>
        </p>
      )}
    </>
  );
}

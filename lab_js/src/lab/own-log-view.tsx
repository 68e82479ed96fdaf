import { OwnLog } from "../own-log";
import type { Session } from "./session";

interface Props {
  session: Session;
  /** It is hidden and not removed, so that it keeps its file. */
  hidden: boolean;
  onRun: () => void;
}

export function OwnLogView({ session, hidden, onRun }: Props) {
  const { source } = session.experiment.value;
  const held = session.ownLog.value?.source;
  return (
    <div class="bl-stack" hidden={hidden}>
      <OwnLog
        source={source.kind === "file" && source.path ? source : (held ?? null)}
        onChange={session.takeOwnLog}
      />
      {held && (
        <p>
          <button
            type="button"
            class="bl-button bl-primary"
            onClick={() => {
              session.setSource(held);
              onRun();
            }}
          >
            Race on this log
          </button>
        </p>
      )}
    </div>
  );
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Runner } from "../state/runner";
import { Notice } from "./notice";

interface Props {
  runner: Runner;
  stale?: boolean;
  /** Shown until there is something to draw. */
  invitation: ComponentChildren;
  /** The result, or something falsy while there is none. */
  children: ComponentChildren;
}

/** Where a result appears. It keeps its height between runs, so that the page does not jump. */
export function Stage({ runner, stale = false, invitation, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  const phase = runner.phase.value;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (runner.phase.peek() === "done") height.current = entry?.contentRect.height ?? 0;
    });
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, [runner]);
  const held = phase === "busy" ? height.current : 0;
  return (
    <div ref={box} class="bl-stack" style={{ minHeight: `${held}px` }} aria-busy={phase === "busy"}>
      {children && stale && (
        <Notice tone="warning">These results are for earlier settings. Run again to update them.</Notice>
      )}
      {children && !stale && phase === "stopped" && (
        <Notice tone="warning">Stopped early, so these results are incomplete.</Notice>
      )}
      {children ? (
        <div class="bl-stack" data-stale={String(stale)}>
          {children}
        </div>
      ) : held ? (
        <div class="bl-waiting" />
      ) : (
        invitation
      )}
    </div>
  );
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  /** Opens the fold when it turns true. The visitor may close it again. */
  reveal?: boolean;
  children: ComponentChildren;
}

export function Fold({ summary, reveal, children }: Props) {
  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (reveal && details.current) details.current.open = true;
  }, [reveal]);
  return (
    <details ref={details} class="bl-fold">
      <summary>{summary}</summary>
      <div class="bl-stack">{children}</div>
    </details>
  );
}

import { useEffect, useState } from "preact/hooks";
import type { Calls } from "../contract";
import { call } from "../runtime";

interface Answer<Value> {
  value?: Value;
  error?: Error;
}

/** The answer to one call, asked again whenever the request changes. Null asks nothing. */
export function useCall<Name extends keyof Calls>(
  name: Name,
  request: Calls[Name]["request"] | null,
): Answer<Calls[Name]["response"]> & { retry: () => void } {
  const [attempt, setAttempt] = useState(0);
  const key = JSON.stringify([name, request, attempt]);
  const [answer, setAnswer] = useState<Answer<Calls[Name]["response"]> & { key?: string }>({});
  useEffect(() => {
    if (!request) return;
    const controller = new AbortController();
    call(name, request, { signal: controller.signal }).then(
      (value) => controller.signal.aborted || setAnswer({ key, value }),
      (error) => controller.signal.aborted || setAnswer({ key, error }),
    );
    return () => controller.abort();
  }, [key]);
  return { ...(answer.key === key && answer), retry: () => setAttempt(attempt + 1) };
}

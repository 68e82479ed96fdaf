import type { Calls, Job, Jobs } from "../contract";

export { Refused, RuntimeFailure } from "./errors";

export interface Loading {
  stage: "idle" | "downloading" | "starting" | "ready";
  /** Of the whole wait, from 0 to 1. */
  fraction: number;
}

export interface JobOptions<Result> {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
  onResult?: (partial: Result) => void;
}

export declare const supported: boolean;
export declare function call<Name extends keyof Calls>(
  name: Name,
  request: Calls[Name]["request"],
  options?: { signal?: AbortSignal },
): Promise<Calls[Name]["response"]>;
export declare function runJob<J extends Job>(
  job: J,
  options?: JobOptions<Jobs[J["kind"]]["result"]>,
): Promise<Jobs[J["kind"]]["result"]>;
export declare function putFile(path: string, bytes: Uint8Array): void;
export declare function dropFile(path: string): void;
export declare function onLoading(listener: (loading: Loading) => void): () => void;
export declare function warmUp(): void;
export declare function siteUrl(path: string): string;
export declare function loadScript(name: "editor"): Promise<typeof import("../editor")>;

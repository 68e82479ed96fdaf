/** Python in the page: the only module of the runtime that the rest of the front end imports. */

import { call, dropFile, putFile, warmUp } from "./calls";
import { runJob } from "./jobs";
import { onLoading } from "./loading";

export { loadScript, siteUrl } from "./assets";
export { supported } from "./calls";
export { Refused, RuntimeFailure } from "./errors";
export type { JobOptions } from "./jobs";
export type { Loading } from "./loading";
export { call, dropFile, onLoading, putFile, runJob, warmUp };

// The benchmarks, the tests and the browser's console reach the runtime here.
Object.assign(globalThis, { banditLab: { call, dropFile, onLoading, putFile, runJob, warmUp } });

/** Typesets formulas. Reads a JSON list of `[tex, isDisplay]`, and prints the list of their HTML. */

import { json } from "node:stream/consumers";
import katex from "katex";

const formulas = await json(process.stdin);
try {
  console.log(
    JSON.stringify(formulas.map(([tex, displayMode]) => katex.renderToString(tex, { displayMode }))),
  );
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

// Prints a `check` result that comes from the scan cache.

import type { Context } from "../invocation/command.ts";
import { getFormat } from "../invocation/options.ts";

/** A cached check found no change, so as text it prints only its warnings. */
export function printCachedResult({ args, out, err }: Context, warnings: string, json: (string | Buffer)[]): void {
  if (warnings) err.write(warnings);
  if (getFormat(args) === "json") out.write(json.join(""));
}

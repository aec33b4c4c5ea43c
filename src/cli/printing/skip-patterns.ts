// Describes the `--skip` patterns that are in effect.

import type { Snapshot } from "../../model/snapshot.ts";
import { counted } from "../../output/phrases.ts";
import { safePath } from "../../redact/safe.ts";

/** Returns one row for each pattern of each scope: the pattern, its effect and the scope. */
export function listSkipRows({ scopes }: Snapshot): string[][] {
  return scopes.flatMap(({ scope, coverage }) =>
    (coverage.applied ?? []).map(({ pattern, files }) => [
      safePath(pattern),
      coverage.deep ? `leaves out ${counted(files, "file")}` : "has no effect without --deep",
      `in ${safePath(scope.id)}`,
    ]),
  );
}

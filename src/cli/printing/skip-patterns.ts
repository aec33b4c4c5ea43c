// Describes the `--skip` patterns that are in effect.

import type { Snapshot } from "../../model/snapshot.ts";
import { formatCount } from "../../output/phrases.ts";
import { toSafePath } from "../../redact/safe.ts";

/** Returns one row for each pattern of each scope: the pattern, its effect and the scope. */
export function listSkipRows({ scopes }: Snapshot): string[][] {
  return scopes.flatMap(({ scope, coverage }) =>
    (coverage.appliedSkips ?? []).map(({ pattern, skippedCount }) => [
      toSafePath(pattern),
      coverage.deep ? `leaves out ${formatCount(skippedCount, "file")}` : "has no effect without --deep",
      `in ${toSafePath(scope.id)}`,
    ]),
  );
}

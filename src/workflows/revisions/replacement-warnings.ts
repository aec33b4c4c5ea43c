// Warns about git's replacement refs and grafts. A checkout obeys them, so the scan does too. A push sends the real
// commits, though, and those may differ from the ones that were scanned.

import type { ObjectStore } from "../../machine/git/objects/object-store.ts";
import { findReplacements } from "../../machine/git/replacement-refs.ts";
import { formatCount } from "../../output/phrases.ts";

const RISK = "which can hide a commit from this result";
const REMEDY = "to see the real commits, run this again with GIT_NO_REPLACE_OBJECTS=1";

/** Covers the repository and each of its submodules that has been read. */
export function listReplacementWarnings(objects: ObjectStore): string[] {
  return objects.listOpenedStores().flatMap(({ top }) => {
    const { refs, grafts } = findReplacements(top);
    return [
      ...(refs > 0 ? [`${top} has ${formatCount(refs, "ref")} under refs/replace, ${RISK}; ${REMEDY}`] : []),
      ...(grafts ? [`${top} has grafts, ${RISK}; see ${grafts}`] : []),
    ];
  });
}

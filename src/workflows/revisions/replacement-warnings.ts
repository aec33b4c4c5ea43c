// Warns about git's replacement refs and grafts. A checkout obeys them, so the scan does too. A push sends the real
// commits, though, and those may differ from the ones that were scanned.

import type { Objects } from "../../machine/git/objects/object-store.ts";
import { replacementsIn } from "../../machine/git/replacement-refs.ts";
import { counted } from "../../output/phrases.ts";

const RISK = "which can hide a commit from this result";
const REMEDY = "to see the real commits, run this again with GIT_NO_REPLACE_OBJECTS=1";

/** Covers the repository and each of its submodules that has been read. */
export function listReplacementWarnings(objects: Objects): string[] {
  return objects.withSubmodules().flatMap(({ top }) => {
    const { refs, grafts } = replacementsIn(top);
    return [
      ...(refs > 0 ? [`${top} has ${counted(refs, "ref")} under refs/replace, ${RISK}; ${REMEDY}`] : []),
      ...(grafts ? [`${top} has grafts, ${RISK}; see ${grafts}`] : []),
    ];
  });
}

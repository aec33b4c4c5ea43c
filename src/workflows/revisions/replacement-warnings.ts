// A checkout follows replacement refs and grafts, so they stay on. A push sends the real commits, so the user is warned.
import type { Objects } from "../../machine/git/objects.ts";
import { replacementsIn } from "../../machine/git/replacements.ts";
import { counted } from "../../output/phrases.ts";

const SEE_REAL = "to see the real commits, run this again with GIT_NO_REPLACE_OBJECTS=1";

/** For a repository and each of its submodules that has been read. */
export function replacementWarnings(objects: Objects): string[] {
  return objects.withSubmodules().flatMap(({ top }) => {
    const { refs, grafts } = replacementsIn(top);
    const risk = "which can hide a commit from this answer";
    return [
      ...(refs > 0 ? [`${top} has ${counted(refs, "ref")} under refs/replace, ${risk}; ${SEE_REAL}`] : []),
      ...(grafts ? [`${top} has grafts, ${risk}; see ${grafts}`] : []),
    ];
  });
}

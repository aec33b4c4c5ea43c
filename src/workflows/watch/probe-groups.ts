// Splits the footprint of a look by folder, so that `watch` waits for events there and asks again only about that folder.
import type { Footprint } from "../../cache/cache.ts";
import { isAboutPath, isListing, partsOf } from "../../cache/probes.ts";
import { dirname, isAbsolute } from "../../machine/paths.ts";
import type { Watched } from "../../machine/watchers.ts";
import { memo } from "../../memo.ts";
import type { Stage } from "./rescanner.ts";

/** The questions of one stage about one folder and the names in it. An event has only these asked again. */
export interface Group extends Footprint {
  stage: Stage;
}

export function groupsOf(stage: Stage, { answers, details }: Footprint): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const answered of answers) {
    const [kind, path] = partsOf(answered[0]);
    const owner = `${stage} ${isListing(kind) ? path : dirname(path)}`;
    memo(groups, owner, () => ({ stage, answers: [], details })).answers.push(answered);
  }
  return groups;
}

export function* pathsOf(group: Group | undefined): Iterable<Watched> {
  for (const [question] of group?.answers ?? []) {
    const [kind, path] = partsOf(question);
    if (isAboutPath(kind) && isAbsolute(path)) yield { path, isListed: isListing(kind) };
  }
}

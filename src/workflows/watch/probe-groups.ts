// Groups the probes of a rescan by folder, so that a file event in one folder repeats only that folder's probes.

import type { Footprint } from "../../cache/cache.ts";
import { isAboutPath, isListing, partsOf } from "../../cache/probes.ts";
import { dirname, isAbsolute } from "../../machine/paths.ts";
import type { Watched } from "../../machine/watchers.ts";
import { memo } from "../../memo.ts";
import type { Stage } from "./rescanner.ts";

/** The probes that one stage made of one folder and the files directly in it. */
export interface ProbeGroup extends Footprint {
  stage: Stage;
}

/** Returns the groups by id. An id is the stage and the folder, as in `scan /home/dev/.claude`. */
export function groupProbesByFolder(stage: Stage, { answers, details }: Footprint): Map<string, ProbeGroup> {
  const groups = new Map<string, ProbeGroup>();
  for (const probeWithResult of answers) {
    const [kind, path] = partsOf(probeWithResult[0]);
    const id = `${stage} ${isListing(kind) ? path : dirname(path)}`;
    memo(groups, id, () => ({ stage, answers: [], details })).answers.push(probeWithResult);
  }
  return groups;
}

export function* listWatchedPaths(group: ProbeGroup | undefined): Iterable<Watched> {
  for (const [probe] of group?.answers ?? []) {
    const [kind, path] = partsOf(probe);
    if (isAboutPath(kind) && isAbsolute(path)) yield { path, isListed: isListing(kind) };
  }
}

/** Compares the probes of two groups, and ignores their results. */
export function haveSameProbes(first: ProbeGroup | undefined, second: ProbeGroup | undefined): boolean {
  const joinProbes = (group: ProbeGroup | undefined) => group?.answers.map(([probe]) => probe).join();
  return joinProbes(first) === joinProbes(second);
}

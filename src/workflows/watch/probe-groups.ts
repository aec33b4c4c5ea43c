// Groups the probes of a rescan by folder, so that a file event in one folder repeats only that folder's probes.

import type { ProbeSet } from "../../cache/cache.ts";
import { isListingProbe, isPathProbe, parseProbe } from "../../cache/probes.ts";
import { dirname, isAbsolute } from "../../machine/paths.ts";
import type { WatchedPath } from "../../machine/watchers.ts";
import { memo } from "../../memo.ts";
import type { Stage } from "./rescanner.ts";

/** The probes that one stage made of one folder and the files directly in it. */
export interface ProbeGroup extends ProbeSet {
  stage: Stage;
}

/** Returns the groups by id. An id is the stage and the folder, as in `scan /home/dev/.claude`. */
export function groupProbesByFolder(stage: Stage, { results, details }: ProbeSet): Map<string, ProbeGroup> {
  const groups = new Map<string, ProbeGroup>();
  for (const probeWithResult of results) {
    const [kind, path] = parseProbe(probeWithResult[0]);
    const id = `${stage} ${isListingProbe(kind) ? path : dirname(path)}`;
    memo(groups, id, () => ({ stage, results: [], details })).results.push(probeWithResult);
  }
  return groups;
}

export function* listWatchedPaths(group: ProbeGroup | undefined): Iterable<WatchedPath> {
  for (const [probe] of group?.results ?? []) {
    const [kind, path] = parseProbe(probe);
    if (isPathProbe(kind) && isAbsolute(path)) yield { path, isListed: isListingProbe(kind) };
  }
}

/** Compares the probes of two groups, and ignores their results. */
export function haveSameProbes(first: ProbeGroup | undefined, second: ProbeGroup | undefined): boolean {
  const joinProbes = (group: ProbeGroup | undefined) => group?.results.map(([probe]) => probe).join();
  return joinProbes(first) === joinProbes(second);
}

// The last step of a scan: removes duplicate entries, sorts the rest, and records what each scope's scan covered.

import { SCANNER_VERSION } from "../model/scanner-version.ts";
import type { Gap, ScannedScope, ScannedSnapshot } from "../model/snapshot.ts";
import { compareEntries } from "./entries/order.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { FindingWithEntry } from "./entries/to-entry.ts";

/** `scans` must list the user's scopes before the folders, because each folder records their gaps. */
export function buildSnapshot(scans: Iterable<ScopeScan>): ScannedSnapshot {
  const scopes: ScannedScope[] = [];
  const gapIdsInUserScopes: string[] = [];
  for (const { scope, deep, skips, found, foldersOwnedElsewhere, scriptsOwnedElsewhere } of scans) {
    const distinct = removeDuplicates(found);
    const gaps = distinct.filter(({ finding }) => finding.hides).map(toGap);
    if (scope.kind !== "folder") for (const { id, hides } of gaps) if (hides === "file") gapIdsInUserScopes.push(id);
    const userGapIds = scope.kind === "folder" && gapIdsInUserScopes.length > 0 ? gapIdsInUserScopes : undefined;
    scopes.push({
      scope,
      entries: distinct.map(({ entry }) => entry).sort(compareEntries),
      coverage: {
        deep,
        scannerVersion: SCANNER_VERSION,
        gaps,
        userGapIds,
        foldersOwnedElsewhere,
        scriptsOwnedElsewhere,
        ...(skips.length > 0 && { skip: skips.map(({ pattern }) => pattern), appliedSkips: skips }),
      },
    });
  }
  return { scopes };
}

function toGap({ finding: { hides, unaffectedEvents }, entry: { id, source, reachedBy = [] } }: FindingWithEntry): Gap {
  if (hides === "file") return { id, hides, source, exceptEvents: unaffectedEvents };
  return hides === "reach" ? { id, hides, hooks: reachedBy.map((hook) => hook.id) } : { id, hides: "nothing" };
}

/**
 * A file may be read in several passes: in two encodings, or through two locations. An entry is kept as many times as
 * the pass that found it most often. So two passes add no duplicates, but a hook written twice is still two entries.
 */
function removeDuplicates(found: FindingWithEntry[]): FindingWithEntry[] {
  if (new Set(found.map(({ entry }) => entry.id)).size === found.length) return found;
  const counts = new Map<string, number>();
  return found.filter(({ finding, entry: { id } }) => {
    const { pass } = finding.file;
    const key = `${id} ${pass}`;
    const countInPass = pass === undefined ? 1 : (counts.get(key) ?? 0) + 1;
    counts.set(key, countInPass);
    return countInPass > (counts.get(id) ?? 0) && counts.set(id, countInPass);
  });
}

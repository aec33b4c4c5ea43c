// The last step of a scan: removes duplicate entries, sorts the rest, and records what each scope's scan covered.

import { SCANNER_VERSION } from "../model/scanner-version.ts";
import type { Gap, ScannedScope, ScannedSnapshot } from "../model/snapshot.ts";
import { compareEntries } from "./entries/order.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { FindingWithEntry } from "./entries/to-entry.ts";

/** `scans` must list the user's scopes before the folders, because each folder records their gaps. */
export function snapshotOf(scans: Iterable<ScopeScan>): ScannedSnapshot {
  const scopes: ScannedScope[] = [];
  const ofUsers: string[] = [];
  for (const { scope, deep, skips, found, foldersOwnedElsewhere, scriptsOwnedElsewhere } of scans) {
    const live = withoutRepeats(found);
    const gaps = live.filter(({ finding }) => finding.hides).map(gapOf);
    if (scope.kind !== "folder") for (const { id, hides } of gaps) if (hides === "file") ofUsers.push(id);
    const usersGaps = scope.kind === "folder" && ofUsers.length > 0 ? ofUsers : undefined;
    scopes.push({
      scope,
      entries: live.map(({ entry }) => entry).sort(compareEntries),
      coverage: {
        deep,
        scanner: SCANNER_VERSION,
        gaps,
        usersGaps,
        foldersOwnedElsewhere,
        scriptsOwnedElsewhere,
        ...(skips.length > 0 && { skip: skips.map(({ pattern }) => pattern), applied: skips }),
      },
    });
  }
  return { scopes };
}

function gapOf({ finding: { hides, spares }, entry: { id, source, reachedBy = [] } }: FindingWithEntry): Gap {
  if (hides === "file") return { id, hides, source, spares };
  return hides === "reach" ? { id, hides, hooks: reachedBy.map((hook) => hook.id) } : { id, hides: "nothing" };
}

/**
 * A file may be read in several passes: in two encodings, or through two locations. An entry is kept as many times as
 * the pass that found it most often. So two passes add no duplicates, but a hook written twice is still two entries.
 */
function withoutRepeats(sealed: FindingWithEntry[]): FindingWithEntry[] {
  if (new Set(sealed.map(({ entry }) => entry.id)).size === sealed.length) return sealed;
  const counts = new Map<string, number>();
  return sealed.filter(({ finding, entry: { id } }) => {
    const { pass } = finding.file;
    const key = `${id} ${pass}`;
    const inPass = pass === undefined ? 1 : (counts.get(key) ?? 0) + 1;
    counts.set(key, inPass);
    return inPass > (counts.get(id) ?? 0) && counts.set(id, inPass);
  });
}

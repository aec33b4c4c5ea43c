// Ranks changes by risk. The code for that is loaded on demand, so that a check with no changes does without it.

import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { Assessor } from "../../rank/assessor.ts";
import { listEntries } from "../../scan/entries/order.ts";
import type { Scan } from "../../scan/scan.ts";

export async function loadAssessor(scan: Scan): Promise<Assessor> {
  return (await import("../../rank/assessor.ts")).createAssessor(scan);
}

/** Returns copies of the changes with their `assessment`. */
export async function rankChanges(changes: Change[], before: Snapshot | Scan, scan: Scan): Promise<Change[]> {
  return changes.length > 0 ? (await loadAssessor(scan)).rankChanges(changes, before) : changes;
}

/** Returns a test for the entries that have no summary in the baseline. Making one takes the entry's raw finding. */
export function createNeedsSummaryTest(baseline: Snapshot | undefined): (entry: Entry) => boolean {
  const hasSummary = (entry: Entry): boolean => (entry.files ?? [entry]).every(({ summary }) => summary);
  const ids = new Set(baseline && listEntries(baseline).flatMap((entry) => (hasSummary(entry) ? [entry.id] : [])));
  return ({ id }) => !ids.has(id);
}

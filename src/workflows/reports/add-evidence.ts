// Adds evidence to changes: the text that differs, a patch, and the commits or plugin versions behind them.

import { isAllInLines } from "../../compare/differences.ts";
import type { Before, Wanted } from "../../evidence/evidence.ts";
import type { Change } from "../../model/change.ts";
import type { Scan } from "../../scan/scan.ts";

export type EvidenceOptions = Wanted;

/** Returns the same array if none of the changes needs evidence. */
export async function addEvidence(
  changes: Change[],
  before: Before,
  scan: Scan,
  options: EvidenceOptions,
): Promise<Change[]> {
  if (!changes.some((change) => options.patch || options.firstLine || !isAllInLines(change))) return changes;
  // The evidence code imports the whole analysis, which a default scan does not need otherwise.
  const { evidenceFinder } = await import("../../evidence/evidence.ts");
  return changes.map(await evidenceFinder(before, scan, options));
}

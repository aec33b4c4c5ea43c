// Adds evidence to changes: the text that differs, a patch, and the commits or plugin versions behind them.

import { isFullyShownByLines } from "../../compare/differences.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import type { OldSide } from "../../evidence/file-history.ts";
import type { Change } from "../../model/change.ts";
import type { Scan } from "../../scan/scan.ts";

/** Returns the same array if none of the changes needs evidence. */
export async function addEvidence(
  changes: Change[],
  before: OldSide,
  scan: Scan,
  options: EvidenceOptions,
): Promise<Change[]> {
  const needsEvidence = (change: Change): boolean =>
    options.patch ||
    options.firstLine ||
    (options.overview && change.entry.type === "script") ||
    !isFullyShownByLines(change);
  if (!changes.some(needsEvidence)) return changes;
  // The evidence code imports the whole analysis, which a default scan does not need otherwise.
  const { createEvidenceFinder } = await import("../../evidence/evidence.ts");
  return changes.map(await createEvidenceFinder(changes, before, scan, options));
}

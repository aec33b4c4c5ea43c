// Finds the changes of high risk that a new `--skip` pattern would hide before any alarm has shown them.
import { findCoveredChanges } from "../../compare/change-ids.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import { isHighRisk } from "../../output/signals.ts";
import { listEntries } from "../../scan/entries/order.ts";
import type { Scan } from "../../scan/scan.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { rankChanges } from "../reports/rank.ts";
import { type ScanObserver, type ScanRequest, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { createPendingChangeFinder } from "./pending-changes.ts";

/** Scans again without the new patterns. `skipped` is the scan with them. The changes have their digests masked. */
export async function findSkippedHighRisk(
  host: Host,
  request: ScanRequest & { baseline: Baseline },
  { skipped, shownIds }: { skipped: Scan; shownIds: string[] },
  observer: ScanObserver,
): Promise<Change[]> {
  const { baseline } = request;
  const scopes = { ...request.scopes, skip: [] };
  const scanned = await scanSelectedScopes(host, { ...request, scopes, keepsFinding: () => true }, observer);
  const { before, diffs, selected } = createPendingChangeFinder(host, scanned, { scopes, baseline })(baseline);
  const stillWatched = new Set(listEntries(skipped).map(({ id }) => id));
  const shown = findCoveredChanges(shownIds, diffs);
  const hidden = selected.filter((change) => change.now && !stillWatched.has(change.now.id) && !shown.has(change));
  const ranked = await rankChanges(hidden, before, scanned.scan);
  return ranked.filter(isHighRisk).map(createDigestMasker(host, [scanned.scan]).maskChange);
}

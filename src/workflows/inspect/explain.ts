// The `explain` workflow, which scans in full detail and looks up who accepted each entry.

import { UserError } from "../../machine/errors.ts";
import type { Acceptance, ScannedEntry } from "../../model/entry.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { loadBaseline } from "../../store/store.ts";
import { compareToBaseline } from "../baseline/compare-to-baseline.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { createUnderFilter } from "../scopes/under-filter.ts";

export interface ExplainOptions {
  scopes: ScopeOptions;
  /** Explain only the entries with these ids. An empty list means no such limit. */
  ids: readonly string[];
}

/** All the entries and ids here have their digests masked. */
export interface ExplainResult {
  all: ScannedEntry[];
  selected: ScannedEntry[];
  /** Has the id of each entry that matches the baseline. */
  acceptances: Map<string, Acceptance | undefined>;
  isDeep: boolean;
}

export async function explainEntries(
  host: Host,
  { scopes, ids }: ExplainOptions,
  observer: ScanObserver,
): Promise<ExplainResult> {
  const baseline = loadBaseline(host.dataDirectory());
  const { scan } = await scanSelectedScopes(host, { scopes, baseline, explain: true }, observer);
  const { maskEntry, listIds } = createDigestMasker(host, [scan]);
  const entries = listEntries(scan);
  const unknown = ids.find((id) => !entries.some((entry) => listIds(entry).includes(id)));
  if (unknown)
    throw new UserError(
      `no entry has the id ${unknown}: it has changed or been removed, or it needs other folders or --deep`,
    );
  const unchanged = baseline ? compareToBaseline(host, scan, baseline).diffs.flatMap((diff) => diff.unchanged) : [];
  const { includesEntry } = createUnderFilter(host.machine, scopes.under, [scan]);
  const hasRequestedId = (entry: ScannedEntry): boolean =>
    ids.length === 0 || listIds(entry).some((id) => ids.includes(id));
  return {
    all: entries.map(maskEntry),
    selected: entries.filter(includesEntry).filter(hasRequestedId).map(maskEntry),
    acceptances: new Map(unchanged.map(([old, now]) => [maskEntry(now).id, old.accepted])),
    isDeep: scan.scopes.some(({ coverage }) => coverage.deep),
  };
}

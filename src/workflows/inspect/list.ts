// The `list` workflow, which reports every entry, accepted or not.

import { createReport, type Report } from "../../output/report.ts";
import { toSafePath } from "../../redact/safe.ts";
import { loadBaseline } from "../../store/store.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { createUnderFilter } from "../scopes/under-filter.ts";

export interface ListResult {
  report: Report;
  filesRead: number;
  missingFolders: string[];
}

export async function runList(host: Host, scopes: ScopeOptions, observer: ScanObserver): Promise<ListResult> {
  const baseline = loadBaseline(host.dataDirectory());
  const { scan, selection } = await scanSelectedScopes(host, { scopes, baseline }, observer);
  const { includesEntry } = createUnderFilter(host.machine, scopes.under, [scan]);
  const unfiltered = createReport("listed", scan);
  const report = createDigestMasker(host, [scan]).maskReport({
    ...unfiltered,
    entries: unfiltered.entries.filter(includesEntry),
    unsearched: selection.unsearched?.map(({ folder }) => toSafePath(folder)),
  });
  return { report, filesRead: scan.filesRead, missingFolders: selection.missing };
}

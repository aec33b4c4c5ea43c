// The `audit` workflow, which ranks every entry as if it were new. It neither reads the baseline nor stores anything.

import { describePartlyFollowed } from "../../output/phrases.ts";
import { createReport, type Report } from "../../output/report.ts";
import { sortByRisk } from "../../output/signals.ts";
import { toSafePath } from "../../redact/safe.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { listUnreadFiles, type Unread } from "../../scan/unread.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { redactMessage } from "../reports/messages.ts";
import { loadAssessor } from "../reports/rank.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, type ScanRequest, scanSelectedScopes } from "../scopes/scan-scopes.ts";

export type AuditOptions = Pick<ScopeOptions, "folders" | "recursive">;

export interface AuditResult {
  /** Each of the entries has its `assessment`, and they are sorted with the highest risk first. */
  report: Report;
  unread: Unread[];
  filesRead: number;
}

export async function runAudit(host: Host, options: AuditOptions, observer: ScanObserver): Promise<AuditResult> {
  const request: ScanRequest = { scopes: options, baseline: undefined, isExhaustive: true, keepsFinding: () => true };
  const { scan, selection } = await scanSelectedScopes(host, request, observer);
  const assessor = await loadAssessor(scan);
  const entries = listEntries(scan);
  for (const entry of entries) entry.assessment = assessor.assessEntry(entry);

  const unread = [
    ...(selection.unsearched ?? []).map(({ folder, cause }) => ({
      source: toSafePath(folder),
      cause: redactMessage(cause),
    })),
    ...entries.flatMap((entry) => listUnreadFiles(entry, entry.assessment, scan)),
  ];
  const report = createDigestMasker(host, [scan]).maskReport({
    ...createReport("listed", scan),
    entries: sortByRisk(entries),
    unsearched: [...new Set(unread.map(({ source }) => source))],
    partlyFollowed: describePartlyFollowed(entries).map(redactMessage),
  });
  return { report, unread, filesRead: scan.filesRead };
}

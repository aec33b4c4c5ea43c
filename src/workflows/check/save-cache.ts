// Saves the result of a quiet `check` in the scan cache, with the probes that the check made.

import { type CacheAddress, MAX_CACHED_REPORT_BYTES, saveScanCache } from "../../cache/cache-file.ts";
import type { RecordedProbes } from "../../cache/recorder.ts";
import { redactProbes } from "../../cache/redact-probes.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { formatJsonReport } from "../../output/json.ts";
import type { Report, ReportProducer } from "../../output/report.ts";
import { listLocationNames } from "../../scan/scan.ts";

export interface CheckToCache {
  probes: RecordedProbes;
  report: Report;
  reportProducer: ReportProducer;
  /** The length of the report as JSON. */
  reportLength: number;
  /** Whether a cache hit will print the stored report as its JSON output. */
  printsJson: boolean;
  /** The folders that must still be in folders.json for a cache hit to be valid. */
  checkedFolders: string[];
  /** The warnings that were printed, which a cache hit prints again. */
  warnings: string;
}

/** Saves nothing unless the check found no change and a cache hit would print exactly the same output. */
export async function saveCheckToCache(
  machine: LocalMachine,
  location: CacheAddress,
  check: CheckToCache,
): Promise<void> {
  const { probes, report, warnings } = check;
  // The stored report differs from the printed one: it omits the entries' facts, and its status counts pending scopes.
  const printsOtherJson = check.printsJson && (report.pending || report.entries.some(({ facts }) => facts));
  if (
    report.status !== "match" ||
    probes.isUnreliable ||
    printsOtherJson ||
    check.reportLength > MAX_CACHED_REPORT_BYTES
  )
    return;
  const storableProbes = redactProbes(probes, machine, await listLocationNames(report.deep));
  if (!storableProbes) return;
  const json = formatJsonReport(report, check.reportProducer, true);
  saveScanCache(location, { probes: storableProbes, checkedFolders: check.checkedFolders, warnings }, json);
}

// Saves the result of a quiet `check` in the scan cache, with the probes that the check made.

import { LARGEST_REPORT, type Place, saveFootprint } from "../../cache/cache-file.ts";
import type { Recorded } from "../../cache/recorder.ts";
import { storable } from "../../cache/redact-probes.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { reportJson } from "../../output/json.ts";
import type { Maker, Report } from "../../output/report.ts";
import { locationNames } from "../../scan/scan.ts";

export interface CheckToCache {
  probes: Recorded;
  report: Report;
  reportMaker: Maker;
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
export async function saveCheckToCache(machine: LocalMachine, location: Place, check: CheckToCache): Promise<void> {
  const { probes, report, warnings } = check;
  // The stored report differs from the printed one: it omits the entries' facts, and its status counts pending scopes.
  const printsOtherJson = check.printsJson && (report.pending || report.entries.some(({ facts }) => facts));
  if (report.status !== "match" || probes.isUnreliable || printsOtherJson || check.reportLength > LARGEST_REPORT)
    return;
  const footprint = storable(probes, machine, await locationNames(report.deep));
  if (!footprint) return;
  const json = reportJson(report, check.reportMaker, true);
  saveFootprint(location, { footprint, listed: check.checkedFolders, warnings }, json);
}

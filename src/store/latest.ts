// Reads and writes latest.json, the report of the last `check`.

import { disk } from "../machine/disk.ts";
import { describeSystemError, UserError } from "../machine/errors.ts";
import { join } from "../machine/paths.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { readDataFile, truncateQuietly, writeAtomically } from "./data-files.ts";
import { isJsonObject } from "./json-object.ts";

function latestPath(directory: string): string {
  return join(directory, "latest.json");
}

/** Returns a warning if the file cannot be written. The outcome of the check does not depend on this file. */
export function saveLatestReport(directory: string, json: Iterable<string | Buffer>): string | undefined {
  try {
    writeAtomically(latestPath(directory), json);
    return undefined;
  } catch (error) {
    // The old report must not be mistaken for this run's. Emptying the file works on a full disk, and unlike deleting
    // it, leaves evidence that there has been a run.
    truncateQuietly(latestPath(directory));
    return `cannot write ${latestPath(directory)}: ${describeSystemError(error)}; report will not show this run`;
  }
}

/** Returns the text of a cached report in pieces, with `generatedAt` set to the current time. */
export function updateReportTime(report: Buffer): (string | Buffer)[] {
  const label = '"generatedAt": "';
  const start = report.indexOf(label) + label.length;
  return [report.subarray(0, start), new Date().toISOString(), report.subarray(report.indexOf('"', start))];
}

export function loadLatestReport(directory: string): Record<string, unknown> | undefined {
  const bytes = readDataFile(latestPath(directory));
  if (!bytes) return undefined;
  try {
    const report: unknown = JSON.parse(decodeAllWays(bytes)[0]);
    if (isJsonObject(report) && typeof report.status === "string" && Array.isArray(report.entries)) return report;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  throw new UserError(`${latestPath(directory)} holds no report; run check to write it again`);
}

/** Whether latest.json comes from a run that had a baseline. A damaged or emptied file counts as one that does. */
export function hasReportWithBaseline(directory: string): boolean {
  try {
    const latest = loadLatestReport(directory);
    return latest !== undefined && latest.hadBaseline !== false;
  } catch (error) {
    if (error instanceof UserError) return disk.kind(latestPath(directory)) === "file";
    throw error;
  }
}

// latest.json on disk: the last check's report.

import { disk } from "../machine/disk.ts";
import { causeOf, UserError } from "../machine/errors.ts";
import { join } from "../machine/paths.ts";
import { decodings } from "../parsers/decode.ts";
import { empty, readWhole, writeWhole } from "./data-files.ts";
import { isObject } from "./shapes.ts";

function latestPath(directory: string): string {
  return join(directory, "latest.json");
}

/** Gives a warning when it cannot: the answer itself does not depend on this file. */
export function saveLatest(directory: string, json: Iterable<string | Buffer>): string | undefined {
  try {
    writeWhole(latestPath(directory), json);
    return undefined;
  } catch (error) {
    // An old report must not pass for this run's. Emptying it needs no free space, and still shows that it existed.
    empty(latestPath(directory));
    return `cannot write ${latestPath(directory)}: ${causeOf(error)}; report will not show this run`;
  }
}

/** The text of an earlier report, as this run's. */
export function redated(report: Buffer): (string | Buffer)[] {
  const label = '"generatedAt": "';
  const start = report.indexOf(label) + label.length;
  return [report.subarray(0, start), new Date().toISOString(), report.subarray(report.indexOf('"', start))];
}

export function loadLatest(directory: string): Record<string, unknown> | undefined {
  const bytes = readWhole(latestPath(directory));
  if (!bytes) return undefined;
  try {
    const report: unknown = JSON.parse(decodings(bytes)[0]);
    if (isObject(report) && typeof report.status === "string" && Array.isArray(report.entries)) return report;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  throw new UserError(`${latestPath(directory)} holds no report; run check to write it again`);
}

/** Whether there is a report from a run that had a baseline. */
export function latestShowsBaseline(directory: string): boolean {
  try {
    const latest = loadLatest(directory);
    return latest !== undefined && latest.hadBaseline !== false;
  } catch (error) {
    if (error instanceof UserError) return disk.kind(latestPath(directory)) === "file";
    throw error;
  }
}

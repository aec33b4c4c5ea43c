// The footprint's part in a `check` that scans: it records the run, and keeps it for the next if it found a match.

import { recorderOn } from "../../cache/recorder.ts";
import { storable } from "../../cache/redact-probes.ts";
import { LARGEST_REPORT, type Place, saveFootprint } from "../../cache/store.ts";
import { formatOf } from "../../cli/invocation/arguments.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { makerOf } from "../../cli/printing/reports.ts";
import { reportJson } from "../../output/json.ts";
import type { Report } from "../../output/report.ts";
import { locationNames } from "../../scan/scan.ts";

export interface Recording {
  /** The context to scan in. */
  context: Context;
  /** Ends the recording. `size` is that of the report, and `listed` are the folders that folders.json must have. */
  finish(report: Report, size: number, listed: string[]): Promise<void>;
}

export function recordingFor(outer: Context, place: Place): Recording {
  const { args, err } = outer;
  const { machine, stop } = recorderOn(outer.machine);
  let warnings = "";
  const write = (text: string): void => {
    // Progress output has no newline at its end, and is not stored.
    if (text.endsWith("\n")) warnings += text;
    err.write(text);
  };
  return {
    context: { ...outer, machine, err: { ...err, write } },
    async finish(report, size, listed) {
      const recorded = stop();
      // A footprint holds the stored report, which lacks the entries' facts and has another status while a scope is pending.
      const differs = formatOf(args) === "json" && (report.pending || report.entries.some(({ facts }) => facts));
      if (report.status !== "match" || recorded.isUnreliable || differs || size > LARGEST_REPORT) return;
      const footprint = storable(recorded, outer.machine, await locationNames(report.deep));
      if (footprint) saveFootprint(place, { footprint, listed, warnings }, reportJson(report, makerOf(outer), true));
    },
  };
}

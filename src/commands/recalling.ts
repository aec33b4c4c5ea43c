// The footprint's part in a `check` that scans: the folders that are carried over, and what is kept for the next run.

import { safePath } from "../entries/safe.ts";
import { locationNames } from "../entries/scan.ts";
import { isOfUse } from "../footprint/footprint.ts";
import { recorderOn } from "../footprint/recorder.ts";
import { LARGEST_REPORT, saveFootprint } from "../footprint/store.ts";
import { veiled } from "../footprint/veil.ts";
import { USER } from "../machine/recording.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { reportJson } from "../output/json.ts";
import type { Published, Report } from "../output/report.ts";
import { formatOf } from "./arguments.ts";
import type { Start } from "./check.ts";
import type { Context } from "./command.ts";
import { makerOf } from "./printing.ts";

/** Past this, a search below a root costs more than all that its footprint would spare. */
const MOST_IN_SELECTION = 10_000;

export interface Recall {
  /** The context to scan in. */
  context: Context;
  /** Ends the recording. Gives what the folders that were left out add to the report, and to the folders to list. */
  finish(): { rest: Partial<Report>; listed: string[] };
  /** For a match. `size` is that of its report. */
  keep(scan: Snapshot, report: Report, listed: string[], size: number): Promise<void>;
}

export function recall(outer: Context, start: Start): Recall | undefined {
  const { place } = start;
  if (!place) return undefined;
  const { args, err } = outer;
  // Approvals are counted over all the scopes.
  const isReusing =
    start.earlier && !args.flags.has("--approved") && isOfUse(start.earlier.footprint, start.earlier.holds);
  const earlier = isReusing ? start.earlier : undefined;
  const { machine, reused, stop, footprint } = recorderOn(outer.machine, {
    earlier,
    mostInSelection: MOST_IN_SELECTION,
  });
  let hasWarned = false;
  const write = (text: string): void => {
    // Progress ends no line.
    hasWarned ||= text.endsWith("\n");
    err.write(text);
  };
  return {
    context: { ...outer, machine, err: { ...err, write } },
    finish() {
      stop();
      if (!earlier || reused.size === 0) return { rest: {}, listed: [] };
      const { deep, scopes, entries }: Report & { entries: Published[] } = JSON.parse(earlier.report.toString());
      const names = new Set([...reused.keys()].map(safePath));
      return {
        rest: { deep, scopes, carried: entries.filter(({ scope }) => names.has(scope)) },
        listed: earlier.listed.filter((folder) => reused.has(folder)),
      };
    },
    async keep(scan, report, listed, size) {
      // A folder's entries are found again by its name as it is printed.
      if (size > LARGEST_REPORT || new Set(report.scopes).size < report.scopes.length) return;
      // What is printed and never stored has to be worked out each time: a warning, and in JSON an entry's facts.
      const told =
        formatOf(args) === "json" ? scan.scopes.filter(({ entries }) => entries.some(({ facts }) => facts)) : [];
      const unstored = new Set(told.map(({ scope }) => (scope.kind === "folder" ? scope.id : USER)));
      const recorded = footprint();
      for (const print of [recorded.user, ...recorded.folders]) print.isDoubtful ||= unstored.has(print.id);
      recorded.selection.isDoubtful ||= hasWarned;
      const stored = veiled(recorded, outer.machine, await locationNames(report.deep));
      const sound = new Set(stored.folders.flatMap(({ id, isDoubtful }) => (isDoubtful ? [] : id)));
      if (stored.user.isDoubtful || (sound.size === 0 && stored.folders.length > 0)) return;
      const kept = { footprint: stored, listed: listed.filter((folder) => sound.has(folder)) };
      saveFootprint(place, kept, reportJson(report, makerOf(outer), true));
    },
  };
}

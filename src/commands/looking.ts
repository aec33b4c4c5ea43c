// One look of `watch`: chooses the scopes, scans them, and tells how the changes differ from those of the look before.

import { loadChecked } from "../baseline/checked.ts";
import { baselinePath, readWhole } from "../baseline/data-files.ts";
import { addToJournal } from "../baseline/journal.ts";
import { baselineIn } from "../baseline/store.ts";
import { emptyBaseline } from "../baseline/take-in.ts";
import { safe } from "../entries/safe.ts";
import { type Pending, sightingsAfter } from "../entries/sightings.ts";
import { type Recorded, recorderOn } from "../footprint/recorder.ts";
import { ParseCache } from "../formats/parse-cache.ts";
import { Stop } from "../machine/errors.ts";
import { sha256 } from "../machine/sha256.ts";
import type { Remembered } from "../model/remembered.ts";
import { sightingJson } from "../output/json.ts";
import { sightingsText } from "../output/text.ts";
import type { Context } from "./command.ts";
import { styleOf, withEvidence } from "./printing.ts";
import { comparerFor } from "./standing.ts";
import { type Plan, planFor, survey } from "./survey.ts";
import { warn } from "./warnings.ts";

export interface Looker {
  /** Reads the data directory again, and says whether that calls for a look. A baseline that is lost or unusable leaves the last in force. */
  reload(): boolean;
  /** `stale` says which of the last look's two footprints have another answer now. */
  look(context: Context, stale: Record<Stage, boolean>): Promise<Looked>;
}

/** Choosing the scopes, which with `-r` searches a tree, and scanning them. */
export type Stage = "plan" | "scan";

export interface Looked extends Record<Stage, Recorded> {
  folders: number;
}

export function lookerFor(outer: Context): Looker {
  const data = outer.dataDirectory();
  let baseline: Remembered = emptyBaseline();
  let digest: string | undefined;
  let problem: string | undefined;
  let checked = "";
  // Since the last look: the baseline is another, and either it or the list of checked folders is.
  let [isNew, hasNews] = [false, true];
  let planned: { plan: Plan; recorded: Recorded } | undefined;
  let scanned: { targets: string; recorded: Recorded } | undefined;
  const parsed = new ParseCache();
  let pending = new Map<string, Pending>();

  function load(): void {
    const bytes = readWhole(baselinePath(data));
    if (!bytes && digest) throw new Stop(`${baselinePath(data)} has vanished`);
    const read = bytes && sha256(bytes);
    if (read !== digest) [baseline, digest, isNew] = [baselineIn(data, bytes) ?? baseline, read, true];
  }
  load();
  if (!digest) warn(outer, "there is no baseline yet, so all that is there is new; accept makes one");

  return {
    reload() {
      const before = checked;
      checked = outer.args.flags.has("--all") ? JSON.stringify(loadChecked(data)) : "";
      try {
        load();
        problem = undefined;
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        if (problem !== error.message) warn(outer, `${error.message}. This watch goes on with the one that it had`);
        problem = error.message;
      }
      hasNews ||= isNew || checked !== before;
      return hasNews;
    },
    async look(given, stale) {
      const at = safe(new Date().toISOString(), undefined, "path");
      if (!planned || stale.plan || hasNews) {
        const { machine, stop } = recorderOn(given.machine);
        planned = { plan: await planFor({ ...given, machine }, baseline), recorded: stop() };
      }
      const { plan } = planned;
      const { gone } = plan;
      for (const folder of gone) warn(given, `${folder} is gone; it is watched again if it comes back`);
      const targets = JSON.stringify(plan.targets);
      const looked = {
        plan: planned.recorded,
        folders: plan.targets.filter(({ scope }) => scope.kind === "folder").length,
      };
      if (scanned?.targets === targets && !stale.scan && !isNew) {
        hasNews = false;
        return { ...looked, scan: scanned.recorded };
      }
      const { machine, stop } = recorderOn(given.machine);
      const context = { ...given, machine };
      const { scan } = await survey(context, baseline, { keeps: () => true, parsed }, plan);
      const comparer = await comparerFor(context, scan, baseline.repositories.length > 0);
      const { before, diffs, noteMatches } = comparer.against(baseline);
      noteMatches(diffs.flatMap(({ changes }) => changes));
      const look = { at, before, diffs, isFirst: !scanned };
      // Only the data directory can make a folder that is still there, with its settings, drop out.
      const { batches, next } = sightingsAfter(pending, { ...look, isDropped: (id) => hasNews && !gone.includes(id) });
      [scanned, pending, isNew, hasNews] = [{ targets, recorded: stop() }, next, false, false];

      // The journal comes first: the output may be blocked, or unread.
      const lines = batches.flat().map((one) => sightingJson(one, true));
      const warning = lines.length > 0 && addToJournal(data, lines);
      if (warning) warn(context, warning);
      for (const batch of batches) {
        const own = batch.map(({ change }) => change);
        const shown =
          batch[0]?.state === "appeared" ? await withEvidence(context, own, scan, { snapshot: before }) : own;
        const all = batch.map((one, index) => ({ ...one, change: shown[index] ?? one.change }));
        const isJson = context.args.flags.has("--json");
        context.out.write(isJson ? all.map((one) => sightingJson(one)).join("") : sightingsText(all, styleOf(context)));
      }
      return { ...looked, scan: scanned.recorded };
    },
  };
}

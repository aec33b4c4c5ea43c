// One look of `watch`: scans what has stirred, and tells how the changes differ from those of the look before.
import { loadChecked } from "../baseline/checked.ts";
import { baselinePath, readWhole } from "../baseline/data-files.ts";
import { addToJournal } from "../baseline/journal.ts";
import { baselineIn } from "../baseline/store.ts";
import { emptyBaseline } from "../baseline/take-in.ts";
import { safe } from "../entries/safe.ts";
import { type Pending, sightingsAfter } from "../entries/sightings.ts";
import type { Footprint, Holds } from "../footprint/footprint.ts";
import { recorderOn } from "../footprint/recorder.ts";
import { Stop } from "../machine/errors.ts";
import { sha256 } from "../machine/sha256.ts";
import type { Remembered } from "../model/remembered.ts";
import { sightingJson } from "../output/json.ts";
import { sightingsText } from "../output/text.ts";
import type { Context } from "./command.ts";
import { styleOf, withEvidence } from "./printing.ts";
import { comparerFor } from "./standing.ts";
import { survey } from "./survey.ts";
import { warn } from "./warnings.ts";

export interface Looker {
  /** Reads the data directory again, and says whether that calls for a look. A baseline that is lost or unusable leaves the last in force. */
  reload(): boolean;
  /** `holds` says which of the last footprint's scopes are as they were. */
  look(context: Context, holds: Holds): Promise<Footprint>;
}

export function lookerFor(outer: Context): Looker {
  const data = outer.dataDirectory();
  let baseline: Remembered = emptyBaseline();
  let digest: string | undefined;
  let problem: string | undefined;
  let checked = "";
  // Since the last look: the baseline is another, and either it or the list of checked folders is.
  let [isNew, hasNews] = [false, true];
  let footprint: Footprint | undefined;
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
    async look(given, holds) {
      const at = safe(new Date().toISOString(), undefined, "path");
      const recorder = recorderOn(given.machine, { earlier: footprint && !isNew ? { footprint, holds } : undefined });
      const context = { ...given, machine: recorder.machine };
      const { scan, gone } = await survey(context, baseline, { keeps: () => true });
      const comparer = await comparerFor(context, scan, baseline.repositories.length > 0);
      const { before, diffs, noteMatches } = comparer.against(baseline);
      noteMatches(diffs.flatMap(({ changes }) => changes));
      recorder.stop();
      for (const folder of gone) warn(context, `${folder} is gone; it is watched again if it comes back`);
      const look = { at, before, diffs, carried: recorder.reused, isFirst: !footprint };
      // Only the data directory can make a folder that is still there, with its settings, drop out.
      const { batches, next } = sightingsAfter(pending, { ...look, isDropped: (id) => hasNews && !gone.includes(id) });
      [footprint, pending, isNew, hasNews] = [recorder.footprint(), next, false, false];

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
      return footprint;
    },
  };
}

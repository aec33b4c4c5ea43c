// One look of `watch`: chooses the scopes, scans them, and tells how the changes differ from those of the look before.

import { setImmediate } from "node:timers/promises";
import { type Recorded, recorderOn } from "../../cache/recorder.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { styleOf, withEvidence } from "../../cli/printing/reports.ts";
import { warn } from "../../cli/printing/warnings.ts";
import { type Pending, sightingsAfter } from "../../compare/watch-events.ts";
import { UserError } from "../../machine/errors.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { WatchEvent } from "../../model/change.ts";
import type { StoredSnapshot } from "../../model/snapshot.ts";
import { sightingJson } from "../../output/json.ts";
import { sightingsText } from "../../output/text.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { safe } from "../../redact/safe.ts";
import type { Scan } from "../../scan/scan.ts";
import { scopesById } from "../../scan/scopes.ts";
import { emptyBaseline } from "../../store/apply-accepted.ts";
import { loadChecked } from "../../store/checked.ts";
import { baselinePath, readWhole } from "../../store/data-files.ts";
import { addToJournal } from "../../store/journal.ts";
import { ensureSecret } from "../../store/secret.ts";
import { baselineIn } from "../../store/store.ts";
import { openAlarms, pendingScopes, recordAnswer } from "../baseline/alarms.ts";
import { comparerFor } from "../baseline/compare-to-baseline.ts";
import { requireNoLostBaseline } from "../baseline/lost-baseline.ts";
import { maskerFor } from "../reports/mask-digests.ts";
import { type Plan, planFor, scanSelectedScopes } from "../scopes/scan-scopes.ts";

export interface Looker {
  /** Reads the data directory again, and says whether that calls for a look. A baseline that is lost or unusable leaves the last in force. */
  reload(): boolean;
  /**
   * `stale` says which of the last look's two footprints have another answer now. A look reads the settings at once, even
   * while an earlier one is still following scripts, so that a hook which is soon gone is seen. They end in order.
   */
  look(context: Context, stale: Record<Stage, boolean>): Promise<Looked>;
}

/** Choosing the scopes, which with `-r` searches a tree, and scanning them. */
export type Stage = "plan" | "scan";

export interface Looked extends Record<Stage, Recorded> {
  folders: number;
}

/** A scan lets events in this often. */
const LONGEST_RUN_MS = 50;

function pauseAfter(earlier: Promise<void>): () => Promise<void> {
  let since = performance.now();
  return async () => {
    await earlier;
    if (performance.now() - since < LONGEST_RUN_MS) return;
    await setImmediate();
    since = performance.now();
  };
}

async function tell(context: Context, batches: WatchEvent[][], scan: Scan, before: StoredSnapshot): Promise<void> {
  if (batches.length === 0) return;
  ensureSecret(context.dataDirectory());
  const mask = maskerFor(context, [scan, before]);
  // The journal comes first: the output may be blocked, or unread.
  const lines = batches.flat().map((one) => sightingJson({ ...one, change: mask.change(one.change) }, true));
  const warning = lines.length > 0 && addToJournal(context.dataDirectory(), lines);
  if (warning) warn(context, warning);
  for (const batch of batches) {
    const own = batch.map(({ change }) => change);
    const shown = batch[0]?.state === "appeared" ? await withEvidence(context, own, scan, { snapshot: before }) : own;
    const all = batch.map((one, index) => ({ ...one, change: mask.change(shown[index] ?? one.change) }));
    const isJson = context.args.flags.has("--json");
    context.out.write(isJson ? all.map((one) => sightingJson(one)).join("") : sightingsText(all, styleOf(context)));
  }
}

export function lookerFor(outer: Context): Looker {
  const data = outer.dataDirectory();
  let baseline: Baseline = emptyBaseline();
  let digest: string | undefined;
  let problem: string | undefined;
  let checked = "";
  // Since the last look. The data is the baseline and the list of checked folders.
  let [baselineChanged, dataChanged] = [false, true];
  let planned: { plan: Plan; recorded: Recorded } | undefined;
  let scanned: Recorded | undefined;
  let lastTargets: string | undefined;
  let lastLook: Promise<void> = Promise.resolve();
  const parsed = new ParseCache();
  let pending = new Map<string, Pending>();

  function load(): void {
    const bytes = readWhole(baselinePath(data));
    if (!bytes && digest) throw new UserError(`${baselinePath(data)} has vanished`);
    const read = bytes && sha256(bytes);
    if (read !== digest) [baseline, digest, baselineChanged] = [baselineIn(data, bytes) ?? baseline, read, true];
  }
  load();
  if (!digest) requireNoLostBaseline(outer);
  if (!digest) warn(outer, "there is no baseline yet, so all that is there is new; accept makes one");

  function unrememberedAlarms(): string[] {
    const remembered = scopesById(baseline);
    return pendingScopes(outer, openAlarms(outer)).filter((id) => !remembered.has(id));
  }

  async function look(given: Context, stale: Record<Stage, boolean>, earlier: Promise<void>): Promise<Looked> {
    const at = safe(new Date().toISOString(), undefined, "path");
    const [accepted, hasNewBaseline, hasNewData] = [baseline, baselineChanged, dataChanged];
    [baselineChanged, dataChanged] = [false, false];
    if (!planned || stale.plan || hasNewData) {
      const { machine, stop } = recorderOn(given.machine);
      planned = { plan: await planFor({ ...given, machine }, accepted), recorded: stop() };
    }
    const { plan } = planned;
    const { gone } = plan;
    for (const folder of gone) warn(given, `${folder} is gone; it is watched again if it comes back`);
    const looked = {
      plan: planned.recorded,
      folders: plan.targets.filter(({ scope }) => scope.kind === "folder").length,
    };
    const targets = JSON.stringify(plan.targets);
    if (lastTargets === targets && !stale.scan && !hasNewBaseline) {
      await earlier;
      if (scanned) return { ...looked, scan: scanned };
    }
    lastTargets = targets;
    const { machine, stop } = recorderOn(given.machine);
    const context = { ...given, machine };
    const { scan } = await scanSelectedScopes(
      context,
      accepted,
      { keeps: () => true, parsed, pause: pauseAfter(earlier) },
      plan,
    );
    await earlier;
    parsed.dropUnused();
    const comparer = await comparerFor(context, scan, accepted.repositories.length > 0);
    const { before, diffs, noteMatches } = comparer.against(accepted);
    const changes = diffs.flatMap((diff) => diff.changes);
    noteMatches(changes);
    // Only the data directory can make a folder that is still there, with its settings, drop out.
    const isDropped = (id: string): boolean => hasNewData && !gone.includes(id);
    const { batches, next } = sightingsAfter(pending, { at, before, diffs, isFirst: !scanned, isDropped });
    [scanned, pending] = [stop(), next];
    await tell(context, batches, scan, before);
    if (digest) recordAnswer(given, { diffs, pending: changes });
    return { ...looked, scan: scanned };
  }

  return {
    reload() {
      const before = checked;
      const sweeps = outer.args.flags.has("--all");
      checked = sweeps ? JSON.stringify([loadChecked(data), unrememberedAlarms()]) : "";
      try {
        load();
        problem = undefined;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (problem !== error.message) warn(outer, `${error.message}. This watch goes on with the one that it had`);
        problem = error.message;
      }
      dataChanged ||= baselineChanged || checked !== before;
      return dataChanged;
    },
    look(context, stale) {
      const looked = look(context, { ...stale }, lastLook);
      // Discard the results. Otherwise each promise would keep every earlier scan in memory.
      lastLook = Promise.allSettled([lastLook, looked]).then(() => {});
      return looked;
    },
  };
}

// Keeps track of open alarms, so that `accept` takes only what the user saw, and `check --all` reads every scope that has one.

import type { Context } from "../../cli/invocation/command.ts";
import { warn } from "../../cli/printing/warnings.ts";
import { namesOf } from "../../compare/change-ids.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { scopeFromId } from "../../scan/scopes.ts";
import { type Alarm, type Alarms, loadAlarms, updateAlarms } from "../../store/alarms.ts";

/** Past this many, the alarms of folders that are gone are dropped. Until then they are kept, as for a drive that is unplugged. */
const MOST_SCOPES = 1000;
const NO_ALARM: Alarm = { isPending: false, shown: undefined, shownDeep: [] };

export function openAlarms({ machine, dataDirectory }: Context): Alarms {
  return loadAlarms(dataDirectory(), machine.files);
}

/** The names of the changes that the user was last shown in these scopes. Undefined if there is no such record. */
export function namesShown({ byScope, problem }: Alarms, { scopes }: Snapshot): string[] | undefined {
  const records = scopes.flatMap(({ scope, coverage }) => {
    const { shown, shownDeep } = byScope.get(scope.id) ?? NO_ALARM;
    return [...(shown ? [shown] : []), ...(coverage.deep && shownDeep.length > 0 ? [shownDeep] : [])];
  });
  // A damaged file may have held a record, so nothing counts as shown.
  return records.length > 0 || problem ? records.flat() : undefined;
}

function isGone({ machine }: Context, id: string): boolean {
  if (scopeFromId(id)?.kind !== "folder") return false;
  machine.trust(id);
  return machine.files.kind(id) !== "folder";
}

/** The ids of the scopes whose last answer had changes, apart from folders that are gone. */
export function pendingScopes(context: Context, { byScope }: Alarms): string[] {
  return [...byScope].flatMap(([id, { isPending }]) => (isPending && !isGone(context, id) ? [id] : []));
}

export interface Answer {
  diffs: readonly ScopeDiff[];
  /** The changes that are left. One that is in no diff, as an approvals file's is, counts for every folder. */
  pending: readonly Change[];
  /** The changes that were printed as text. Without this, the record of what was shown stays as it is. */
  shown?: readonly Change[];
  /** The run could accept changes, so `shown` adds to the record. With nothing pending, the record is cleared all the same. */
  isDecision?: boolean;
}

/** Stores a run's answer for each scope that it read. Gives false if the stored alarms were already up to date. */
export function recordAnswer(context: Context, { diffs, pending, shown, isDecision }: Answer): boolean {
  const isDiscarded = context.out.isDiscarded?.();
  const updatesShown = shown !== undefined && (isDecision || !isDiscarded);
  const [isPending, isShown] = [new Set(pending), new Set(isDiscarded ? [] : shown)];
  const inDiffs = new Set(diffs.flatMap(({ changes }) => changes));
  const outsideDiffs = pending.filter((change) => !inDiffs.has(change));
  const keepsRecord = isDecision && pending.length > 0;
  // `check --no-deep` has not looked at what only a deep scan finds.
  const keepsPending = !isDecision && context.args.flags.has("--no-deep");

  function alarmAfter(old: Alarm, { after, changes }: ScopeDiff): Alarm {
    const own = [
      ...changes.filter((change) => isPending.has(change)),
      ...(after.scope.kind === "folder" ? outsideDiffs : []),
    ];
    const alarm = { ...old, isPending: own.length > 0 || (keepsPending && old.isPending) };
    if (!updatesShown) return alarm;
    const fresh = own.filter((change) => isShown.has(change));
    const names = (kept: string[] | undefined, isDeep: boolean): string[] => [
      ...(keepsRecord ? (kept ?? []) : []),
      ...fresh.filter(({ entry }) => entry.deep === isDeep).flatMap(namesOf),
    ];
    alarm.shown = fresh.length > 0 || (keepsRecord && old.shown) ? names(old.shown, false) : undefined;
    if (after.coverage.deep) alarm.shownDeep = names(old.shownDeep, true);
    return alarm;
  }

  const { isChanged, warning } = updateAlarms(context.dataDirectory(), context.machine.files, (byScope) => {
    for (const diff of diffs)
      byScope.set(diff.after.scope.id, alarmAfter(byScope.get(diff.after.scope.id) ?? NO_ALARM, diff));
    if (pending.length > 0 && byScope.size > MOST_SCOPES)
      for (const id of byScope.keys()) if (isGone(context, id)) byScope.delete(id);
  });
  if (warning) warn(context, warning);
  return isChanged;
}

export function forgetAlarms(context: Context, ids: Iterable<string>): void {
  const all = [...ids];
  const { warning } = updateAlarms(context.dataDirectory(), context.machine.files, (byScope) => {
    for (const id of all) byScope.delete(id);
  });
  if (warning) warn(context, warning);
}
